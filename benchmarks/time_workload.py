"""Runs one workload on whichever engine is on the path, and prints its result as JSON.

python benchmarks/time_workload.py WORKLOAD TIER
"""

import json
import sys

import graph_workloads

if __name__ == "__main__":
    workload, tier = sys.argv[1:]
    print(json.dumps(getattr(graph_workloads, workload)(tier)._asdict()))
