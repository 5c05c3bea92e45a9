# The three ways to give rows agree.
a = table([{"n": 1, "x": 0.5}, {"n": 2, "x": -0.25}])
expect(a.csv(), "n,x\n1,0.5\n2,-0.25\n")
expect(table([[1, 0.5], (2, -0.25)], columns=["n", "x"]).rows, a.rows)
expect(table({"n": range(1, 3), "x": [0.5, -0.25]}).rows, a.rows)
expect(table(a).rows, a.rows)
expect([a.columns, a.column("x"), len(a), a[1]], [["n", "x"], [0.5, -0.25], 2, {"n": 2, "x": -0.25}])
expect(table(a, columns=["x"]).rows, [{"x": 0.5}, {"x": -0.25}])
expect(table([{"a": 1}, {"b": 2}]).rows, [{"a": 1, "b": None}, {"a": None, "b": 2}])
expect(table([[1, 2]]).rows, [[1, 2]])
expect(subject.table.rows, [{"name": "12", "count": 3, "share": 1 / 3}, {"name": "b", "count": None, "share": None}])
# ---
# Formats change what is shown, never what is exported.
t = table([{"n": 255, "x": 1 / 3, "stable": subject.refuted}], format={"n": "#x", "x": ".2f"})
expect(t.csv(), "n,x,stable\n255,0.3333333333333333,refuted\n")
expect(t.rows[0]["stable"], "refuted")
t
# shows: 0xff  0\.33  refuted
# ---
table([[pow(2, 70), 0.5, complex(1, -0.5)]], format=".3f")
# shows: 1180591620717411303424  0\.500  1-0\.5j
# ---
table({"pc": [0, 0, 4]}, changes=True)
# shows: (?s) 0\n 0\n\*4
# ---
long = table({"n": range(1000)})
long.csv(scratch + "/long.csv")
expect(read_csv(scratch + "/long.csv"), long.rows)
expect(long.latex().count("\\\\"), 1001)
long
# shows: Showing 60 of 1000 rows
# ---
table([])
# shows: No rows
# ---
table([[1, 2], [3]])  ### "rows\\[1\\] has 1 values, but rows\\[0\\] has 2"
# ---
table([[1, 2]], columns=["a"])  ### "there are 1 columns"
# ---
table([1, 2])  ### "For a single column"
# ---
table({"a": 1})  ### "put the dict in a list"
# ---
table({"a": [1], "b": [1, 2]})  ### "has 2 values, but column .a. has 1"
# ---
table([{"bits": 1}], columns=["bitz"])  ### "did you mean bits"
# ---
table([{1: "a", "1": "b"}])  ### "same column"
# ---
table([{"x": 0.5}], format="%.3f")  ### "want a specification"
# ---
table([{"x": 0.5}], format={"x": "d"})  ### "row 0, column .x."
# ---
table([range(10000)] * 10000)  ### "more than the limit"
