local shared = require("shared")

local COUNT = 5000

local function emit(object, event, value)
  local listeners = object.listeners[event]
  if listeners then
    for i = 1, #listeners do
      listeners[i](object, value)
    end
  end
end

local function on_hit(self, amount)
  self.damage = self.damage + amount
end

local fighters = {}
for i = 0, COUNT - 1 do
  fighters[i + 1] = { power = 1 + i % 9, damage = 0, target = false, listeners = { hit = { on_hit } } }
end
for i = 0, COUNT - 1 do
  fighters[i + 1].target = fighters[(i * 37 + 11) % COUNT + 1]
end

local function tick()
  for i = 1, #fighters do
    local it = fighters[i]
    emit(it.target, "hit", it.power)
  end
end

local function part_of(it)
  return it.damage
end

return { tick, function() return shared.weighted_sum(fighters, part_of) end }
