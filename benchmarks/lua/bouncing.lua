-- Movers that bounce off the screen's edges.

local shared = require("shared")

local bouncing = {}

function bouncing.new(i)
  local x, y = shared.place(i)
  local vx, vy = shared.velocity(i)
  return { x = x, y = y, vx = vx, vy = vy }
end

local function update(self, dt)
  local x, y = self.x + self.vx * dt, self.y + self.vy * dt
  self.x, self.y = x, y
  if x < 0 or x > 800 then self.vx = -self.vx end
  if y < 0 or y > 600 then self.vy = -self.vy end
end
bouncing.update = update

function bouncing.workload(count)
  local movers = {}
  for i = 1, count do
    movers[i] = bouncing.new(i - 1)
  end

  local function tick(dt)
    for i = 1, #movers do
      update(movers[i], dt)
    end
  end

  return { tick, function() return shared.weighted_sum(movers, shared.motion_sum) end }
end

return bouncing
