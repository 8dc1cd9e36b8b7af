extends Node

const SIZE = 100
const STEPS_X = [1, -1, 0, 0]
const STEPS_Y = [0, 0, 1, -1]

var walls = []
var path = []
var searches = 0
var walked = 0

func _ready():
	for y in SIZE:
		for x in SIZE:
			walls.append(x % 4 == 2 and (y + x * 7) % 25 > 2)

func _process(_delta):
	searches += 1
	path = find_path(searches * 3 % SIZE * SIZE, searches * 7 % SIZE * SIZE + SIZE - 1)
	walked += path.size()

func find_path(source, goal):
	var came_from = []
	came_from.resize(SIZE * SIZE)
	var frontier = [source]
	var head = 0
	came_from[source] = source
	while head < frontier.size():
		var cell = frontier[head]
		head += 1
		if cell == goal:
			return trace_back(came_from, goal)
		var column = cell % SIZE
		var row = cell / SIZE
		for side in 4:
			var x = column + STEPS_X[side]
			var y = row + STEPS_Y[side]
			if x >= 0 and x < SIZE and y >= 0 and y < SIZE:
				var next = y * SIZE + x
				if not walls[next] and came_from[next] == null:
					came_from[next] = cell
					frontier.append(next)
	return []

func trace_back(came_from, goal):
	var cells = [goal]
	var cell = goal
	while came_from[cell] != cell:
		cell = came_from[cell]
		cells.append(cell)
	return cells
