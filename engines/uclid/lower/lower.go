// Package lower turns checked UCLID5 modules into transition systems, by
// running init, next and procedures once on symbols.
//
// Instances are flattened: each variable of each instance is a cell that holds
// a term, and a bound output or shared variable is the parent's cell. A branch
// runs against a journal of writes, is undone, and is merged by if-then-else.
//
// A property sees the input that the last transition consumed, so each input
// becomes a system input and also a latch of the same name. past and history
// read a chain of delays.
//
// system.go assembles the systems; statement.go, loop.go and expression.go run the code; order.go refuses a next block
// whose reordering would change its meaning; runs.go is for hyperproperties, and temporal.go for LTL.
package lower

import (
	"context"
	"maps"
	"strconv"

	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/system/transform"
	"assay/engines/uclid/syntax"
	"assay/engines/uclid/typecheck"
)

const (
	// maxWork bounds the expressions and statements that one system unfolds to.
	maxWork      = 4000000
	maxDepth     = 50000
	maxVariables = 200000
)

// A Lowering makes the systems and terms of one main module.
type Lowering struct {
	*symbols
	macros  map[*typecheck.Macro]*typecheck.Macro // those that have been given another body
	origins map[string]*Origins                   // by the variable's name, once there is a system
	// NotInlinedInInit is a procedure whose contract stands for a call in the system's initialisation, or nil.
	NotInlinedInInit *typecheck.Procedure
}

// symbols are shared by all the systems and terms of one main module.
type symbols struct {
	store     *logic.Store
	modules   []*typecheck.Module // the main one is last
	main      *frame
	frames    []*frame // every instance's, the main one first
	statics   map[*typecheck.Module]*frame
	cells     []*cell // with a state symbol
	inputs    []*cell
	constants []logic.Term
	sorts     map[*typecheck.Type]logic.Sort
	functions map[*typecheck.Function]logic.Func
	bound     map[*typecheck.Variable]logic.Term
	arguments map[*typecheck.Variable]logic.Term // of verified procedures, as state symbols
	delays    []system.Variable
	delayOf   map[logic.Term]logic.Term
	branches  map[logic.Term][2]string // of each if (*)
	copies    *transform.Copies
	size      int
}

// A cell is a place that holds a term.
type cell struct {
	name     string
	declared syntax.Span
	value    logic.Term
	symbol   logic.Term // its state variable or latch, if it has one
	input    logic.Term // what a transition reads in place of the latch
	alias    *alias     // what it stands for, in place of a value
}

// A frame is an instance of a module, or the module's own constants.
type frame struct {
	module   *typecheck.Module
	prefix   string
	parent   *frame
	instance *typecheck.Instance
	cells    map[*typecheck.Variable]*cell
	children map[*typecheck.Instance]*frame
	wired    map[*typecheck.Variable]bool    // to a port of a child
	next     map[*typecheck.Variable]pending // while its next block runs
}

// New makes the symbols of the last of the modules.
func New(store *logic.Store, modules []*typecheck.Module) (l *Lowering, err error) {
	defer syntax.Recover(&err)
	l = &Lowering{symbols: &symbols{
		store:     store,
		modules:   modules,
		statics:   map[*typecheck.Module]*frame{},
		sorts:     map[*typecheck.Type]logic.Sort{},
		functions: map[*typecheck.Function]logic.Func{},
		bound:     map[*typecheck.Variable]logic.Term{},
		arguments: map[*typecheck.Variable]logic.Term{},
		delayOf:   map[logic.Term]logic.Term{},
		branches:  map[logic.Term][2]string{},
		copies:    transform.NewCopies(store),
	}}
	l.main = newFrame(modules[len(modules)-1], "")
	l.instantiate(l.main)
	return l, nil
}

func newFrame(module *typecheck.Module, prefix string) *frame {
	return &frame{
		module: module, prefix: prefix, cells: map[*typecheck.Variable]*cell{}, children: map[*typecheck.Instance]*frame{},
		wired: map[*typecheck.Variable]bool{},
	}
}

func (l *Lowering) instantiate(f *frame) {
	l.frames = append(l.frames, f)
	l.size += 1 + len(f.module.Variables) + len(f.prefix)/16
	if l.size > maxVariables {
		syntax.Fail(l.main.module, "with its instances, this module has more than %d variables", maxVariables)
	}
	for _, variable := range f.module.Variables {
		switch {
		case f.instance != nil && f.instance.Inputs[variable] != nil:
		case f.instance != nil && f.instance.Wires[variable] != nil:
			wire := f.instance.Wires[variable]
			f.cells[variable], f.parent.wired[wire] = f.parent.cells[wire], true
		case variable.Type.Kind == typecheck.Group:
			syntax.Fail(variable, "the main module cannot take a group as an input")
		default:
			l.declare(f, variable)
		}
	}
	for _, instance := range f.module.Instances {
		child := newFrame(instance.Module, f.prefix+instance.Name+".")
		child.parent, child.instance, f.children[instance] = f, instance, child
		l.instantiate(child)
	}
}

func (l *Lowering) declare(f *frame, variable *typecheck.Variable) *cell {
	c := &cell{name: f.prefix + variable.Name, declared: variable.Span}
	c.value = l.store.NewVar(c.name, l.sort(variable.Type))
	f.cells[variable] = c
	if variable.Role == typecheck.Constant {
		l.constants = append(l.constants, c.value)
		l.copies.Share(c.value)
		return c
	}
	c.symbol, l.cells = c.value, append(l.cells, c)
	if variable.Role == typecheck.Input {
		c.input, l.inputs = l.store.NewVar(c.name, l.sort(variable.Type)), append(l.inputs, c)
	}
	return c
}

// frameOf returns the frame that an owner means to code in f.
func (l *Lowering) frameOf(f *frame, owner typecheck.Owner) *frame {
	if owner.Module != nil {
		if l.statics[owner.Module] == nil {
			l.statics[owner.Module] = newFrame(owner.Module, owner.Module.Name+".")
		}
		f = l.statics[owner.Module]
	}
	for _, instance := range owner.Path {
		f = f.children[instance]
	}
	return f
}

// WithMacro returns a lowering with the same symbols, in which a macro has another body.
func (l *Lowering) WithMacro(macro, body *typecheck.Macro) *Lowering {
	macros := map[*typecheck.Macro]*typecheck.Macro{}
	maps.Copy(macros, l.macros)
	macros[macro] = body
	return &Lowering{symbols: l.symbols, macros: macros}
}

// Term lowers an expression as if it stood in a property. With a procedure,
// it may mention the parameters and results. It may add to [Lowering.Delays].
func (l *Lowering) Term(ctx context.Context, e *typecheck.Expression, procedure *typecheck.Procedure) (term logic.Term, err error) {
	defer recoverInto(&err)
	x := l.newExecution(ctx)
	if procedure != nil {
		x.runs = max(1, procedure.Runs)
		x.bindSignature(procedure)
	}
	return x.byRun(x.term(l.main, e)), nil
}

// Delays returns the state variables that hold earlier values, each after the one that it copies.
func (l *Lowering) Delays() []system.Variable {
	if runs := l.main.module.Runs; runs > 1 {
		return l.copies.Variables(runs, l.delays)
	}
	return l.delays
}

// delayed returns the variable that holds what symbol held so many steps ago.
func (l *Lowering) delayed(symbol logic.Term, steps int) logic.Term {
	name := l.store.Name(symbol)
	for step := 1; step <= steps; step++ {
		if l.delayOf[symbol] == logic.None {
			delay := l.store.NewVar("history("+name+", "+strconv.Itoa(step)+")", l.store.Sort(symbol))
			l.delayOf[symbol] = delay
			l.delays = append(l.delays, system.Variable{Symbol: delay, Init: delay, Next: symbol, Role: system.Delay})
		}
		symbol = l.delayOf[symbol]
	}
	return symbol
}

// An interruption carries a context's error up to the entry point.
type interruption struct{ error }

func recoverInto(err *error) {
	defer syntax.Recover(err)
	switch cause := recover().(type) {
	case nil:
	case interruption:
		*err = cause.error
	default:
		panic(cause)
	}
}
