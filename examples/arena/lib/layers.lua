-- The bits of `collider.layer`, as the prefabs set them.
return { floor = 1, robot = 2, ball = 4, pickup = 8, bumper = 16 }
