extends Node2D

var delay = 0
var pause = 0
var laps = 0
var scheduler
var routine

func patrol():
	scheduler.wake_after(delay, self)
	yield()
	while true:
		position.x += 8
		scheduler.wake_after(pause, self)
		yield()
		position.y += 4
		laps += 1
		scheduler.wake_after(3, self)
		yield()
