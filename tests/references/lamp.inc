# Wide, so that the path tracer finds it through glass and in mirrors too.
object lamp quad
  at 2 -1.5 3.2
  size 1.5
  lookat 0 0 0
  color 0 0 0
  light 1 0.95 0.85 intensity 12
