"""What compiled graphs run on: runs that wait, alarms, events, and the heap's operations."""
