local shared = require("shared")

local bullets = {}

local function spawn(x, y, vx, vy, frames)
  bullets[#bullets + 1] = { x = x, y = y, vx = vx, vy = vy, frames_left = frames }
end

for i = 0, 4999 do
  local x, y = shared.place(i)
  local vx, vy = shared.velocity(i)
  spawn(x, y, vx, vy, 1 + i % 100)
end

-- Backwards, so that the last bullet can take the place of one that is destroyed.
local function tick(dt)
  for i = #bullets, 1, -1 do
    local it = bullets[i]
    it.x, it.y = it.x + it.vx * dt, it.y + it.vy * dt
    it.frames_left = it.frames_left - 1
    if it.frames_left == 0 then
      spawn(it.x, it.y, -it.vx, -it.vy, 100)
      local last = #bullets
      bullets[i] = bullets[last]
      bullets[last] = nil
    end
  end
end

local function checksum()
  local total = 0
  for _, it in ipairs(bullets) do
    total = total + it.frames_left * shared.motion_sum(it)
  end
  return total
end

return { tick, checksum }
