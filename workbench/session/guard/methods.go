package guard

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/starlark"
)

// guardedMethods are those of strings, lists, dicts and sets that can build, compare or hash something huge.
var guardedMethods = []string{
	"join", "replace", "format", "split", "rsplit", "splitlines", "strip", "lstrip", "rstrip",
	"extend", "index", "remove",
	"get", "pop", "setdefault", "update",
	"add", "discard", "union", "intersection", "difference", "symmetric_difference", "issubset", "issuperset",
}

// A receiver stands for a value whose method is about to be taken.
type receiver struct {
	starlark.HasAttrs
	guard *Guard
}

func (g *Guard) receiver(value starlark.Value) (starlark.Value, error) {
	switch value.(type) {
	case starlark.String, *starlark.List, *starlark.Dict, *starlark.Set:
		return receiver{value.(starlark.HasAttrs), g}, nil
	}
	return value, nil
}

func (r receiver) Attr(name string) (starlark.Value, error) {
	attribute, err := r.HasAttrs.Attr(name)
	method, isMethod := attribute.(*starlark.Builtin)
	if !isMethod || !slices.Contains(guardedMethods, name) {
		return attribute, err
	}
	switch owner := r.HasAttrs.(type) {
	case starlark.String:
		return prepared(method, func(positional starlark.Tuple, named []starlark.Tuple) (starlark.Tuple, error) {
			return positional, r.guard.checkStringMethod(string(owner), name, positional, named)
		}), nil
	case *starlark.List:
		switch name {
		case "extend":
			return prepared(method, onFirst(r.guard.spread)), nil
		case "index":
			return starlark.NewBuiltin(name, r.guard.index).BindReceiver(owner), nil
		case "remove":
			return starlark.NewBuiltin(name, r.guard.remove).BindReceiver(owner), nil
		}
		return method, nil
	}
	switch name {
	case "get", "pop", "setdefault", "add", "discard", "remove":
		return prepared(method, onFirst(r.guard.key)), nil
	}
	if _, isDict := r.HasAttrs.(*starlark.Dict); isDict {
		return prepared(method, replacing(r.guard.pollPairs)), nil
	}
	return prepared(method, replacing(r.guard.pollKeys)), nil
}

// checkStringMethod refuses a call whose result or work would be too large. It leaves wrong arguments for the method to report.
func (g *Guard) checkStringMethod(text, name string, positional starlark.Tuple, named []starlark.Tuple) error {
	const pieceBytes = 3 * elementBytes // a piece is a string, a copy of that, and an element
	var first starlark.Value = starlark.None
	if len(positional) > 0 {
		first = positional[0]
	}
	pattern, hasPattern := starlark.AsString(first)
	var bytes float64
	switch name {
	case "join":
		if parts, ok := first.(starlark.Iterable); ok {
			for part := range starlark.Elements(parts) {
				g.Poll()
				bytes += float64(len(text)) + bytesOf(part)
			}
		}
	case "replace":
		if len(positional) > 1 {
			bytes = atMost(strings.Count(text, pattern), positional, 2) * bytesOf(positional[1])
		}
	case "format":
		return g.checkFormat(text, slices.Concat(positional, slices.Concat(named...)))
	case "strip", "lstrip", "rstrip":
		return checkStrip(text, pattern)
	case "splitlines":
		bytes = pieceBytes * float64(strings.Count(text, "\n"))
	case "split", "rsplit":
		if hasPattern {
			bytes = pieceBytes * atMost(strings.Count(text, pattern), positional, 1)
		} else if float64(len(text))*pieceBytes > g.maxBytes {
			bytes = pieceBytes * atMost(g.countWords(text), positional, 1)
		}
	}
	return g.checkBytes(bytes)
}

// checkStrip is needed because, unless all the characters to strip are ASCII, they are searched for each one of the text.
func checkStrip(text, characters string) error {
	const maxSteps = 1 << 32
	isASCII := utf8.RuneCountInString(characters) == len(characters) && utf8.ValidString(characters)
	if !isASCII && float64(len(text))*float64(len(characters)) > maxSteps {
		return fmt.Errorf("stripping any of %d bytes from a text of %d would take too long", len(characters), len(text))
	}
	return nil
}

// atMost lowers a count to the limit that a call has at the given index of its arguments, if it has one.
func atMost(count int, positional starlark.Tuple, index int) float64 {
	var limit int
	if index < len(positional) && starlark.AsInt(positional[index], &limit) == nil && limit >= 0 {
		count = min(count, limit)
	}
	return float64(count)
}

func (g *Guard) countWords(text string) (count int) {
	for range strings.FieldsFuncSeq(text, unicode.IsSpace) {
		g.Poll()
		count++
	}
	return count
}

func (g *Guard) checkFormat(template string, arguments starlark.Tuple) error {
	var total, longest float64
	for _, argument := range arguments {
		bytes, err := g.insertedBytes(argument)
		if err != nil {
			return err
		}
		total, longest = total+bytes, max(longest, bytes)
	}
	// A plain {} takes the next argument, but any other field can repeat the longest.
	repeatable := strings.Count(template, "{") - strings.Count(template, "{}")
	return g.checkBytes(total + float64(repeatable)*longest)
}

func (g *Guard) index(
	_ *starlark.Thread, method *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	list := method.Receiver().(*starlark.List)
	var wanted starlark.Value
	start, end := 0, list.Len()
	if err := starlark.UnpackArgs(method.Name(), positional, named, "value", &wanted, "start??", &start, "end??", &end); err != nil {
		return nil, err
	}
	clamp := func(index int) int {
		if index < 0 {
			index += list.Len()
		}
		return max(0, min(index, list.Len()))
	}
	index, err := g.find(list, wanted, clamp(start), clamp(end))
	if index < 0 {
		return nil, fmt.Errorf("%s: value not in list", method.Name())
	}
	return starlark.MakeInt(index), err
}

func (g *Guard) remove(
	thread *starlark.Thread, method *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	var wanted starlark.Value
	if err := starlark.UnpackPositionalArgs(method.Name(), positional, named, 1, &wanted); err != nil {
		return nil, err
	}
	index, err := g.index(thread, method, positional, nil)
	if err != nil {
		return nil, err
	}
	pop, _ := method.Receiver().(*starlark.List).Attr("pop") // every list has it
	_, err = starlark.Call(thread, pop, starlark.Tuple{index}, nil)
	return starlark.None, err
}
