-- Runs the workload that WORKLOAD names and prints one line of JSON: the seconds of every frame
-- and the checksum. A workload's file gives two functions: a frame's work, and the checksum.

local ffi = require("ffi")

ffi.cdef([[
struct timespec { long seconds, nanoseconds; };
int clock_gettime(int clock, struct timespec *time);
]])

local CLOCK_MONOTONIC = ffi.os == "OSX" and 6 or 1
local started, ended = ffi.new("struct timespec"), ffi.new("struct timespec")
local tick, checksum = unpack(require(os.getenv("WORKLOAD")))
local seconds = {}

collectgarbage()
for frame = 1, tonumber(os.getenv("FRAMES")) do
  ffi.C.clock_gettime(CLOCK_MONOTONIC, started)
  tick(1 / 64)
  ffi.C.clock_gettime(CLOCK_MONOTONIC, ended)
  seconds[frame] = tonumber(ended.seconds - started.seconds)
    + tonumber(ended.nanoseconds - started.nanoseconds) / 1e9
end
print(string.format('{"version": "%s", "seconds": [%s], "checksum": %.0f}',
  jit.version, table.concat(seconds, ", "), checksum()))
