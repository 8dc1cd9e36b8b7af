extends Node2D

var vel = Vector2()
var frames_left = 100
var prefab

func _process(delta):
	position += vel * delta
	frames_left -= 1
	if frames_left == 0:
		var successor = prefab.instance()
		successor.position = position
		successor.vel = -vel
		successor.prefab = prefab
		get_parent().add_child(successor)
		queue_free()
