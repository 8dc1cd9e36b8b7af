local bit = require("bit")
local ffi = require("ffi")
local bouncing = require("bouncing")
local shared = require("shared")

local abs, cos, floor, sin, sqrt = math.abs, math.cos, math.floor, math.sin, math.sqrt

local held = { left = 0, right = 1, up = 0, down = 0 }
local blinks = 0

-- Wireplay's random generator. Its 63 bits are kept doubled, so that they wrap with no mask:
-- LuaJIT 2.1.0-beta3 compiles the masked form wrongly. In an array, a step allocates nothing.
local state = ffi.new("uint64_t[1]")
for third in os.getenv("RANDOM_STATE"):gmatch("%d+") do
  state[0] = state[0] * 2 ^ 21 + 2 * tonumber(third)
end

-- -1, 0 or 1.
local function random_step()
  state[0] = state[0] * 6364136223846793005ULL + 2 * 1442695040888963407ULL
  return floor(tonumber(bit.rshift(state[0], 11)) * 2 ^ -53 * 3) - 1
end

local function orbit(self, dt)
  self.angle = self.angle + self.speed * dt
  self.x = self.center_x + cos(self.angle) * 40
  self.y = self.center_y + sin(self.angle) * 40
end

local function chase(self, dt)
  local target = self.target
  if not target then return end
  local dx, dy, step = target.x - self.x, target.y - self.y, 90 * dt
  local distance = sqrt(dx * dx + dy * dy)
  if distance <= step then
    self.x, self.y = target.x, target.y
  else
    self.x, self.y = self.x + dx / distance * step, self.y + dy / distance * step
  end
end

local function patrol(self, dt)
  if self.is_resting then
    self.rested = self.rested + dt
    if self.rested >= 0.125 then
      self.heading, self.is_resting, self.walked = -self.heading, false, 0
    end
  else
    self.x = self.x + self.heading * 128 * dt
    self.walked = self.walked + 128 * dt
    if self.walked >= self.reach then
      self.is_resting, self.rested = true, 0
    end
  end
end

local function fade(self, dt)
  self.phase = self.phase + dt
  self.alpha = 1 - abs(self.phase % 2 - 1)
end

local function wander(self)
  self.x = self.x + random_step()
  self.y = self.y + random_step()
end

local function steer(self, dt)
  self.x = self.x + (held.right - held.left) * 128 * dt
  self.y = self.y + (held.down - held.up) * 128 * dt
end

local function blink(self, dt)
  self.countdown = self.countdown - dt
  if self.countdown <= 0 then
    self.countdown = self.countdown + 0.25
    self.frame = 1 - self.frame
    blinks = blinks + 1
  end
end

local objects = {}

local function new(i)
  local kind, x, y = i % 8, shared.place(i)
  if kind == 0 then
    local vx, vy = shared.velocity(i)
    return { update = bouncing.update, x = x, y = y, vx = vx, vy = vy }
  elseif kind == 1 then
    return { update = orbit, x = x, y = y, center_x = x, center_y = y, speed = 1 + i % 5, angle = 0 }
  elseif kind == 2 then
    return { update = chase, x = x, y = y, target = objects[i - 1] }
  elseif kind == 3 then
    return {
      update = patrol, x = x, y = y,
      reach = 16 + i % 33, is_resting = false, walked = 0, rested = 0, heading = 1,
    }
  elseif kind == 4 then
    return { update = fade, x = x, y = y, alpha = 1, frame = 0, phase = i % 50 / 32 }
  elseif kind == 5 then
    return { update = wander, x = x, y = y }
  elseif kind == 6 then
    return { update = steer, x = x, y = y }
  end
  return { update = blink, x = x, y = y, alpha = 1, frame = 0, countdown = (1 + i % 15) / 64 }
end

for i = 1, 10000 do
  objects[i] = new(i - 1)
end

local function tick(dt)
  for i = 1, #objects do
    objects[i]:update(dt)
  end
end

local function part_of(it)
  local look = it.alpha and 5 * floor(it.alpha * 64) + 7 * it.frame or 0
  return floor(it.x / 4 + 0.3) + 3 * floor(it.y / 4 + 0.3) + look
end

return { tick, function() return blinks + shared.weighted_sum(objects, part_of) end }
