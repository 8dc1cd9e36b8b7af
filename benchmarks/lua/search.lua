local new_table = require("table.new")
local shared = require("shared")

local floor = math.floor

local SIZE = 100
local STEPS_X = { 1, -1, 0, 0 }
local STEPS_Y = { 0, 0, 1, -1 }

-- Cells count from 0, which LuaJIT keeps in a table's array part too.
local walls = {}
for y = 0, SIZE - 1 do
  for x = 0, SIZE - 1 do
    walls[y * SIZE + x] = x % 4 == 2 and (y + x * 7) % 25 > 2
  end
end

local function trace_back(came_from, goal)
  local cells, cell = { goal }, goal
  while came_from[cell] ~= cell do
    cell = came_from[cell]
    cells[#cells + 1] = cell
  end
  return cells
end

local function find_path(source, goal)
  local came_from = new_table(SIZE * SIZE, 0)
  local frontier, head, tail = { source }, 1, 1
  came_from[source] = source
  while head <= tail do
    local cell = frontier[head]
    head = head + 1
    if cell == goal then return trace_back(came_from, goal) end
    local column, row = cell % SIZE, floor(cell / SIZE)
    for side = 1, 4 do
      local x, y = column + STEPS_X[side], row + STEPS_Y[side]
      if x >= 0 and x < SIZE and y >= 0 and y < SIZE then
        local next = y * SIZE + x
        if not walls[next] and not came_from[next] then
          came_from[next] = cell
          tail = tail + 1
          frontier[tail] = next
        end
      end
    end
  end
  return {}
end

local path, searches, walked = {}, 0, 0

local function tick()
  searches = searches + 1
  path = find_path(searches * 3 % SIZE * SIZE, searches * 7 % SIZE * SIZE + SIZE - 1)
  walked = walked + #path
end

return { tick, function() return shared.weighted_sum({ walked, unpack(path) }, tonumber) end }
