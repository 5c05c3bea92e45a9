package guard

import (
	"cmp"
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A preparation checks the arguments of one of Starlark's functions or methods, and returns the positional ones to pass on.
type preparation func(positional starlark.Tuple, named []starlark.Tuple) (starlark.Tuple, error)

// prepared returns function with a preparation in front of it.
func prepared(function *starlark.Builtin, prepare preparation) *starlark.Builtin {
	call := func(thread *starlark.Thread, _ *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		positional, err := prepare(positional, named)
		if err != nil {
			return nil, err
		}
		return function.CallInternal(thread, positional, named)
	}
	return starlark.NewBuiltin(function.Name(), call).BindReceiver(function.Receiver())
}

func replacing(replace func(starlark.Tuple) starlark.Tuple) preparation {
	return func(positional starlark.Tuple, _ []starlark.Tuple) (starlark.Tuple, error) {
		return replace(positional), nil
	}
}

// onFirst returns the preparation that sends the first argument through a helper.
func onFirst(apply func(starlark.Value) (starlark.Value, error)) preparation {
	return func(positional starlark.Tuple, _ []starlark.Tuple) (starlark.Tuple, error) {
		if len(positional) == 0 {
			return positional, nil
		}
		first, err := apply(positional[0])
		return append(starlark.Tuple{first}, positional[1:]...), err
	}
}

func (g *Guard) functions() starlark.StringDict {
	preparations := map[string]preparation{
		"set":     replacing(g.pollKeys),
		"dict":    replacing(g.pollPairs),
		"getattr": onFirst(g.receiver),
		"int":     onFirst(refuseLongNumeral),
		"fail": func(positional starlark.Tuple, _ []starlark.Tuple) (starlark.Tuple, error) {
			_, err := g.insertedBytes(positional)
			return positional, err
		},
	}
	for _, name := range []string{"all", "any", "bytes", "enumerate", "list", "reversed", "tuple", "zip"} {
		preparations[name] = replacing(g.pollEach)
	}
	functions := starlark.StringDict{
		"sorted": starlark.NewBuiltin("sorted", g.sorted),
		"min":    starlark.NewBuiltin("min", g.extreme),
		"max":    starlark.NewBuiltin("max", g.extreme),
	}
	for name, prepare := range preparations {
		functions[name] = prepared(starlark.Universe[name].(*starlark.Builtin), prepare)
	}
	return functions
}

// refuseLongNumeral is needed because reading digits takes time that grows with the square of their number.
func refuseLongNumeral(value starlark.Value) (starlark.Value, error) {
	const maxDigits = 1 << 18
	if text, ok := value.(starlark.String); ok && len(text) > maxDigits {
		return nil, fmt.Errorf("int: the text is longer than the limit of %d digits", maxDigits)
	}
	return value, nil
}

// keyOf returns what an element is ordered by.
func keyOf(thread *starlark.Thread, key starlark.Callable, element starlark.Value) (starlark.Value, error) {
	if key == nil {
		return element, nil
	}
	return starlark.Call(thread, key, starlark.Tuple{element}, nil)
}

func (g *Guard) sorted(
	thread *starlark.Thread, _ *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	var iterable starlark.Iterable
	var key starlark.Callable
	var reverse bool
	err := starlark.UnpackArgs("sorted", positional, named, "iterable", &iterable, "key??", &key, "reverse?", &reverse)
	if err != nil {
		return nil, err
	}
	elements := slices.Collect(starlark.Elements(polled{Iterable: iterable, guard: g}))
	type entry struct {
		key   starlark.Value
		index int
	}
	entries := make([]entry, len(elements))
	for index, element := range elements {
		entries[index].index = index
		entries[index].key, err = keyOf(thread, key, element)
		if err != nil {
			return nil, err
		}
	}
	before := syntax.LT
	if reverse {
		before = syntax.GT
	}
	// Of two entries, the later one goes first only if its key is before the other's. That makes the quicker sort a stable one.
	slices.SortFunc(entries, func(a, b entry) int {
		order := cmp.Compare(a.index, b.index)
		if order > 0 {
			a, b = b, a
		}
		overtakes, err := g.compare(before, b.key, a.key, 0)
		if err != nil {
			g.abort(fmt.Errorf("sorted: %w", err))
		}
		if overtakes {
			return -order
		}
		return order
	})
	ordered := make([]starlark.Value, len(entries))
	for position, entry := range entries {
		ordered[position] = elements[entry.index]
	}
	return starlark.NewList(ordered), nil
}

// extreme serves min and max.
func (g *Guard) extreme(
	thread *starlark.Thread, self *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	var key starlark.Callable
	if err := starlark.UnpackArgs(self.Name(), nil, named, "key??", &key); err != nil {
		return nil, err
	}
	var candidates starlark.Iterable = positional
	if len(positional) == 1 {
		if err := starlark.UnpackPositionalArgs(self.Name(), positional, nil, 1, &candidates); err != nil {
			return nil, err
		}
	}
	better := syntax.LT
	if self.Name() == "max" {
		better = syntax.GT
	}
	var best, bestKey starlark.Value
	for candidate := range starlark.Elements(candidates) {
		candidateKey, err := keyOf(thread, key, candidate)
		if err != nil {
			return nil, err
		}
		wins := best == nil
		if !wins {
			wins, err = g.compare(better, candidateKey, bestKey, 0)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", self.Name(), err)
			}
		}
		if wins {
			best, bestKey = candidate, candidateKey
		}
	}
	if best == nil {
		return nil, fmt.Errorf("%s: argument is an empty sequence", self.Name())
	}
	return best, nil
}
