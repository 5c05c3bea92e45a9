load("circle.star", "x")
