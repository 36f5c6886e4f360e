# A closed room whose lamp faces a wall: most of what the camera sees has bounced at least once.
# Reflectances are multiplied by `share`, and the lamp is divided by it.
image 80 60

object shell cube
  at 0 0 1.25
  size 4 5 2.5
  color (0.7*share) (0.7*share) (0.7*share)

object rug cube
  at -1 1 0.01
  size 1.6 2.4 0.02
  color (0.8*share) (0.1*share) (0.05*share)

object cupboard cube
  at 0.3 1.4 0.8
  size 0.4 1.6 1.6
  color (0.1*share) (0.35*share) (0.8*share)

object lamp quad
  at 1.2 0.4 1.6
  size 0.5
  lookat 2 1.4 2.2
  color 0 0 0
  light 1 0.9 0.75 intensity (30/share)

object view camera
  at -0.6 -2.3 1.3
  lookat 0.1 2 1.1
  lens 50
