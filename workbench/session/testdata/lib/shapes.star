load("units.star", "unit")
def area(side): return side * side
