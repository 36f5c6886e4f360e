# An open corner, which bounces some light and lets the rest out.
image 80 60

object floor quad
  size 5
  color 0.7 0.7 0.7

object back quad
  at 0 1.5 1
  size 5 2 1
  lookat 0 0 1
  color 0.7 0.7 0.7

object side quad
  at -1.8 0 1
  size 3 2 1
  lookat 0 0 1
  color 0.7 0.15 0.1

object view camera
  at 1.2 -4.5 2.2
  lookat -0.1 0.2 0.5
