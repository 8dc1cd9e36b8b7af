extends Sprite

var phase = 0.0

func _process(delta):
	phase += delta
	modulate.a = 1.0 - abs(fposmod(phase, 2.0) - 1.0)
