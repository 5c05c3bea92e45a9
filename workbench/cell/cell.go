// Package cell is how a subject offers itself to cells. A [Module] describes
// its functions, classes and magics once, as data. Argument checking, defaults,
// completion, help(x) and the reference in the manual all read that description.
//
// Write each description as a Go function, not a package variable: a method may
// then return an object of its own class, and nothing is built at start-up.
//
//	func filterClass() *cell.Class[*filter.Filter] {
//		return &cell.Class[*filter.Filter]{
//			Name: "filter", Summary: "A fixed-point filter.",
//			Methods: []cell.Method[*filter.Filter]{{
//				Name: "scaled", Summary: "Returns the filter with another gain.",
//				Parameters: []cell.Parameter{{Name: "gain", Default: "1", Doc: "the factor"}},
//				Run: func(f *filter.Filter, call *cell.Call) (starlark.Value, error) {
//					return filterClass().New(f.Scaled(call.Float("gain"))), nil
//				},
//			}},
//		}
//	}
package cell

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
)

// A Module is a group of functions, with the classes that they return.
type Module struct {
	Name      string
	Summary   string
	Global    bool // its functions are predeclared by their own names, not as Name.function
	Functions []Function
	Constants []Constant
	Classes   []Described // for the reference
	// Magics take the text of a cell that starts `%%name variable option=value, ...`.
	// Run finds the text in Call.Body; its result is bound to the variable and shown.
	Magics []Function
}

// A Constant is a named value in a module.
type Constant struct {
	Name, Doc string
	Value     starlark.Value
}

// Members returns the module's functions and constants by name.
func (m Module) Members() starlark.StringDict {
	members := starlark.StringDict{}
	for _, function := range m.Functions {
		members[function.Name] = function.Value(m.prefix())
	}
	for _, constant := range m.Constants {
		members[constant.Name] = constant.Value
	}
	return members
}

func (m Module) prefix() string {
	if m.Global {
		return ""
	}
	return m.Name + "."
}

// Value returns the module as cells see it.
func (m Module) Value() starlark.Value { return &moduleValue{m, m.Members()} }

type moduleValue struct {
	Module
	members starlark.StringDict
}

func (m *moduleValue) String() string        { return "<module " + m.Name + ">" }
func (m *moduleValue) Type() string          { return "module" }
func (m *moduleValue) Freeze()               {}
func (m *moduleValue) Truth() starlark.Bool  { return true }
func (m *moduleValue) Hash() (uint32, error) { return starlark.String(m.Name).Hash() }
func (m *moduleValue) AttrNames() []string   { return m.members.Keys() }

func (m *moduleValue) Attr(name string) (starlark.Value, error) {
	if member, ok := m.members[name]; ok {
		return member, nil
	}
	return nil, noSuchAttribute("module "+m.Name, name, m.AttrNames())
}

func noSuchAttribute(owner, name string, names []string) error {
	hint := source.Suggestion(name, names)
	longer := slices.IndexFunc(names, func(other string) bool { return len(name) >= 3 && strings.HasPrefix(other, name) })
	if hint == "" && longer >= 0 {
		hint = "; did you mean " + names[longer] + "?"
	} else if hint == "" {
		hint = "; help() of it lists what it has"
	}
	return fmt.Errorf("%s has no attribute %s%s", owner, name, hint)
}

// A Host is the running cell, as the functions that it calls see it.
type Host struct {
	Context context.Context
	Print   func(text string)
	// Display shows a value now. With an ID, it replaces what was last shown under that ID.
	Display func(value starlark.Value, id string) error
	// Read, if set, is told of each file or folder that a function was given and left unchanged.
	Read func(path string)
	// Ledger, if set, keeps exports from overwriting sources.
	Ledger *Ledger
	// Resolve, if set, returns the file that a path given by the running code means.
	Resolve func(path string) string
	// Draft says that a magic's text is still being typed; see [Call.IsDraft].
	Draft bool
	// Watch is told that a check starts. It returns the listener for its progress, and what to call at its end.
	Watch func(check string) (listen func(verdict.Progress), stop func())
}

const hostKey = "assay.host"

// Attach makes host the cell that runs on thread.
func (h *Host) Attach(thread *starlark.Thread) { thread.SetLocal(hostKey, h) }

func hostOf(thread *starlark.Thread) *Host { return thread.Local(hostKey).(*Host) }

func indexByName[T any](items []T, name string, nameOf func(T) string) int {
	return slices.IndexFunc(items, func(item T) bool { return nameOf(item) == name })
}
