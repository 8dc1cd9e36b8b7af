extends Node2D

var center = Vector2()
var speed = 0.0
var angle = 0.0

func _process(delta):
	angle += speed * delta
	position = center + Vector2(cos(angle), sin(angle)) * 40
