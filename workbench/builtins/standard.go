package builtins

import (
	"fmt"
	"strings"

	"go.starlark.net/starlark"
)

// standard describes the functions that are left as Starlark defines them.
const standard = `all(values): Tells whether every element is true.
any(values): Tells whether some element is true.
bool(x): Returns the truth of a value. A result is true when its verdict holds.
bytes(x): Returns a string, or a list of numbers, as bytes.
chr(n): Returns the character with a code point.
dict(pairs, **entries): Returns a new dict.
dir(x): Lists the attributes of a value.
enumerate(values, start=0): Returns a list of (index, element) pairs.
fail(*message): Stops the cell with an error.
float(x): Converts a number or a string to a float.
getattr(x, name, default): Returns an attribute by its name.
hasattr(x, name): Tells whether a value has an attribute.
hash(text): Returns a string's hash, which is the same in every run.
int(x, base=10): Converts a number, toward zero, or a string to an integer.
list(values): Returns a new list.
max(values, key=None): Returns the largest of a list, or of several arguments.
min(values, key=None): Returns the smallest of a list, or of several arguments.
ord(character): Returns the code point of a character.
reversed(values): Returns a new list in the opposite order.
set(values): Returns a new set.
sorted(values, key=None, reverse=False): Returns a new list in ascending order.
tuple(values): Returns a tuple.
type(x): Returns the name of a value's type, such as "int", "string" or "list".
zip(*lists): Returns a list of tuples, as long as the shortest argument.`

// StandardHelp describes one of Starlark's own functions or methods, in Markdown.
func StandardHelp(function *starlark.Builtin) string {
	const specification = "[Starlark's specification](https://github.com/google/starlark-go/blob/master/doc/spec.md)"
	if receiver := function.Receiver(); receiver != nil {
		return fmt.Sprintf("`%s.%s` is much like Python's method of that name; see %s.", receiver.Type(), function.Name(), specification)
	}
	for line := range strings.Lines(standard) {
		if signature, summary, _ := strings.Cut(line, ": "); strings.HasPrefix(signature, function.Name()+"(") {
			return "`" + signature + "`\n\n" + summary
		}
	}
	return "See " + specification + "."
}
