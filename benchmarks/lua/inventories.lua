local shared = require("shared")

local remove = table.remove

local HERBS = { "sage", "thyme", "nettle", "yarrow", "mandrake", "foxglove", "mint", "wolfsbane" }

local function update(self)
  local luck, herbs, brewing = (self.luck * 75 + 74) % 65537, self.herbs, self.brewing
  self.luck = luck
  local herb = HERBS[luck % 8 + 1]
  local count = (herbs[herb] or 0) + 1
  if count < 3 then
    herbs[herb] = count
  else
    herbs[herb] = nil
    brewing[#brewing + 1] = { herb = herb, strength = 1 + luck % 5, frames_left = 12 }
  end
  for i = 1, #brewing do
    local potion = brewing[i]
    potion.frames_left = potion.frames_left - 1
  end
  if brewing[1] and brewing[1].frames_left == 0 then
    self.health = self.health + remove(brewing, 1).strength
  end
end

local owners = {}
for i = 0, 1999 do
  owners[i + 1] = { luck = i, herbs = {}, brewing = {}, health = 0 }
end

local function tick()
  for i = 1, #owners do
    update(owners[i])
  end
end

local function part_of(it)
  local part = it.health
  for herb, count in pairs(it.herbs) do
    part = part + shared.text_sum(herb) * count
  end
  for _, potion in ipairs(it.brewing) do
    part = part + (shared.text_sum(potion.herb) + potion.strength) * potion.frames_left
  end
  return part
end

return { tick, function() return shared.weighted_sum(owners, part_of) end }
