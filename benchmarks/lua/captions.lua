local shared = require("shared")

local floor, format = math.floor, string.format

local function update(self)
  self.age = self.age + 1
  local health = 100 - floor(self.age / 2) % 100
  if self.mood == "calm" and health < 30 then
    self.mood = "afraid"
  elseif self.mood == "afraid" and health >= 30 then
    self.mood = "calm"
  end
  local text = format("%s is %s: %d/100", self.title, self.mood, health)
  if text ~= self.caption then
    self.caption = text
    self.changes = self.changes + 1
  end
end

local orcs = {}
for i = 0, 1999 do
  orcs[i + 1] = { title = "Orc " .. i, age = i, mood = "calm", caption = "", changes = 0 }
end

local function tick()
  for i = 1, #orcs do
    update(orcs[i])
  end
end

local function part_of(it)
  return shared.text_sum(it.caption) + it.changes
end

return { tick, function() return shared.weighted_sum(orcs, part_of) end }
