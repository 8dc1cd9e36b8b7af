local counter = { turns = 1000000, total = 0 }

local function tick()
  local total = 0
  for i = 0, counter.turns - 1 do
    if i % 3 == 0 then
      total = total + i * 2
    else
      total = total - 1
    end
  end
  counter.total = total
end

return { tick, function() return counter.total end }
