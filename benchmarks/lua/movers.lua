return require("bouncing").workload(10000)
