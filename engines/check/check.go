// Package check is the model checker: it takes a transition system from any front end, and gives verdicts.
// It is the only code that says proved of a system.
//
// [Prove] and [Bound] settle properties by any means. They let the engines below take
// turns (schedule.go), and trust none of them. An engine's run is replayed on the system's
// own terms (replay.go). Its certificate is restated as obligations on that same system, and
// those are refuted with a checked proof or by two solvers (certify.go).
//
// [BMC], [Induction] and [Verify] are the methods that a user states by name. They decide each
// obligation on its own (decide.go), and list all of them as the result's checks.
//
//	engine      the contract between this package and the engines
//	simulation  random runs
//	bmc         bounded model checking
//	instance    bounded model checking of small, finite instances of an unbounded system
//	induction   k-induction over all properties together
//	ic3         property directed reachability, on bits
//	reduced     IC3 after merging equal signals, or without large memories
//	infer       invariants over predicates, for unbounded systems
//	termlevel   those engines on a model whose wide words are uninterpreted
//	unroll      runs of growing length in a SAT or an SMT solver, for bmc and induction
//	prover      quantifiers, by instantiation
//
// Running out of time or work gives the verdict unknown. An error means a bad argument, a missing
// solver, a *verdict.Bug or an interrupt. With an interrupt, Prove and Bound also return what is known so far.
package check

import (
	"assay/engines/base/budget"
	"assay/engines/solver"
	"assay/engines/solver/auto"
	"assay/engines/system/predicate"
)

// DefaultWork is what each engine may spend when neither the options nor a timeout say otherwise.
const DefaultWork = 60 * budget.Second

// Options say how a system is checked. The zero value is the default.
type Options struct {
	// Solver decides formulas over words. Nil chooses between the embedded solver and Z3.
	Solver solver.Factory
	// Work ends Prove and Bound once each engine has had its share of so much. Zero means
	// DefaultWork for Prove without a deadline, and otherwise no end.
	Work budget.Work
	// FirstFailure stops at the first property that fails, and leaves what is open unknown.
	FirstFailure bool
	// AfterFailure, if it is above zero, ends the search once a failure is so much work ago, and as much again as it
	// took to find. What is open is then unknown. A cover that is hit counts as a failure.
	AfterFailure budget.Work
	// InductiveAt, if it is above zero, is a k for which the properties are believed to be k-inductive together.
	// Prove then tries that first.
	InductiveAt int
	// Predicates guide the search for an invariant. With none, it mines its own.
	Predicates predicate.Set
	// Notation, unless it is nil, writes invariants as source text. It also makes
	// Prove prefer invariants that people can read to clauses over bits.
	Notation *predicate.Notation
	// Certificates names a folder to which each proof's obligations are written, for other tools to check.
	Certificates string

	// onlyObligations spares decide the questions of vacuity, which the caller asks in its own way.
	onlyObligations bool
}

func (o Options) factory() solver.Factory {
	if o.Solver == nil {
		return auto.New
	}
	return o.Solver
}
