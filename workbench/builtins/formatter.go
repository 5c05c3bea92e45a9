package builtins

import "go.starlark.net/starlark"

// Formatter returns what format(value, spec) does for one spec, or false if spec is not a specification.
func Formatter(spec string) (func(starlark.Value) (string, error), bool) {
	parsed, ok := parseSpec(spec)
	return parsed.apply, ok
}
