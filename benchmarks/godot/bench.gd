extends SceneTree
# Runs the workload that WORKLOAD names and prints one line of JSON: for each language, the
# seconds of every frame and the checksum. A frame is a whole turn of the real main loop, from
# idle_frame to idle_frame. Under --fixed-fps 64 it never sleeps, and delta is exactly 1/64.

const COUNT = 10000

var graphs = load("res://graphs.gd").new()
var frames = int(OS.get_environment("FRAMES"))
var results = {}

func _initialize():
	_main()

func _main():
	yield(self, "idle_frame")
	yield(call("_" + OS.get_environment("WORKLOAD")), "completed")
	print("RESULT ", JSON.print({"version": Engine.get_version_info().string,
		"debug": OS.is_debug_build(), "results": results}))
	quit()

func _place(i):
	return Vector2((i * 37) % 801, (i * 91) % 601)

func _velocity(i):
	return Vector2((i * 13) % 401 - 200, (i * 29) % 301 - 150)

func _group():
	var parent = Node2D.new()
	root.add_child(parent)
	return parent

func _add(parent, object, i):
	object.position = _place(i)
	parent.add_child(object)
	object.set_process(false)
	return object

func _time(objects):
	yield(self, "idle_frame")  # let the engine finish adding them
	for object in objects:
		object.set_process(true)
	var seconds = []
	for _frame in frames:
		var started = OS.get_ticks_usec()
		yield(self, "idle_frame")
		seconds.append((OS.get_ticks_usec() - started) / 1e6)
	for object in objects:
		if is_instance_valid(object):
			object.set_process(false)
	return seconds

func _movers(count = COUNT):
	var scripts = {"VisualScript": graphs.mover(), "GDScript": load("res://mover.gd")}
	for language in scripts:
		var parent = _group()
		for i in count:
			var mover = Node2D.new()
			mover.set_script(scripts[language])
			mover.vel = _velocity(i)
			_add(parent, mover, i)
		var seconds = yield(_time(parent.get_children()), "completed")
		var total = 0
		for i in count:
			var it = parent.get_child(i)
			total += (i % 97 + 1) * (int(it.position.x * 64) + 3 * int(it.position.y * 64) + 5 * int(it.vel.x) + 7 * int(it.vel.y))
		results[language] = {"seconds": seconds, "checksum": str(total)}

func _idle():
	for _batch in 200:  # many siblings are slow to add
		var parent = _group()
		for _i in 500:
			parent.add_child(Node2D.new())
	yield(_movers(100), "completed")

func _loop():
	yield(self, "idle_frame")
	var scripts = {"VisualScript": graphs.loop(), "GDScript": load("res://loop.gd")}
	for language in scripts:
		var object = Node2D.new()
		object.set_script(scripts[language])
		var seconds = []
		var total
		for _repeat in frames:
			var started = OS.get_ticks_usec()
			total = object.run(1000000)
			seconds.append((OS.get_ticks_usec() - started) / 1e6)
		object.free()
		results[language] = {"seconds": seconds, "checksum": str(total)}

func _mixed():
	var shared = load("res://shared.gd").new()
	var thirds = OS.get_environment("RANDOM_STATE").split(",")
	shared.state = (int(thirds[0]) << 42) + (int(thirds[1]) << 21) + int(thirds[2])
	Input.action_press("ui_right")
	var names = ["mover", "orbit", "chase", "patrol", "fade", "wander", "steer", "blink"]
	var parent = _group()
	for i in COUNT:
		var kind = names[i % 8]
		var object = _add(parent, load("res://%s.gd" % kind).new(), i)
		match kind:
			"mover":
				object.vel = _velocity(i)
			"orbit":
				object.center = _place(i)
				object.speed = 1 + i % 5
			"chase":
				object.target = parent.get_child(i - 2)
			"patrol":
				object.reach = 16 + i % 33
			"fade":
				object.phase = (i % 50) / 32.0
			"wander":
				object.shared = shared
			"blink":
				object.hframes = 2
				object.countdown = (1 + i % 15) / 64.0
				object.shared = shared
	var seconds = yield(_time(parent.get_children()), "completed")
	var total = shared.blinks
	for i in COUNT:
		var it = parent.get_child(i)
		var part = int(floor(it.position.x / 4 + 0.3)) + 3 * int(floor(it.position.y / 4 + 0.3))
		if it is Sprite:
			part += 5 * int(it.modulate.a * 64) + 7 * it.frame
		total += (i % 97 + 1) * part
	results["GDScript"] = {"seconds": seconds, "checksum": str(total)}

func _churn():
	var prefab = load("res://bullet.tscn")
	var parents = []
	var bullets = []
	for _i in 100:  # Godot is faster with few siblings
		parents.append(_group())
	for i in 5000:
		var bullet = prefab.instance()
		bullet.prefab = prefab
		bullet.vel = _velocity(i)
		bullet.frames_left = 1 + i % 100
		bullets.append(_add(parents[i / 50], bullet, i))
	var seconds = yield(_time(bullets), "completed")
	var total = 0
	for parent in parents:
		for it in parent.get_children():
			if not it.is_queued_for_deletion():
				total += it.frames_left * (int(it.position.x * 64) + 3 * int(it.position.y * 64) + 5 * int(it.vel.x) + 7 * int(it.vel.y))
	results["GDScript"] = {"seconds": seconds, "checksum": str(total)}

func _crowd(script, count):
	var parent = _group()
	for i in count:
		_add(parent, script.new(), i)
	return parent.get_children()

func _record(seconds, parts):
	var total = 0
	for i in parts.size():
		total += (i % 97 + 1) * parts[i]
	results["GDScript"] = {"seconds": seconds, "checksum": str(total)}

func _text_sum(text):
	var total = 0
	for i in text.length():
		total += (i + 1) * text.ord_at(i)
	return total

func _search():
	var seeker = load("res://search.gd").new()
	root.add_child(seeker)
	seeker.set_process(false)
	var seconds = yield(_time([seeker]), "completed")
	_record(seconds, [seeker.walked] + seeker.path)

func _signals():
	var fighters = _crowd(load("res://fighter.gd"), 5000)
	for i in 5000:
		fighters[i].power = 1 + i % 9
		fighters[i].connect("hit", fighters[(i * 37 + 11) % 5000], "_on_hit")
	var seconds = yield(_time(fighters), "completed")
	var parts = []
	for it in fighters:
		parts.append(it.damage)
	_record(seconds, parts)

func _routines():
	var scheduler = load("res://scheduler.gd").new()
	root.add_child(scheduler)
	scheduler.set_process(false)
	var sentries = _crowd(load("res://sentry.gd"), COUNT)
	for i in COUNT:
		var it = sentries[i]
		it.pause = 2 + i % 4
		it.delay = 1 + i / 4 % (it.pause + 3)
		it.scheduler = scheduler
		it.routine = it.patrol()
	var seconds = yield(_time([scheduler]), "completed")
	var parts = []
	for it in sentries:
		parts.append(int(it.position.x + 3 * it.position.y) + 5 * it.laps)
	_record(seconds, parts)

func _inventories():
	var owners = _crowd(load("res://inventory.gd"), 2000)
	for i in 2000:
		owners[i].luck = i
	var seconds = yield(_time(owners), "completed")
	var parts = []
	for it in owners:
		var part = it.health
		for herb in it.herbs:
			part += _text_sum(herb) * it.herbs[herb]
		for potion in it.brewing:
			part += (_text_sum(potion.herb) + potion.strength) * potion.frames_left
		parts.append(part)
	_record(seconds, parts)

func _captions():
	var orcs = _crowd(load("res://caption.gd"), 2000)
	for i in 2000:
		orcs[i].title = "Orc %d" % i
		orcs[i].age = i
	var seconds = yield(_time(orcs), "completed")
	var parts = []
	for it in orcs:
		parts.append(_text_sum(it.caption) + it.changes)
	_record(seconds, parts)

func _tweens():
	var gliders = _crowd(Node2D, 5000)
	var tween = Tween.new()  # one for all of them is faster than one for each
	root.add_child(tween)
	for i in 5000:
		var from = _place(i)
		# A graph's tween first moves in the second timed frame, which is the third from now.
		tween.interpolate_property(gliders[i], "position", from, from + _velocity(i), 2 << (i % 3),
			Tween.TRANS_LINEAR, Tween.EASE_IN, 2 / 64.0)
	tween.start()
	var seconds = yield(_time([]), "completed")
	var parts = []
	for it in gliders:
		parts.append(int(it.position.x * 512) + 3 * int(it.position.y * 512))
	_record(seconds, parts)

func _solid(body, shape, position):
	var collider = CollisionShape2D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = position
	root.add_child(body)
	return body

func _box(width, height):
	var shape = RectangleShape2D.new()
	shape.extents = Vector2(width, height) / 2
	return shape

func _pile():
	_solid(StaticBody2D.new(), _box(900, 40), Vector2(400, 20))
	for x in [-20, 820]:
		_solid(StaticBody2D.new(), _box(40, 1200), Vector2(x, -600))
	var circle = CircleShape2D.new()
	circle.radius = 8
	var balls = []
	for i in 1000:
		var ball = RigidBody2D.new()
		ball.can_sleep = false
		balls.append(_solid(ball, circle, Vector2(12 + i % 40 * 19.5 + i / 40 % 2 * 7, -10 - i / 40 * 18)))
	var seconds = yield(_time([]), "completed")
	var parts = []
	for it in balls:
		parts.append(int(0 < it.position.x and it.position.x < 800 and -450 < it.position.y and it.position.y < 0))
	_record(seconds, parts)

func _walkers():
	for level in 25:
		_solid(StaticBody2D.new(), _box(4040, 20), Vector2(2000, level * 100 + 10))
	for wall in 21:
		_solid(StaticBody2D.new(), _box(20, 2500), Vector2(wall * 200, 1150))
	var walkers = []
	for i in 500:
		var walker = load("res://walker.gd").new()
		walker.speed = 80 + i % 7 * 20
		walkers.append(_solid(walker, _box(24, 32), Vector2(i % 20 * 200 + 30 + i * 37 % 140, i / 20 * 100 - 17)))
	var seconds = yield(_time([]), "completed")
	var parts = []
	for it in walkers:
		parts.append(int(it.position.x / 200) + 20 * int(it.position.y / 100 + 1) + int(it.is_on_floor()))
	_record(seconds, parts)
