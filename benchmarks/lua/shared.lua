-- The workloads' starting values and checksums. `i` counts from 0, as in the other languages.

local shared = {}

function shared.place(i)
  return i * 37 % 801, i * 91 % 601
end

function shared.velocity(i)
  return i * 13 % 401 - 200, i * 29 % 301 - 150
end

function shared.motion_sum(it)
  return 64 * it.x + 192 * it.y + 5 * it.vx + 7 * it.vy
end

function shared.text_sum(text)
  local total = 0
  for i = 1, #text do
    total = total + i * text:byte(i)
  end
  return total
end

function shared.weighted_sum(items, part_of)
  local total = 0
  for i, item in ipairs(items) do
    total = total + ((i - 1) % 97 + 1) * part_of(item)
  end
  return total
end

return shared
