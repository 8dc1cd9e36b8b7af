extends Node2D

class Potion:
	var herb
	var strength
	var frames_left = 12

	func _init(its_herb, its_strength):
		herb = its_herb
		strength = its_strength

const HERBS = ["sage", "thyme", "nettle", "yarrow", "mandrake", "foxglove", "mint", "wolfsbane"]

var luck = 0
var herbs = {}
var brewing = []
var health = 0

func _process(_delta):
	luck = (luck * 75 + 74) % 65537
	var herb = HERBS[luck % 8]
	var count = herbs.get(herb, 0) + 1
	if count < 3:
		herbs[herb] = count
	else:
		herbs.erase(herb)
		brewing.append(Potion.new(herb, 1 + luck % 5))
	for potion in brewing:
		potion.frames_left -= 1
	if brewing and brewing[0].frames_left == 0:
		health += brewing.pop_front().strength
