// Package simulation looks for violations in seeded random runs. It finds in an instant what
// lies too deep for a solver, such as the overflow of a counter, and hits most covers and triggers.
package simulation

import (
	"context"

	"assay/engines/base/budget"
	"assay/engines/check/engine"
	"assay/engines/logic"
	"assay/engines/system"
)

const (
	// firstLength is the length of the first runs. Each later one is longer, up to the problem's bound.
	firstLength = 32
	// workPerTerm is the cost of evaluating one term.
	workPerTerm = budget.Microsecond / 8
)

// Search is the engine.
func Search(ctx context.Context, problem *engine.Problem, turn *engine.Turn) error {
	run := (&walker{problem: problem, turn: turn, size: sizeOf(problem.System)}).run
	if problem.Circuit != nil {
		run = newPatterns(problem.Circuit, turn).run
	}
	if problem.Circuit == nil && !CanWalk(problem.System) {
		return nil
	}
	longest := system.MaxSteps
	if problem.Last != engine.NoBound {
		longest = problem.Last
	}
	length := firstLength
	for seed := uint64(0); len(turn.Open()) > 0; seed++ {
		if err := run(ctx, seed, min(length, longest)); err != nil {
			return err
		}
		length = min(length+length/2, longest)
	}
	return nil
}

// CanWalk reports whether random runs of a system are cheap: it has no quantifier
// over a sort so large that the evaluator would spend long on it, and yet try all its values.
func CanWalk(s *system.System) bool {
	const mostValues, mostTried = 256, 1 << 16
	for term := range s.Store.Walk(s.Terms()...) {
		if op := s.Store.Op(term); op != logic.OpForall && op != logic.OpExists {
			continue
		}
		variables, _ := s.Store.Binder(term)
		for _, variable := range variables {
			if size := s.Store.Info(s.Store.Sort(variable)).Size; size > mostValues && size <= mostTried {
				return false
			}
		}
	}
	return true
}

// sizeOf estimates the terms that one step evaluates, with the body of a quantifier once for each of its instances.
func sizeOf(s *system.System) int {
	const valuesOfInteger, valuesOfOther, mostInstances = 16, 4, 4096
	store := s.Store
	size := store.Size(s.Terms()...)
	for term := range store.Walk(s.Terms()...) {
		if op := store.Op(term); op != logic.OpForall && op != logic.OpExists {
			continue
		}
		_, body := store.Binder(term)
		instances := 1
		for _, variable := range store.Loose(body) {
			values := valuesOfOther
			if store.Sort(variable) == logic.Int {
				values = valuesOfInteger
			}
			instances = min(instances*values, mostInstances)
		}
		size += instances * store.Size(body)
	}
	return size
}

// A walker runs a system on the evaluator.
type walker struct {
	problem *engine.Problem
	turn    *engine.Turn
	size    int // of the system: see sizeOf
}

func (w *walker) run(ctx context.Context, seed uint64, last int) error {
	walk := w.problem.System.Walk(seed)
	counted := 0
	spend := func() error {
		draws := walk.Draws - counted
		counted = walk.Draws
		if err := w.turn.Spend(budget.Work(1+draws*w.size) * workPerTerm); err != nil {
			return err
		}
		return ctx.Err()
	}
	for alive := walk.Start(ctx); alive && !walk.Unsure; alive = walk.Step() < last && walk.Advance() {
		var violated []int
		for _, goal := range w.turn.Open() {
			if walk.Value(w.problem.Goals[goal].Holds) == logic.BoolValue(false) {
				violated = append(violated, goal)
			}
		}
		if len(violated) > 0 {
			w.turn.Report(engine.Finding{Goals: violated, Method: engine.Simulation, Run: walk.Stimulus()})
			break
		}
		if err := spend(); err != nil {
			return err
		}
	}
	if walk.Unsure {
		return &engine.Limit{Reason: "the assumptions cannot be evaluated in a random run"}
	}
	return spend()
}
