package flushing

import (
	"slices"

	"assay/engines/logic"
	"assay/engines/system"
)

// A view is a diagram in bits, or its term-level model. The machines are abstracted first and run afterwards,
// so that each operator of the source is one function in every cycle, whatever the simplifier would make of it there.
type view struct {
	*diagram
	lift     func(logic.Term) logic.Term // from the diagram's terms to the view's
	pipeline *system.System
	ofState  []system.Assumption // the pipeline's constraints that read no input
}

func (d *diagram) viewBy(lift func(logic.Term) logic.Term) *view {
	pipeline := d.Pipeline.Rewritten(lift)
	readsInput := func(a system.Assumption) bool { return firstInput(pipeline, a.Condition) != logic.None }
	return &view{d, lift, pipeline, slices.DeleteFunc(slices.Clone(pipeline.Constraints), readsInput)}
}

// bind returns the substitution that reads a system's terms in a state, with some inputs.
func bind(s *system.System, state, inputs []logic.Term) *logic.Substitution {
	now := s.Store.NewSubstitution()
	for index, value := range state {
		now.Bind(s.State[index].Symbol, value)
	}
	for index, value := range inputs {
		now.Bind(s.Inputs[index].Symbol, value)
	}
	return now
}

func nextState(s *system.System, now *logic.Substitution) []logic.Term {
	return each(s.State, func(v system.Variable) logic.Term { return now.Apply(v.Next) })
}

// A run is the pipeline after some cycles of symbolic simulation. Its methods return new runs.
type run struct {
	*view
	from   system.Start
	state  []logic.Term
	inputs [][]logic.Term // of each cycle so far
	// lawful says that the run keeps to the assumptions, and real that no loop in it goes on from a state that may be unreachable.
	lawful, real logic.Term
}

func (v *view) anywhere() run {
	state := each(v.pipeline.State, func(variable system.Variable) logic.Term { return variable.Symbol })
	return run{view: v, from: system.Arbitrary, state: state, lawful: logic.True, real: logic.True}
}

// started returns the run that has just left the reset.
func (v *view) started() run {
	state := each(v.pipeline.State, func(variable system.Variable) logic.Term { return variable.Init })
	r := run{view: v, from: system.Initial, state: state, lawful: logic.True, real: logic.True}
	r = r.assuming(v.store.NewSubstitution(), v.pipeline.Init.Assumptions)
	for range v.Pipeline.ResetCycles {
		r = r.advance(resetting)
	}
	return r
}

func (r run) assuming(now *logic.Substitution, assumptions []system.Assumption) run {
	for _, assumption := range assumptions {
		r.lawful = r.store.And(r.lawful, now.Apply(assumption.Condition))
		if assumption.Havoc != logic.None {
			r.real = r.store.And(r.real, r.store.Not(now.Apply(assumption.Havoc)))
		}
	}
	return r
}

// driven returns the inputs of a cycle. Cycles with the same drive and number have the same.
func (v *view) driven(by drive, number int) []logic.Term {
	return each(v.inputs(v.Pipeline.System, v.held[by], string(by), number), v.lift)
}

// now returns the substitution that reads the pipeline's terms in the cycle that comes next.
func (r run) now(by drive) *logic.Substitution {
	return bind(r.pipeline, r.state, r.driven(by, len(r.inputs)))
}

func (r run) advance(by drive) run { return r.advanceWith(r.driven(by, len(r.inputs))) }

func (r run) advanceWith(inputs []logic.Term) run {
	now := bind(r.pipeline, r.state, inputs)
	r = r.assuming(now, slices.Concat(r.pipeline.Constraints, r.pipeline.Next.Assumptions))
	r.state, r.inputs = nextState(r.pipeline, now), append(slices.Clip(r.inputs), inputs)
	// A cycle that ends in a state which the constraints rule out is part of no run.
	return r.assuming(bind(r.pipeline, r.state, nil), r.ofState)
}

// flushed returns the run after some cycles of flushing. The inputs that are not held have any values, but the
// same ones whenever flushing begins. That makes the outcome a function of the state, as the induction needs.
func (r run) flushed(depth int) run {
	for cycle := range depth {
		r = r.advanceWith(r.driven(flushing, cycle))
	}
	return r
}

// shared returns the value of each part.
func (r run) shared() []logic.Term {
	now := r.now(running)
	return each(r.parts, func(p part) logic.Term { return now.Apply(r.lift(p.Pipeline)) })
}

// specified returns the substitution that reads the specification's terms in a shared state, with the pipeline's inputs if there are any.
func (v *view) specified(shared, inputs []logic.Term) *logic.Substitution {
	now := bind(v.pipeline, nil, inputs)
	for index, p := range v.parts {
		now.Bind(v.lift(p.symbol), shared[index])
	}
	return now
}

// stepped returns a shared state after a step of the specification.
func (v *view) stepped(shared, inputs []logic.Term) []logic.Term {
	now := v.specified(shared, inputs)
	return each(v.parts, func(p part) logic.Term { return now.Apply(v.lift(p.next)) })
}

// equal compares two shared states, and their memories at the places of one comparison. A formula in which it
// stands unnegated is valid just if it would be with the whole memories, since those places are any.
func (v *view) equal(a, b []logic.Term, comparison int) logic.Term {
	var equations []logic.Term
	for index, p := range v.parts {
		left, right := a[index], b[index]
		for _, place := range v.places(p.symbol, comparison) {
			left, right = v.store.Select(left, each(place, v.lift)...), v.store.Select(right, each(place, v.lift)...)
		}
		equations = append(equations, v.store.Eq(left, right))
	}
	return v.store.And(equations...)
}
