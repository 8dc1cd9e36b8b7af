extends Node2D

var title = ""
var age = 0
var mood = "calm"
var caption = ""
var changes = 0

func _process(_delta):
	age += 1
	var health = 100 - age / 2 % 100
	if mood == "calm" and health < 30:
		mood = "afraid"
	elif mood == "afraid" and health >= 30:
		mood = "calm"
	var text = str(title, " is ", mood, ": ", health, "/100")
	if text != caption:
		caption = text
		changes += 1
