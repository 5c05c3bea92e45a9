// Package flat rewrites a system into the form in which invariants are searched for.
//
// Arrays and records disappear: the state is a list of fields, each a scalar or
// a function from scalars to a scalar, and an action gives each field that it
// writes a new definition. Index variables are loose bound variables.
package flat

import (
	"errors"
	"slices"

	"assay/engines/check/infer/action"
	"assay/engines/logic"
	"assay/engines/system"
)

// maxTerms bounds a system, since the passes over it recurse.
const maxTerms = 200000

// Why a system has no flat form.
var (
	ErrTooLarge  = errors.New("the model has more than 200,000 terms")
	ErrAggregate = errors.New("the model has an array as an index, an argument or a quantified variable, or an array or a record inside a datatype")
)

// A Role says when a field takes a new value.
type Role uint8

// The roles.
const (
	Rigid Role = iota
	State
	Input
)

// A Field is one scalar part of a variable or of a function.
type Field struct {
	Role       Role
	Number     int          // its place in System.Fields
	Parameters []logic.Term // bound variables
	Term       logic.Term   // a variable, or a function applied to the parameters
	Source     logic.Term   // the same in the symbols of the original system
	// Idle says that it tells nothing of the state: it is auxiliary, or a latch or a delay that nothing reads.
	Idle bool

	later *Field // an input's value at the following step
}

// An Action is a guarded update.
type Action struct {
	action.Action
	Initial bool         // it makes the first state out of an arbitrary one
	Guard   []logic.Term // conjuncts over the state before and the inputs
	Next    []logic.Term // by field number, over its parameters; logic.None keeps the value
	// Constraints are the system's, as they hold of the state afterwards.
	Constraints []logic.Term

	after map[logic.Term]logic.Term
}

// A Move is one step of a run of a small instance.
type Move struct {
	Action *Action // in the last state, one of System.Failures or nil
	// Inputs holds the scalar ones: an integer as itself, and any other value as its place in its sort.
	Inputs map[*Field]int64
}

// A System is a flat transition system.
type System struct {
	Store       *logic.Store
	Original    *system.System
	Fields      []*Field
	Initial     *Action
	Actions     []*Action
	Failures    []*Action    // each can be taken exactly when an assertion fails
	Constraints []logic.Term // hold in every state; they are among the guards too
	Axioms      []logic.Term // of the rigid fields
	Properties  []logic.Term
	Classes     *Classes

	variables map[logic.Term]*Field
	functions map[logic.Func]*Field
	parts     map[part]*Field
	declared  map[root]bool
	scalars   map[logic.Term]logic.Term
	accessed  map[access]logic.Term
}

// New flattens a system. Watched lists further terms over it, such as predicates, that will be flattened later.
func New(original *system.System, watched ...logic.Term) (s *System, err error) {
	store := original.Store
	if store.Size(original.Terms()...) > maxTerms {
		return nil, ErrTooLarge
	}
	defer recoverInto(&err)
	s = &System{
		Store: store, Original: original, variables: map[logic.Term]*Field{}, functions: map[logic.Func]*Field{},
		parts: map[part]*Field{}, declared: map[root]bool{}, scalars: map[logic.Term]logic.Term{}, accessed: map[access]logic.Term{},
	}
	first, next := s.declareState(watched)
	s.Axioms, s.Constraints = s.conjuncts(original.Axioms), s.conjuncts(original.Constraints)
	for _, property := range original.Properties {
		s.Properties = append(s.Properties, s.scalar(property.Condition))
	}
	s.Initial = s.newAction(action.Action{Name: "init", Condition: logic.True}, s.conjuncts(original.Init.Assumptions), first)
	s.Initial.Initial = true
	actions := []action.Action{action.Whole()}
	if len(original.State) < 1000 {
		actions = action.Split(original)
	}
	for _, a := range actions {
		s.addAction(a, next)
	}
	for _, a := range append([]*Action{s.Initial}, s.Actions...) {
		for _, constraint := range s.Constraints {
			a.Constraints = append(a.Constraints, s.After(a, constraint))
		}
	}
	s.Classes = newClasses(s)
	return s, nil
}

// declareState makes the fields of the state and the inputs, and returns the first and next values.
func (s *System) declareState(watched []logic.Term) (first, next []logic.Term) {
	store, original := s.Store, s.Original
	for _, input := range original.Inputs {
		s.declare(root{variable: input.Symbol}, Input)
	}
	fields := make([][]*Field, len(original.State))
	for index, variable := range original.State {
		fields[index] = s.declare(root{variable: variable.Symbol}, State)
	}
	read := map[logic.Term]bool{}
	withoutState := *original
	withoutState.State = nil
	terms := slices.Concat(withoutState.Terms(), watched)
	for _, variable := range original.State {
		terms = append(terms, variable.Next)
	}
	for _, symbol := range store.Vars(terms...) {
		read[symbol] = true
	}
	first, next = make([]logic.Term, len(s.Fields)), make([]logic.Term, len(s.Fields))
	for index, variable := range original.State {
		for _, field := range fields[index] {
			field.Idle = variable.Role != system.Declared && !read[variable.Symbol]
			if !field.Idle {
				symbol := []logic.Term{variable.Symbol}
				first[field.Number] = s.scalar(store.Substitute(field.Source, symbol, []logic.Term{variable.Init}))
				next[field.Number] = s.scalar(store.Substitute(field.Source, symbol, []logic.Term{variable.Next}))
			}
		}
	}
	return first, next
}

func (s *System) conjuncts(assumptions []system.Assumption) (parts []logic.Term) {
	for _, assumption := range assumptions {
		parts = append(parts, s.scalar(assumption.Condition))
	}
	return parts
}

func (s *System) addAction(a action.Action, next []logic.Term) {
	phase := s.Original.Next
	assumed := s.conjuncts(phase.Assumptions)
	if taken := s.newAction(a, slices.Concat(s.Constraints, assumed), next); !slices.Contains(taken.Guard, logic.False) {
		s.Actions = append(s.Actions, taken)
	}
	for _, assertion := range phase.Assertions {
		violation := []logic.Term{s.scalar(assertion.Path), s.Store.Not(s.scalar(assertion.Condition))}
		failure := s.newAction(a, slices.Concat(violation, s.Constraints, assumed[:assertion.After]), nil)
		if !slices.Contains(failure.Guard, logic.False) {
			s.Failures = append(s.Failures, failure)
		}
	}
}

func (s *System) newAction(a action.Action, guard, next []logic.Term) *Action {
	store, substitution := s.Store, a.Substitution(s.Store)
	made := &Action{Action: a, Next: make([]logic.Term, len(next)), after: map[logic.Term]logic.Term{}}
	for _, condition := range guard {
		made.Guard = append(made.Guard, system.Conjuncts(store, substitution.Apply(condition))...)
	}
	for _, condition := range system.Conjuncts(store, a.Condition) {
		if store.Op(condition) == logic.OpNot && store.Op(store.Arg(condition, 0)) == logic.OpEq &&
			a.Fixed[store.Arg(condition, 0)] != logic.None {
			made.Guard = append(made.Guard, condition)
		}
	}
	made.Guard = slices.DeleteFunc(made.Guard, func(part logic.Term) bool { return part == logic.True })
	for number, value := range next {
		if value != logic.None {
			value = substitution.Apply(value)
			if value != s.Fields[number].Term {
				made.Next[number] = value
			}
		}
	}
	return made
}

// Writes returns the new definition of a field, or logic.None.
func (a *Action) Writes(field *Field) logic.Term {
	if field.Number >= len(a.Next) {
		return logic.None
	}
	return a.Next[field.Number]
}

// FieldOf returns the field that a flat term reads at its top, or nil.
func (s *System) FieldOf(term logic.Term) *Field {
	if s.Store.Op(term) == logic.OpApply {
		return s.functions[s.Store.Func(term)]
	}
	return s.variables[term]
}

// Read returns a field's value at some arguments.
func (s *System) Read(field *Field, arguments ...logic.Term) logic.Term {
	if len(arguments) == 0 {
		return field.Term
	}
	return s.Store.Apply(s.Store.Func(field.Term), arguments...)
}

// After returns what a term will be after an action, in terms of the state before it.
func (s *System) After(a *Action, term logic.Term) logic.Term {
	return s.rewrite(term, a.after, func(field *Field, arguments []logic.Term) logic.Term {
		if field.Role == Input {
			if field.later == nil {
				field.later = s.newField("later", Rigid, field.Parameters, field.Source)
				field.later.Idle = true
			}
			return s.Read(field.later, arguments...)
		}
		if next := a.Writes(field); next != logic.None {
			return s.Store.Substitute(next, field.Parameters, arguments)
		}
		return s.Read(field, arguments...)
	})
}

// Restore returns a flat term in the symbols of the original system.
func (s *System) Restore(term logic.Term) logic.Term {
	return s.rewrite(term, map[logic.Term]logic.Term{}, func(field *Field, arguments []logic.Term) logic.Term {
		return s.Store.Substitute(field.Source, field.Parameters, arguments)
	})
}

// rewrite replaces each read of a field, from the inside out.
func (s *System) rewrite(term logic.Term, done map[logic.Term]logic.Term, read func(*Field, []logic.Term) logic.Term) logic.Term {
	if known := done[term]; known != logic.None {
		return known
	}
	arguments := slices.Clone(s.Store.Args(term))
	for index, argument := range arguments {
		arguments[index] = s.rewrite(argument, done, read)
	}
	result := term
	if field := s.FieldOf(term); field != nil {
		result = read(field, arguments)
	} else if len(arguments) > 0 {
		result = s.Store.Rebuild(term, arguments)
	}
	done[term] = result
	return result
}

// Terms returns the terms that define the system's behaviour and properties.
func (s *System) Terms() []logic.Term {
	terms := slices.Concat(s.Properties, s.Axioms)
	for _, a := range slices.Concat(s.Failures, s.Actions, []*Action{s.Initial}) {
		terms = append(append(terms, a.Guard...), a.Next...)
	}
	return slices.DeleteFunc(terms, func(term logic.Term) bool { return term == logic.None })
}

// Auxiliary returns a new rigid symbol of a sort, applied to some bound variables.
func (s *System) Auxiliary(name string, sort logic.Sort, parameters ...logic.Term) *Field {
	field := s.newField(name, Rigid, parameters, s.Store.NewVar(name, sort))
	field.Idle = true
	return field
}

// Like returns a new bound variable of the same class as a term.
func (s *System) Like(name string, term logic.Term) logic.Term {
	variable := s.Store.NewBound(name, s.Store.Sort(term))
	s.Classes.Join(variable, term)
	return variable
}
