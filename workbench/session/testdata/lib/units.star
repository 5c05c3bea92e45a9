unit = 3
