# Solutions to the exercises of 05-euf.ipynb. In the course's folder: assay run solutions/05-euf.star

# %% 1. The lengths 3 and 5 have no common factor. With 2 and 4, f can swap two values.
def applied(n):
    return "f(" * n + "x" + ")" * n

def fixed_point(m, n):
    return uclid.valid("%s == x && %s == x ==> f(x) == x" % (applied(m), applied(n)))

expect(fixed_point(3, 5), "proved")
swap = fixed_point(2, 4)
expect(swap, "refuted")
expect(swap.eval("f(x) != x && f(f(x)) == x"))
swap

# %% 2. The writes commute exactly if the addresses differ or the data are equal.
commute = uclid.valid("(v != w || c == d) <==> m[v -> c][w -> d][v] == m[w -> d][v -> c][v]")
expect(commute, "proved")
expect(uclid.valid("(v != w || c == d) ==> m[v -> c][w -> d][r] == m[w -> d][v -> c][r]"), "proved")
commute

# %% 3. A counterexample must make x and y equal, so they are g-terms. All the others are p-terms.
words = uclid.valid("x == y ==> g(f(x), z) == g(f(y), z)").explain().encodings
expect([word["expression"] for word in words if word["kind"] == "g-term"], ["x", "y"])
table(words, columns=["expression", "kind"])
