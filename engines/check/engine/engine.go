// Package engine is the contract between package check and the engines that it lets take turns.
//
// An [Engine] is a plain sequential function. It counts its work on a [Turn], which pauses it when
// its share is used up and resumes it later. It never gives a verdict: it reports a run, a
// certificate or a depth, and package check replays or checks that before it believes it.
package engine

import (
	"context"

	"assay/engines/base/verdict"
	"assay/engines/certificate"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/system"
)

// An Engine works on a problem until no goal is open, it can do no more, or Turn.Spend returns an error.
// It may return a *Limit to tell users why it gave up.
type Engine func(ctx context.Context, problem *Problem, turn *Turn) error

// MemoryOf returns the bytes that one engine's solvers may hold. Many work side by side.
func MemoryOf(ctx context.Context) int64 { return verdict.LimitsOf(ctx).Memory / 10 }

// A Method names what decided a property.
type Method string

// The methods.
const (
	Simulation      Method = "simulation"
	BMC             Method = "bmc"
	SmallInstance   Method = "small instance"
	Induction       Method = "induction"
	IC3             Method = "ic3"
	TermLevel       Method = "term-level model"
	GivenPredicates Method = "given predicates"
	MinedPredicates Method = "mined predicates"
	Abstraction     Method = "predicate abstraction"
)

// NoBound is the Last of a problem about all time.
const NoBound = -1

// A Problem is a system with the conditions to prove of it. Engines share it, and must not change it.
type Problem struct {
	// System has no assertions, and one safety property for each goal, in order, whose condition is Goal.Holds.
	System *system.System
	Goals  []Goal
	// Last is the last step at which a violation counts, or NoBound.
	Last   int
	Solver solver.Factory
	// Circuit is the system as bits, with a bad literal for each goal. It is nil if the system is not finite, or too large.
	Circuit *Circuit
	// Violates reports whether a run, beyond doubt, meets the assumptions and violates a goal at its last
	// step. It lets an engine tell a real run from a model of some instances of the quantifiers.
	Violates func(goal int, run *system.Stimulus) bool
}

// A Goal is a condition on the state and inputs that should hold at every step.
type Goal struct {
	Holds logic.Term
	// Violation is its negation, with rigid variables as witnesses for its outer quantifiers.
	Violation logic.Term
	// Assertion, unless it is nil, is the assertion of the transition for which the goal stands.
	Assertion *system.Assertion
}

// A Finding is what an engine claims of some goals. It has a run, a certificate or else a depth.
type Finding struct {
	Goals  []int
	Method Method
	// Run violates each of the goals at its last step.
	Run *system.Stimulus
	// Certificate makes the goals inductive, given those that the turn says are proved.
	// A goal that stands for an assertion is not assumed unless it is among the invariants.
	Certificate *certificate.Certificate
	// Texts, if there are any, spell the certificate's invariants as source.
	Texts []string
	// Depth counts the steps, from step 0, in which no run violates the goals.
	Depth int
	// Awaited, if it is not 0, is a depth that would complete a proof of the goals by induction.
	Awaited int
}

// A Limit says why an engine gave up, as a phrase for users.
type Limit struct {
	Reason string
	// Final says that the engine has reason to believe the goals, so that a further search for runs is pointless.
	Final bool
}

func (l *Limit) Error() string { return l.Reason }

// Inductive returns the certificate that some goals, each of which it assumes, are k-inductive with further invariants.
func (p *Problem) Inductive(k int, goals []int, invariants ...logic.Term) *certificate.Certificate {
	proof := &certificate.Certificate{Depth: k}
	for _, goal := range goals {
		if p.Goals[goal].Assertion != nil {
			invariants = append(invariants, p.Goals[goal].Holds)
		}
	}
	for _, invariant := range invariants {
		if invariant != logic.True {
			proof.Invariants = append(proof.Invariants, system.Property{Condition: invariant})
		}
	}
	return proof
}
