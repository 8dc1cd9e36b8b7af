extends Node2D

enum { WALK, REST }

var reach = 0.0
var state = WALK
var walked = 0.0
var rested = 0.0
var heading = 1.0

func _process(delta):
	if state == WALK:
		position.x += heading * 128 * delta
		walked += 128 * delta
		if walked >= reach:
			state = REST
			rested = 0.0
	else:
		rested += delta
		if rested >= 0.125:
			heading = -heading
			state = WALK
			walked = 0.0
