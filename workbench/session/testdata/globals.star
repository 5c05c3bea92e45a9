k = 1
def f(): return k
def early(): return later()
# ---
k = 2
def later(): return "later"
expect(f(), 2)
expect(early(), "later")
expect(repr(f), "<function f>")
# ---
for i, (j, unused) in [(1, (2, 3))]:
    if i:
        while j < 5:
            j += 1
[a, b] = i, j
xs = ys = None  ### "assignments do not chain"
# ---
for i, (j, unused) in [(1, (2, 3))]:
    while j < 5:
        j += 1
xs = [i]
alias = xs
xs += [j]
expect(alias, [1, 5])
expect([k for k in range(3)], [0, 1, 2])
expect(k, 2)
# ---
before = "kept"
1 // 0  ### "division by zero"
# ---
before
# shows: ^"kept"\n$
# ---
expect(_, "kept")
"hidden";
# shows: ^$
# ---
missing += 1  ### "NameError: missing is not defined"
# ---
befor  ### "did you mean before"
# ---
sqrt(2)  ### "did you mean math.sqrt"
# ---
math.sqr(2)  ### "did you mean sqrt"
# ---
round(1.5, digit=2)  ### "no argument digit; did you mean digits"
# ---
f(1)  ### "Error: function f accepts no arguments"
# ---
True = 0  ### "cannot assign to True"
# ---
sum = 0
sum([1])  ### "sum = builtins.sum"
# ---
load("lib/shapes.star", "area", side="unit")
def twice(): return 2 * area(side)
# ---
expect(twice(), 18)
# ---
load("lib/circle.star", "x")  ### "load each other in a circle"
# ---
load("lib/shapes.star", "areas")  ### "did you mean area"
# ---
load("lib/none.star", "x")  ### "no such file"
