extends Node2D

var shared

func _process(_delta):
	position += Vector2(shared.step(), shared.step())
