extends KinematicBody2D

var speed = 120.0
var velocity = Vector2()

func _physics_process(delta):
	if is_on_wall():
		speed = -speed
	velocity.x = speed
	velocity.y += 1800 * delta
	velocity = move_and_slide(velocity, Vector2.UP)
