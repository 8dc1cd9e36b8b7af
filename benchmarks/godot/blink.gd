extends Sprite

var countdown = 0.0
var shared

func _process(delta):
	countdown -= delta
	if countdown <= 0:
		blink()

func blink():
	countdown += 0.25
	frame = 1 - frame
	shared.blinks += 1
