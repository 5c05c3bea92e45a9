expect([round(0.5), round(1.5), round(-2.5), round(2.675, 2), round(1350, -2)], [0, 2, -2, 2.67, 1400])
expect([type(round(2.5)), type(round(2.5, 0)), type(math.floor(2.5))], ["int", "float", "int"])
expect([sum([1, 2.5]), sum([True, False, True]), sum([[1], [2]], [])], [3.5, 2, [1, 2]])
expect([divmod(-7, 2), hex(-255), bin(5), abs(-pow(2, 70))], [(-4, 1), "-0xff", "0b101", 1 << 70])
expect([pow(-1, 1 << 70), pow(4, 0.5), math.log10(1000), math.log(8, 2)], [1, 2, 3, 3], tolerance=1e-12)
z = complex(3, 4)
expect([abs(z), z * z.conjugate(), 1 - z, (z / 2).imag, str(z)], [5, 25, complex(-2, -4), 2, "(3+4j)"])
expect(math.exp(complex(0, math.pi)), -1, tolerance=1e-15)
expect(linspace(0, 1, 5), [0, 0.25, 0.5, 0.75, 1])
print(1, "a", [2], sep="-", end="!")
# shows: ^1-a-\[2\]!$
# ---
math.sqrt(-1)  ### "not a real number"
# ---
z < z  ### "no order"
# ---
range(1.5)  ### "one to three integers"
# ---
display(1, id="a")
display(2, id="a")
display(3)
# shows: ^1\nupdate: 2\n3\n$
# ---
expect([math.floor(math.log10(pow(10, n))) for n in range(23)], list(range(23)))
expect(math.log10(2), 0.30103, tolerance=1e-6)
