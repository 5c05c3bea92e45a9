// Package induction is k-induction (Sheeran, Singh and Stålmarck, FMCAD 2000) over all goals together.
//
// For each k it finds the largest set of goals that hold at step k of every run, from any state, in which they
// all held before. It starts with every open goal, and drops those that a run violates until no run violates
// any (Flanagan and Leino's Houdini, FME 2001). The base case is left to package bmc: a set becomes
// a certificate once its goals are known to hold in the first k steps.
package induction

import (
	"context"
	"slices"

	"assay/engines/aig"
	"assay/engines/base/budget"
	"assay/engines/check/engine"
	"assay/engines/check/unroll"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/system"
)

// firstPatience is the work after which a query is taken to be slow. It doubles each time that one is.
const firstPatience = 200 * budget.Millisecond

type search struct {
	problem  *engine.Problem
	turn     *engine.Turn
	solver   unroll.Solver
	k        int
	patience budget.Work
	// These say why goals were dropped in the present pass.
	violated, slow bool
}

// Between returns the engine that tries values of k from first to last. Goals that are
// inductive for one k are so for each greater one, so it leaves out more values as k grows.
func Between(first, last int) engine.Engine {
	return func(ctx context.Context, problem *engine.Problem, turn *engine.Turn) error {
		s := &search{problem: problem, turn: turn, solver: unroll.New(problem, system.Arbitrary), k: first, patience: firstPatience}
		defer s.solver.Close()
		for len(turn.Open()) > 0 {
			again, err := s.pass(ctx)
			switch {
			case err != nil:
				return err
			case again:
			case s.k < last:
				s.k = min(s.k+1+s.k/3, last)
			case !s.slow:
				return nil
			}
		}
		return nil
	}
}

// pass looks for an inductive set at the present k. It reports whether another pass at this k is the best next step.
func (s *search) pass(ctx context.Context) (again bool, err error) {
	s.violated, s.slow = false, false
	goals, err := s.largestSet(ctx)
	if err != nil {
		return false, err
	}
	if s.slow {
		s.patience *= 2
	}
	if len(goals) == 0 {
		return s.slow && !s.violated, nil
	}
	s.turn.Report(engine.Finding{Goals: goals, Method: engine.Induction, Awaited: s.k})
	for slices.ContainsFunc(goals, func(goal int) bool { return s.turn.Depth(goal) < s.k }) {
		if len(s.turn.StillOpen(goals)) < len(goals) {
			return true, nil
		}
		if err := s.turn.Wait(); err != nil {
			return false, err
		}
	}
	var relied []logic.Term
	if circuit := s.problem.Circuit; circuit != nil {
		relied = append(relied, circuit.Invariant(aig.Invariant{Graph: circuit.Graph}))
	}
	s.turn.Report(engine.Finding{Goals: goals, Method: engine.Induction, Certificate: s.problem.Inductive(s.k, goals, relied...)})
	return false, s.awaitLemma(goals[0])
}

// awaitLemma waits until a goal that was reported counts as proved, since the goals that are left may be inductive only
// together with it. A proof that has not been confirmed after a few turns never will be.
func (s *search) awaitLemma(goal int) error {
	const mostTurns = 3
	for turns := 0; turns < mostTurns && len(s.turn.Open()) > 0 && !slices.Contains(s.turn.Proved(), goal); turns++ {
		if err := s.turn.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) largestSet(ctx context.Context) ([]int, error) {
	goals := s.turn.Open()
	for len(goals) > 0 {
		answer, err := s.ask(ctx, goals, goals, s.patience)
		var dropped []int
		switch {
		case err != nil || answer.Status == solver.Unsat:
			return goals, err
		case answer.Status == solver.Sat:
			dropped, s.violated = answer.Violated, true
		case len(s.turn.StillOpen(goals)) < len(goals):
		case len(goals) == 1:
			dropped, s.slow = goals, s.slow || answer.Exhausted
		default:
			dropped, err = s.notKept(ctx, goals)
			if err != nil || len(dropped) == 0 {
				return goals, err
			}
		}
		goals = slices.DeleteFunc(s.turn.StillOpen(goals), func(goal int) bool { return slices.Contains(dropped, goal) })
	}
	return nil, nil
}

// notKept asks about each goal alone, and returns those that were not shown to follow from them all.
func (s *search) notKept(ctx context.Context, goals []int) (dropped []int, err error) {
	for _, goal := range goals {
		answer, err := s.ask(ctx, []int{goal}, goals, s.patience/2)
		if err != nil {
			return nil, err
		}
		if answer.Status != solver.Unsat {
			dropped = append(dropped, goal)
		}
		s.violated = s.violated || answer.Status == solver.Sat
		s.slow = s.slow || answer.Exhausted
	}
	return dropped, nil
}

func (s *search) ask(ctx context.Context, goals, assumed []int, patience budget.Work) (unroll.Answer, error) {
	return unroll.Patiently(ctx, s.solver, unroll.Query{Step: s.k, Goals: goals, Assumed: assumed}, s.turn, patience)
}
