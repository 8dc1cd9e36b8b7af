-- Objects that do nothing are in no list that a frame walks.

local workload = require("bouncing").workload(100)

workload.scenery = {}
for i = 1, 100000 do
  workload.scenery[i] = { x = 0, y = 0 }
end

return workload
