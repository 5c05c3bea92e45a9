// Package finite turns a flat system into gates, for a few elements of each class, and runs that 64 times at once.
//
// An uninterpreted sort gets so many members. A class of integers gets the constants that it meets and some numbers
// around them; quantifiers range over those alone, and a step that would store another number cannot be taken.
// So an instance only resembles the system, and what is found in it serves only to guide a search.
package finite

import (
	"errors"
	"fmt"
	"slices"

	"assay/engines/aig"
	"assay/engines/base/budget"
	"assay/engines/check/infer/flat"
	"assay/engines/logic"
)

// These bound an instance.
const (
	maxGates    = 400_000
	maxGrounded = 600_000
	maxElements = 32
)

// Why a system has no instance.
var (
	ErrTooLarge    = errors.New("the instance is too large")
	ErrUnsupported = errors.New("an instance has only Booleans, enums, uninterpreted values and sums of integers")
)

// unfit is the panic with which grounding gives up. [Instance.Build] recovers it.
type unfit struct{ error }

// A Step is an action as gates over the state before it and the inputs.
type Step struct {
	Action *flat.Action
	Guard  aig.Lit
	Next   []aig.Lit // for each bit of the state

	changes aig.Lit
}

// An Instance is a system as gates. It belongs to one goroutine.
type Instance struct {
	Graph *aig.Graph
	// State, Rigid and Inputs divide the inputs of the graph.
	State, Rigid, Inputs []aig.Lit
	Axioms, Constraints  aig.Lit
	Properties           aig.Lit // all of them
	// Steps holds the initial action, then the actions, and then the failures.
	Steps []Step

	system     *flat.System
	store      *logic.Store
	size       func(flat.Class) int
	domains    map[flat.Class][]int64
	cells      []*cell
	sorted     int         // how many of them have their bits in State, Rigid or Inputs
	inputWords [][]aig.Lit // Inputs, cell by cell
	cellAt     map[place]*cell
	grounded   map[binding]value
	bound      map[logic.Term]int64
	steps      int
}

// Suits reports whether all the terms of a system are of sorts that an instance can have.
func Suits(system *flat.System) bool {
	terms := system.Terms()
	for _, field := range system.Fields {
		if !field.Idle {
			terms = append(terms, field.Term)
		}
	}
	kinds := []logic.Kind{logic.KindBool, logic.KindEnum, logic.KindInt, logic.KindUninterpreted}
	for term := range system.Store.Walk(terms...) {
		if !slices.Contains(kinds, system.Store.Kind(system.Store.Sort(term))) {
			return false
		}
	}
	return true
}

// New returns the instance with so many elements of each class: in all if it is uninterpreted, and else beyond its constants.
func New(system *flat.System, size func(flat.Class) int) (*Instance, error) {
	in := &Instance{
		Graph: aig.NewGraph(), system: system, store: system.Store, size: size, domains: map[flat.Class][]int64{},
		cellAt: map[place]*cell{}, grounded: map[binding]value{}, bound: map[logic.Term]int64{},
	}
	return in, in.Build(func() {
		in.declareState()
		state := slices.Clone(in.cells)
		in.Axioms, in.Properties, in.Constraints = in.all(system.Axioms), in.all(system.Properties), in.all(system.Constraints)
		for _, a := range slices.Concat([]*flat.Action{system.Initial}, system.Actions, system.Failures) {
			in.Steps = append(in.Steps, in.step(a, state))
		}
	})
}

// Build runs a function that calls [Instance.Holds]. After an error, the instance is of no use.
func (in *Instance) Build(build func()) (err error) {
	defer func() {
		cause := recover()
		if reason, isUnfit := cause.(unfit); isUnfit {
			err = reason.error
		} else if cause != nil {
			panic(cause)
		}
	}()
	build()
	for _, c := range in.cells[in.sorted:] {
		switch {
		case c.field.Role == flat.Input || c.field.Idle:
			in.Inputs, in.inputWords = append(in.Inputs, c.bits...), append(in.inputWords, c.bits)
		case c.field.Role == flat.State:
			in.State = append(in.State, c.bits...)
		default:
			in.Rigid = append(in.Rigid, c.bits...)
		}
	}
	in.sorted = len(in.cells)
	return nil
}

// TakeWork returns the work of grounding since it was last called.
func (in *Instance) TakeWork() budget.Work {
	const workPerStep = budget.Microsecond / 4
	defer func() { in.steps = 0 }()
	return budget.Work(in.steps) * workPerStep
}

// Domain returns the elements of a term's class, in ascending order. It may be called only within [Instance.Build].
func (in *Instance) Domain(term logic.Term) []int64 {
	class := in.system.Classes.Of(term)
	if in.domains[class] != nil {
		return in.domains[class]
	}
	var domain []int64
	count := in.size(class)
	switch info := in.store.Info(in.store.Sort(term)); info.Kind {
	case logic.KindBool, logic.KindEnum:
		count = int(info.Size)
	case logic.KindInt:
		domain = in.aroundConstants(class)
	case logic.KindUninterpreted:
	default:
		panic(unfit{fmt.Errorf("%w: %s", ErrUnsupported, in.store.SortName(in.store.Sort(term)))})
	}
	if len(domain)+count > maxElements {
		panic(unfit{ErrTooLarge})
	}
	first := int64(0)
	if len(domain) > 0 {
		first = domain[len(domain)-1] + 1
	}
	for offset := range int64(count) {
		domain = append(domain, first+offset)
	}
	in.domains[class] = domain
	return domain
}

// aroundConstants returns the constants of a class of integers and, if it is ordered, the number below each.
func (in *Instance) aroundConstants(class flat.Class) (numbers []int64) {
	for _, constant := range in.system.Classes.Constants(class) {
		number := numberOf(in.store, constant)
		numbers = append(numbers, number)
		if in.system.Classes.Ordered(class) {
			numbers = append(numbers, number-1)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func (in *Instance) declareState() {
	for _, field := range in.system.Fields {
		if field.Role != flat.State || field.Idle {
			continue
		}
		domains := make([][]int64, len(field.Parameters))
		for index, parameter := range field.Parameters {
			domains[index] = in.Domain(parameter)
		}
		for arguments := range logic.Tuples(domains) {
			in.cell(field, arguments)
			if in.Graph.Len() > maxGates {
				panic(unfit{ErrTooLarge})
			}
		}
	}
}

func (in *Instance) all(formulas []logic.Term) aig.Lit {
	all := aig.True
	for _, formula := range formulas {
		all = in.Graph.And(all, in.holds(formula))
	}
	return all
}

func (in *Instance) step(a *flat.Action, state []*cell) Step {
	graph := in.Graph
	step := Step{Action: a, Guard: in.all(slices.Concat(a.Guard, a.Constraints))}
	for _, c := range state {
		written := a.Writes(c.field)
		if written == logic.None {
			step.Next = append(step.Next, c.bits...)
			continue
		}
		for index, parameter := range c.field.Parameters {
			in.bound[parameter] = c.arguments[index]
		}
		next, domain := make([]aig.Lit, len(c.bits)), in.Domain(c.field.Term)
		for _, option := range in.ground(written) {
			code, within := slices.BinarySearch(domain, option.number)
			if !within {
				step.Guard = graph.And(step.Guard, option.when.Not())
				continue
			}
			for place := range next {
				if code>>place&1 == 1 {
					next[place] = graph.Or(next[place], option.when)
				}
			}
		}
		step.Next = append(step.Next, next...)
		step.changes = graph.Or(step.changes, graph.Equal(next, c.bits).Not())
	}
	return step
}
