// Package instance looks for violations in small, finite instances of an unbounded system, with the SAT solver.
//
// Most bugs need few values (Jackson, "Software Abstractions", 2006), and on bits a search goes far deeper than it does
// on terms. In an instance, each uninterpreted sort has a few members, and the integers are confined to a window. A run that
// would leave the window is ruled out, so that nothing wraps around (finite.go). One step of the search is a round of all
// the system's actions (serial.go). A run that it finds is put back into the system's own values (lift.go), and shortened.
//
// An instance has only some of the system's runs, so it yields neither proofs nor depths. It may also have runs that the
// system lacks, because a quantifier over the integers sees only the window. So each run is replayed before it is reported.
package instance

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"assay/engines/aig/blast"
	"assay/engines/base/budget"
	"assay/engines/check/engine"
	"assay/engines/check/unroll"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/system"
	"assay/engines/system/transform"
)

const (
	// stint is how long one instance is searched before the next is chosen.
	stint = 50 * budget.Millisecond
	// firstPatience is the work after which a search turns to more rounds. It doubles each time.
	// More rounds have all the runs of fewer, and a run is often found there sooner than its absence is shown here.
	firstPatience = budget.Second
	// These end the search of an instance: the rounds, and the nodes of all their circuits.
	mostRounds, mostNodes = 100, 300_000
	// The costs of making an instance, and of replaying one step.
	workPerTerm     = 10 * budget.Microsecond
	workPerNode     = 4 * budget.Microsecond
	workPerReplayed = budget.Microsecond / 4
)

// A shape is an instance, with how it is searched.
type shape struct {
	size
	repeats int         // of each action in a round
	cost    budget.Work // an instance of twice the cost gets half the work
}

// shapes lists the instances. A window starts at a multiple of its length from the least value, which saves an adder at each read.
func shapes() []shape {
	narrow := func(members int) size { return size{members, span{0, 3}, span{-4, 3}} }
	return []shape{
		{narrow(2), 1, 1},
		{narrow(2), 3, 2},
		{narrow(3), 1, 4},
		{size{4, span{-1, 6}, span{-1, 6}}, 1, 8},
		{size{6, span{-4, 11}, span{-4, 11}}, 1, 16},
	}
}

// A search is bounded model checking of one instance.
type search struct {
	shape
	problem *engine.Problem
	turn    *engine.Turn
	spent   budget.Work

	// These are set at its first turn.
	finite           *finite
	serial           serial
	solver           unroll.Solver
	goals            []int // those with no run yet, real or not
	rounds, deepest  int
	waited, patience budget.Work
}

// Search is the engine, for a problem with no bound.
func Search(ctx context.Context, problem *engine.Problem, turn *engine.Turn) error {
	var searches []*search
	for _, shape := range shapes() {
		searches = append(searches, &search{shape: shape, problem: problem, turn: turn, spent: stint, patience: firstPatience})
	}
	for len(searches) > 0 && len(turn.Open()) > 0 {
		s := slices.MinFunc(searches, func(a, b *search) int { return cmp.Compare(a.spent*a.cost, b.spent*b.cost) })
		advance := s.deepen
		if s.finite == nil {
			advance = s.begin
		}
		before := s.spent
		if err := advance(ctx); err != nil {
			return err
		}
		if err := turn.Spend(s.spent - before); err != nil {
			return err
		}
		if len(s.goals) == 0 || s.rounds > s.deepest {
			searches = slices.DeleteFunc(searches, func(other *search) bool { return other == s })
		}
	}
	return nil
}

// begin makes the instance's circuit. It leaves the search without goals if there is none.
func (s *search) begin(ctx context.Context) error {
	cone := transform.Cone(s.problem.System)
	violations := make([]logic.Term, len(s.problem.Goals))
	for index, goal := range s.problem.Goals {
		violations[index] = goal.Violation
	}
	s.finite = newFinite(cone, s.size)
	small := s.finite.system(cone, violations)
	s.spent += budget.Work(len(s.finite.images)) * workPerTerm
	if small == nil {
		return nil
	}
	s.serial = newSerial(small, s.repeats)
	circuit, err := engine.NewCircuit(ctx, s.serial.System)
	if errors.Is(err, blast.ErrTooLarge) || errors.Is(err, blast.ErrNotFinite) {
		return nil
	}
	if err != nil {
		return err
	}
	problem := &engine.Problem{System: s.serial.System, Circuit: circuit, Last: engine.NoBound}
	s.solver, s.goals = unroll.New(problem, system.Initial), s.turn.Open()
	s.deepest = min(mostRounds, mostNodes/circuit.Graph.Len())
	s.spent += budget.Work(circuit.Graph.Len()) * workPerNode
	return nil
}

// deepen works on the present number of rounds.
func (s *search) deepen(ctx context.Context) error {
	s.goals = s.turn.StillOpen(s.goals)
	if len(s.goals) == 0 {
		return nil
	}
	answer, err := s.solver.Ask(ctx, unroll.Query{Step: s.rounds, Goals: s.goals}, stint)
	if _, outOfMemory := errors.AsType[*engine.Limit](err); outOfMemory {
		s.goals = nil
	} else if err != nil {
		return err
	}
	s.spent, s.waited = s.spent+answer.Work, s.waited+answer.Work
	switch {
	case answer.Status == solver.Sat:
		s.report(ctx, answer)
	case answer.Status == solver.Unsat:
		s.rounds, s.waited = s.rounds+1+s.rounds/3, 0
	case s.waited >= s.patience:
		s.rounds, s.waited, s.patience = s.rounds+1+s.rounds/3, 0, 2*s.patience
	}
	return nil
}

// report passes on a run for the goals that it violates in the system too. The instance is of no more use for the others.
func (s *search) report(ctx context.Context, answer unroll.Answer) {
	run := s.finite.lift(s.problem.System, s.serial.steps(answer.Run()))
	s.goals = slices.DeleteFunc(s.goals, func(goal int) bool { return slices.Contains(answer.Violated, goal) })
	for _, goal := range answer.Violated {
		if s.violates(goal, run) {
			s.turn.Report(engine.Finding{Goals: []int{goal}, Method: engine.SmallInstance, Run: s.shortened(ctx, goal, run)})
		}
	}
}

func (s *search) violates(goal int, run *system.Stimulus) bool {
	s.spent += budget.Work(len(run.Inputs)*len(s.finite.images)) * workPerReplayed
	return s.problem.Violates(goal, run)
}

// shortened returns a violating run from which no single step can be left out.
func (s *search) shortened(ctx context.Context, goal int, run *system.Stimulus) *system.Stimulus {
	for length := 0; length != len(run.Inputs); {
		length = len(run.Inputs)
		for step := run.Last() - 1; step >= 0 && ctx.Err() == nil; step-- {
			shorter := &system.Stimulus{Start: run.Start, Inputs: slices.Concat(run.Inputs[:step], run.Inputs[step+1:])}
			if s.violates(goal, shorter) {
				run = shorter
			}
		}
	}
	return run
}
