local shared = require("shared")

local wait_frames = coroutine.yield

local function patrol(self)
  wait_frames(self.delay)
  while true do
    self.x = self.x + 8
    wait_frames(self.pause)
    self.y = self.y + 4
    self.laps = self.laps + 1
    wait_frames(3)
  end
end

local sentries = {}
for i = 0, 9999 do
  local x, y = shared.place(i)
  local pause = 2 + i % 4
  sentries[i + 1] = {
    x = x, y = y, laps = 0, pause = pause, delay = 1 + math.floor(i / 4) % (pause + 3),
    resume = coroutine.wrap(patrol), due_frame = 1,
  }
end

local frame = 0

local function tick()
  frame = frame + 1
  for i = 1, #sentries do
    local it = sentries[i]
    if it.due_frame == frame then
      it.due_frame = frame + it:resume()
    end
  end
end

local function part_of(it)
  return it.x + 3 * it.y + 5 * it.laps
end

return { tick, function() return shared.weighted_sum(sentries, part_of) end }
