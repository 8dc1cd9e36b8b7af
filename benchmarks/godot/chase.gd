extends Node2D

var target

func _process(delta):
	if is_instance_valid(target):
		position = position.move_toward(target.position, 90 * delta)
