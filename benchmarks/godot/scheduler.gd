extends Node
# Resumes each routine only in the frame that it waits for. That is much faster than the
# usual yield(get_tree(), "idle_frame"), which connects a signal for each routine in each frame.

var frame = 0
var due = {}

func wake_after(frames, sleeper):
	var when = frame + frames
	if when in due:
		due[when].append(sleeper)
	else:
		due[when] = [sleeper]

func _process(_delta):
	for sleeper in due.get(frame, []):
		sleeper.routine = sleeper.routine.resume()
	due.erase(frame)
	frame += 1
