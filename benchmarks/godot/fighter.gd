extends Node2D

signal hit(amount)

var power = 0
var damage = 0

func _process(_delta):
	emit_signal("hit", power)

func _on_hit(amount):
	damage += amount
