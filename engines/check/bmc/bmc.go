// Package bmc is bounded model checking (Biere, Cimatti, Clarke and Zhu, TACAS 1999): it asks for a
// violation at step 0, then at step 1, and so on. So the first run that it finds for a goal is a shortest one.
//
// All goals share one query at each step. When that query is slow, the goals that make it so
// move to a group of their own, with its own solver, so that they do not hold up the others.
package bmc

import (
	"cmp"
	"context"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/check/engine"
	"assay/engines/check/unroll"
	"assay/engines/solver"
	"assay/engines/system"
)

const (
	// firstPatience is the work after which a query is taken to be slow. It doubles whenever all of a group's goals are.
	firstPatience = 250 * budget.Millisecond
	maxGroups     = 4
)

// A group is some goals, all of which hold before one step.
type group struct {
	goals    []int
	step     int
	solver   unroll.Solver
	spent    budget.Work
	patience budget.Work
	singly   bool // its goals are slow at the last step, so each is asked about alone
}

type search struct {
	problem *engine.Problem
	turn    *engine.Turn
	groups  []*group
	gaveUp  error // why some goal was left
}

// Search is the engine.
func Search(ctx context.Context, problem *engine.Problem, turn *engine.Turn) error {
	s := &search{problem: problem, turn: turn}
	defer func() {
		for _, g := range s.groups {
			g.solver.Close()
		}
	}()
	s.add(group{goals: turn.Open(), patience: firstPatience})
	last := problem.Last
	if last == engine.NoBound {
		last = system.MaxSteps
	}
	for len(s.groups) > 0 {
		g := slices.MinFunc(s.groups, func(a, b *group) int { return cmp.Compare(a.spent, b.spent) })
		g.goals = turn.StillOpen(g.goals)
		if len(g.goals) == 0 || g.step > last {
			g.solver.Close()
			s.groups = slices.DeleteFunc(s.groups, func(other *group) bool { return other == g })
		} else if err := s.advance(ctx, g); err != nil {
			return err
		}
	}
	return s.gaveUp
}

func (s *search) add(g group) {
	g.solver = unroll.New(s.problem, system.Initial)
	s.groups = append(s.groups, &g)
}

// ask asks about some of a group's goals at its step, and reports a violation.
func (s *search) ask(ctx context.Context, g *group, goals []int, patience budget.Work) (unroll.Answer, error) {
	query := unroll.Query{Step: g.step, Goals: goals, Siblings: len(s.groups) - 1}
	answer, err := unroll.Patiently(ctx, g.solver, query, s.turn, patience)
	g.spent += answer.Work
	if err == nil && answer.Status == solver.Sat {
		s.turn.Report(engine.Finding{Goals: answer.Violated, Method: engine.BMC, Run: answer.Run()})
	}
	return answer, err
}

func (s *search) advance(ctx context.Context, g *group) error {
	if g.singly {
		return s.split(ctx, g)
	}
	answer, err := s.ask(ctx, g, g.goals, g.patience)
	switch {
	case err != nil || answer.Status == solver.Sat:
	case answer.Status == solver.Unsat:
		s.clear(g, g.goals)
	case answer.Exhausted && answer.Work < g.patience: // some goal was settled meanwhile
	case len(g.goals) > 1 && (len(s.groups) < maxGroups || !answer.Exhausted):
		return s.split(ctx, g)
	case answer.Exhausted:
		g.patience *= 2
	default:
		g.goals, s.gaveUp = nil, &engine.Limit{Reason: answer.Reason}
	}
	return err
}

// clear moves a group on to the next step, with the goals that hold at this one.
func (s *search) clear(g *group, goals []int) {
	g.goals, g.step = goals, g.step+1
	s.turn.Report(engine.Finding{Goals: goals, Method: engine.BMC, Depth: g.step})
}

// split asks about each goal of a group alone, and leaves behind those that are slow.
func (s *search) split(ctx context.Context, g *group) error {
	const mostShares = 16
	patience := g.patience / budget.Work(min(len(g.goals), mostShares))
	var cleared, slow []int
	for _, goal := range g.goals {
		answer, err := s.ask(ctx, g, []int{goal}, patience)
		switch {
		case err != nil:
			return err
		case answer.Status == solver.Unsat:
			cleared = append(cleared, goal)
		case answer.Exhausted:
			slow = append(slow, goal)
		case answer.Status == solver.Unknown:
			s.gaveUp = &engine.Limit{Reason: answer.Reason}
		}
	}
	// At the last step the slow goals hold up no others, so they keep the solver and what it has learnt.
	g.singly = g.step == s.problem.Last
	if g.singly && len(cleared) > 0 {
		s.turn.Report(engine.Finding{Goals: cleared, Method: engine.BMC, Depth: g.step + 1})
	}
	if g.singly || len(cleared) == 0 {
		g.goals, g.patience = slow, 2*g.patience
		return nil
	}
	if len(slow) > 0 {
		s.add(group{goals: slow, step: g.step, spent: g.spent, patience: 4 * g.patience})
	}
	s.clear(g, cleared)
	return nil
}
