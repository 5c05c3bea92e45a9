2**3  ### "pow"
# ---
f"{k}"  ### "no f-strings"
# ---
print(f"{k}")  ### "no f-strings"
# ---
"%.3f" % 1.0  ### "use format"
# ---
"%5d" % 1  ### "use format"
# ---
"{:.3f}".format(1.0)  ### "use format"
# ---
import math  ### "no import"
# ---
from math import pi  ### "no import"
# ---
class A: pass  ### "no classes"
# ---
with a as b: pass  ### "no with"
# ---
del x  ### "no del"
# ---
global x  ### "cannot rebind"
# ---
raise Error("x")  ### "fail"
# ---
assert 1 == 1  ### "use expect"
# ---
assert(True)  ### "use expect"
# ---
try: pass  ### "no try"
# ---
0 < 1 < 2  ### "do not chain"
# ---
1 is None  ### "== None"
# ---
a = b = 1  ### "do not chain"
# ---
a, *b = [1, 2]  ### "starred"
# ---
max(x for x in [1])  ### "list comprehension"
# ---
{1, 2}  ### "no set literals"
# ---
[c for c in "ab"]  ### "elems"
# ---
[2, 1].sort()  ### "sorted"
# ---
1j  ### "complex"
# ---
1_000  ### "no underscores"
# ---
"\d"  ### "raw string"
# ---
"a" "b"  ### "not joined"
# ---
x = "a" "b"  ### "not joined"
# ---
"\xe9"  ### "character itself"
# ---
2.0 ^ 3  ### "exclusive or"
# ---
!ls  ### "shell commands"
# ---
%matplotlib inline  ### "line magics"
# ---
[1] * 0.5  ### "not arrays"
# ---
%%tim  ### "did you mean %%time"
1
# ---
expect(10 ^ 3, 9)
# shows: note: \^ is exclusive or
# ---
type(1) == int
# shows: note: type\(x\) is a string
