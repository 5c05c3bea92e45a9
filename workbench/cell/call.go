package cell

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/base/files/atomicfile"
	"assay/engines/base/source"
	"assay/workbench/farm/inputs"
)

// MaxElements is the longest sequence that a cell may hand to a function or build at one stroke.
const MaxElements = 1 << 25

// A Call holds the arguments of one call.
//
// Its getters return an argument, or its default, as a Go value. When the
// argument is of the wrong kind they do not return: they unwind to the caller
// of Run, and the cell gets an error that names the argument. So use them on
// Run's own goroutine.
type Call struct {
	Context context.Context // ends on interrupt or timeout; carries limits and the progress listener
	Thread  *starlark.Thread
	Body    source.File // the text of a magic's cell, with the first line left blank so that positions match

	host       *Host
	parameters []Parameter
	arguments  []starlark.Value
	inputs     map[string]os.FileInfo // the files to read, as they were before the call
	outputs    map[string]os.FileInfo // likewise those to write; nil for one that is new
}

type argumentError struct{ error }

func (c *Call) find(name string) int {
	return indexByName(c.parameters, name, func(p Parameter) string { return strings.TrimLeft(p.Name, "*") })
}

func (c *Call) index(name string) int {
	index := c.find(name)
	if index < 0 {
		panic("cell: no parameter " + name)
	}
	return index
}

// IsDraft reports whether a magic is only to look for errors in its body. It must then solve nothing, and its value is dropped.
func (c *Call) IsDraft() bool { return c.host.Draft }

// Print writes to the cell's standard output.
func (c *Call) Print(text string) { c.host.Print(text) }

// Display shows a value at once, before the function returns.
func (c *Call) Display(value starlark.Value) error { return c.host.Display(value, "") }

// Update shows a value in place of the one last shown under id.
func (c *Call) Update(value starlark.Value, id string) error { return c.host.Display(value, id) }

// Given reports whether the caller passed the argument, as something other than None.
func (c *Call) Given(name string) bool {
	value := c.arguments[c.index(name)]
	return value != nil && value != starlark.None
}

// Value returns the argument as it is. That of a "*name" parameter is a tuple.
func (c *Call) Value(name string) starlark.Value {
	index := c.index(name)
	if c.arguments[index] != nil {
		return c.arguments[index]
	}
	value, err := c.parameters[index].DefaultValue()
	if err != nil {
		panic("cell: bad default: " + err.Error())
	}
	return value
}

// Reject fails the call, saying what was wanted of the argument, such as "a positive number".
func (c *Call) Reject(name, wanted string) { reject(name, c.Value(name), wanted) }

func reject(name string, value starlark.Value, wanted string) {
	panic(argumentError{&RejectedError{name, Brief(value), wanted}})
}

// A RejectedError says that an argument is not of the kind that is wanted.
type RejectedError struct{ Name, Value, Wanted string }

func (e *RejectedError) Error() string { return e.Name + " is " + e.Value + "; want " + e.Wanted }

// Bool returns True or False.
func (c *Call) Bool(name string) bool {
	value, ok := c.Value(name).(starlark.Bool)
	if !ok {
		c.Reject(name, "True or False")
	}
	return bool(value)
}

// String returns a string.
func (c *Call) String(name string) string { return asString(name, c.Value(name)) }

// Int returns an integer.
func (c *Call) Int(name string) int { return int(asInt(name, c.Value(name))) }

// IntIn returns an integer from low to high, both included.
func (c *Call) IntIn(name string, low, high int) int {
	value := c.Int(name)
	if value < low || value > high {
		c.Reject(name, fmt.Sprintf("an integer from %d to %d", low, high))
	}
	return value
}

// Float returns a finite number.
func (c *Call) Float(name string) float64 { return asFloat(name, c.Value(name)) }

// Choice returns the one of choices that the argument spells, in any case. With none, they are the parameter's own.
func (c *Call) Choice(name string, choices ...string) string {
	if len(choices) == 0 {
		choices = c.parameters[c.index(name)].Choices
	}
	word, _ := starlark.AsString(c.Value(name))
	index := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, word) })
	if index < 0 {
		c.Reject(name, `one of "`+strings.Join(choices, `", "`)+`"`+source.Suggestion(word, choices))
	}
	return choices[index]
}

// Path returns the name of a file or folder to read, with a leading ~ replaced by the home folder.
func (c *Call) Path(name string) string { return c.asInput(name, c.Value(name)) }

// Paths returns one file name or a list of them.
func (c *Call) Paths(name string) []string { return oneOrMany(c, name, c.asInput) }

// Strings returns one string or a list of them.
func (c *Call) Strings(name string) []string { return oneOrMany(c, name, asString) }

// Floats returns a sequence of finite numbers.
func (c *Call) Floats(name string) []float64 { return each(c, name, asFloat) }

// Ints returns a sequence of integers.
func (c *Call) Ints(name string) []int64 { return each(c, name, asInt) }

// Complexes returns a sequence of finite real or complex numbers.
func (c *Call) Complexes(name string) []complex128 {
	return each(c, name, func(name string, value starlark.Value) complex128 {
		if number, ok := value.(Complex); ok {
			return complex128(number)
		}
		return complex(asFloat(name, value), 0)
	})
}

// Values returns the elements of a list, tuple, range or other iterable.
func (c *Call) Values(name string) []starlark.Value {
	return each(c, name, func(_ string, value starlark.Value) starlark.Value { return value })
}

// Interval returns a pair (low, high) of numbers in order.
func (c *Call) Interval(name string) (low, high float64) {
	if value := c.Value(name); starlark.Len(value) == 2 && value.Type() != "range" { // range(-1, 1) ends at 0
		if ends := c.Floats(name); ends[0] <= ends[1] {
			return ends[0], ends[1]
		}
	}
	c.Reject(name, "a pair (low, high)")
	return 0, 0
}

// Elements returns what an iterable holds. Its error reads on from the name of the value.
func Elements(value starlark.Value) ([]starlark.Value, error) {
	iterable, err := asIterable(value)
	if err != nil {
		return nil, err
	}
	return slices.AppendSeq(make([]starlark.Value, 0, max(0, starlark.Len(value))), starlark.Elements(iterable)), nil
}

func asIterable(value starlark.Value) (starlark.Iterable, error) {
	iterable, ok := value.(starlark.Iterable)
	if !ok {
		return nil, fmt.Errorf("is %s; want a list", Brief(value))
	}
	if length := starlark.Len(value); length > MaxElements {
		return nil, fmt.Errorf("has %d elements; the limit is %d", length, MaxElements)
	}
	return iterable, nil
}

// each converts the elements of an argument. It stops on an interrupt, but leaves a timeout for the check to report.
func each[T any](c *Call, name string, convert func(string, starlark.Value) T) []T {
	const pollEvery = 1 << 14
	iterable, err := asIterable(c.Value(name))
	if err != nil {
		panic(argumentError{fmt.Errorf("%s %w", name, err)})
	}
	converted := make([]T, 0, max(0, starlark.Len(iterable)))
	for value := range starlark.Elements(iterable) {
		if len(converted)%pollEvery == pollEvery-1 && errors.Is(c.Context.Err(), context.Canceled) {
			panic(argumentError{c.Context.Err()})
		}
		converted = append(converted, convert(name+"["+strconv.Itoa(len(converted))+"]", value))
	}
	return converted
}

func oneOrMany(c *Call, name string, convert func(string, starlark.Value) string) []string {
	if _, many := c.Value(name).(starlark.Iterable); many {
		return each(c, name, convert)
	}
	return []string{convert(name, c.Value(name))}
}

func asString(name string, value starlark.Value) string {
	text, ok := value.(starlark.String)
	if !ok {
		reject(name, value, "a string")
	}
	return string(text)
}

func (c *Call) asPath(name string, value starlark.Value) string {
	path := asString(name, value)
	if path == "" {
		reject(name, value, "a file name")
	}
	path = ExpandHome(path)
	if c.host.Resolve != nil {
		path = c.host.Resolve(path)
	}
	return path
}

func (c *Call) asInput(name string, value starlark.Value) string {
	path := c.asPath(name, value)
	c.NoteInput(path)
	return path
}

// OutputPath returns the name of a file that an export is about to write. It refuses one that the notebook read as a source.
func (c *Call) OutputPath(name string) string {
	path := c.ReplacedPath(name)
	if err := c.host.Ledger.CheckOutput(path); err != nil {
		panic(argumentError{err})
	}
	return path
}

// ReplacedPath is OutputPath for a function whose very purpose is to replace a file, be it a source or not.
func (c *Call) ReplacedPath(name string) string {
	path := c.asPath(name, c.Value(name))
	inputs.Of(c.Context).Note(path) // finished work is reused only while what it wrote is still there
	before, _ := os.Stat(path)      // nil if there is no such file yet
	noteFile(&c.outputs, path, before)
	return path
}

// NoteInput adds a file that no argument names, such as an include, to the sources and to a report's provenance.
func (c *Call) NoteInput(path string) {
	inputs.Of(c.Context).Note(path)
	if info, err := os.Stat(path); err == nil {
		noteFile(&c.inputs, path, info)
	}
}

// NoteSource keeps exports from overwriting a file that was read from a folder, which the provenance lists as a whole.
func (c *Call) NoteSource(path string) { c.host.Ledger.NoteRead(path) }

func noteFile(files *map[string]os.FileInfo, path string, before os.FileInfo) {
	if *files == nil { // most calls name none
		*files = map[string]os.FileInfo{}
	}
	(*files)[path] = before
}

// reportFiles tells the host what the call read and wrote.
func (c *Call) reportFiles() {
	if c.Context.Err() != nil { // time ran out, so another run may get further
		inputs.Of(c.Context).MarkVolatile()
	}
	for path, before := range c.outputs {
		if after, err := os.Stat(path); err == nil && (before == nil || !unchanged(before, after)) {
			c.host.Ledger.noteWritten(path, after)
		}
	}
	for path, before := range c.inputs {
		if after, err := os.Stat(path); err != nil || !unchanged(before, after) {
			continue
		}
		c.host.Ledger.NoteRead(path)
		if c.host.Read != nil {
			c.host.Read(path)
		}
	}
}

// ExpandHome replaces a leading ~/ by the home folder.
func ExpandHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

func asInt(name string, value starlark.Value) int64 {
	integer, ok := value.(starlark.Int)
	if !ok {
		reject(name, value, "an integer")
	}
	small, ok := integer.Int64()
	if !ok {
		reject(name, value, "an integer that fits 64 bits")
	}
	return small
}

func asFloat(name string, value starlark.Value) float64 {
	number, ok := starlark.AsFloat(value)
	if !ok || math.IsNaN(number) || math.IsInf(number, 0) {
		reject(name, value, "a finite number")
	}
	return number
}

// TextOrFile ends an export method: it writes text to the file that the argument
// names, or returns the text if that is None.
func (c *Call) TextOrFile(name, text string) (starlark.Value, error) {
	if !c.Given(name) {
		return starlark.String(text), nil
	}
	return starlark.None, atomicfile.Write(c.OutputPath(name), []byte(text))
}
