list(range(1 << 40))  ### "too long to hold"
# ---
sorted(range(1 << 40))  ### "too long"
# ---
[].extend(range(1 << 40))  ### "too long"
# ---
max(*range(1 << 40))  ### "too long"
# ---
sum(range(1 << 40))  ### "too long"
# ---
[i for i in range(1 << 40)]  ### "too long"
# ---
zip(range(1 << 40))  ### "too long"
# ---
[0] * (1 << 29)  ### "limit for one value"
# ---
(1 << 40) * "x"  ### "limit for one value"
# ---
s = "a" * (1 << 20)
s.replace("a", s)  ### "limit for one value"
# ---
s.join([""] * (1 << 20))  ### "limit for one value"
# ---
pow(2, 1 << 40)  ### "more than 4194304 bits"
# ---
n = 3
while True: n *= n  ### "more than 4194304 bits"
# ---
def forever(n): return forever(n + 1)
forever(0)  ### "RecursionError"
# ---
for i in range(1 << 40):
    if i == 3:
        break
expect([i, len(range(1 << 40)), 5 in range(1 << 40)], [3, 1 << 40, True])
expect([2 * [1], "ab" * 2, 2 * 1.5, 1.5 * 2, 2 * complex(0, 1), complex(0, 1) * 2], [[1, 1], "abab", 3.0, 3.0, complex(0, 2), complex(0, 2)])
expect(["-".join(["a", "b"]), "aXa".replace("a", "b", 1)], ["a-b", "bXa"])
# ---
None * 2  ### "unknown binary op: NoneType \\* int"
# ---
deep, wide, circular = (), [], []
for i in range(100000):
    deep = (deep,)
for i in range(100):
    wide = [wide, wide]
circular.append(circular)
expect(len(str(deep)) < 1000)
expect(str(circular), "[[...]]")
wide
# shows: The rest is not shown
# ---
wide = ["x" * 10000]
for i in range(100):
    wide = [wide, wide]
expect(["%s %d" % ([1], 7 % len("ab")), "{} {n}".format([1], n=2)], ["[1] 1", "[1] 2"])
"%d: %s" % (1, wide)  ### "would pass the limit"
# ---
"{n}".format(n=wide)  ### "would pass the limit"
# ---
"%(a)s" * 100000 % {"a": "x" * 100000}  ### "limit for one value"
# ---
("{0}" * 100000).format("x" * 100000)  ### "limit for one value"
# ---
"%s" * 100000 % (("x" * 100000,) * 100000)  ### "limit for one value"
# ---
getattr("x" * 100000, "join")([""] * 100000)  ### "limit for one value"
# ---
"%s" % {1: wide}  ### "would pass the limit"
# ---
fail(wide)  ### "would pass the limit"
# ---
"%s" % [deep]  ### "nested more than 1000 deep"
# ---
("," * 20000000).split(",")  ### "limit for one value"
# ---
int("1" * 1000000)  ### "limit of 262144 digits"
# ---
deep == (deep,)  ### "nested more than 1000 deep"
# ---
{deep: 1}  ### "nested more than 1000 deep"
# ---
heavy = ("x" * 10000,)
for i in range(100):
    heavy = (heavy, heavy)
{}[heavy] = 1  ### "the key would pass the limit"
# ---
heavy in {}  ### "the key would pass the limit"
# ---
{}.get(heavy)  ### "the key would pass the limit"
# ---
dict([(heavy, 1)])  ### "the key would pass the limit"
# ---
set([heavy])  ### "the key would pass the limit"
# ---
set().union([heavy])  ### "the key would pass the limit"
# ---
key, twin = (), ()
for i in range(20):
    key, twin = (key,), (twin,)
expect(twin in {key: 1})
{key: 7}
# shows: ,\): 7}
# ---
expect("éaé".strip("é"), "a")
("a" * 1000000).strip("é" * 100000 + "a")  ### "would take too long"
# ---
while True: display("x" * 40000)  ### "has shown 48 MiB"
