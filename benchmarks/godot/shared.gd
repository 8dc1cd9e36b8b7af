extends Reference
# What the mixed workload's objects share: a global, and Wireplay's random generator.

var blinks = 0
var state = 0

# -1, 0 or 1.
func step():
	state = (state * 6364136223846793005 + 1442695040888963407) & 9223372036854775807
	return int((state >> 10) / 9007199254740992.0 * 3) - 1
