package flushing

import (
	"cmp"
	"context"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/check/engine"
	"assay/engines/check/termlevel"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/auto"
	"assay/engines/system"
)

// searchWork is what a solver may spend on a formula that no proof depends on, unless there is a time limit.
const searchWork = 10 * budget.Second

// An answer is what came of a query.
type answer struct {
	check    *check.Check
	evidence check.Evidence
	method   engine.Method
	laws     int
	// model is set if the query fails. It is one of the query in bits, which is then set too.
	model *logic.Model
	query query
	// partial says that the model could be tried at only some values of a quantifier.
	partial bool
}

// prove decides a query on which a verdict of proved may rest.
func (in *inquiry) prove(ctx context.Context, name string, p pose) (*answer, error) {
	return in.decide(ctx, name, p, limited(ctx, in.options, check.DefaultWork), true)
}

// search decides a query whose failure is what matters.
func (in *inquiry) search(ctx context.Context, name string, p pose) (*answer, error) {
	return in.decide(ctx, name, p, limited(ctx, check.Options{Solver: in.options.Solver, Work: in.options.Work}, searchWork), false)
}

// limited returns options whose solvers give up at some point.
func limited(ctx context.Context, options check.Options, usual budget.Work) check.Options {
	if options.Solver == nil {
		options.Solver = auto.New
	}
	if _, timed := ctx.Deadline(); !timed || options.Work > 0 {
		options.Solver = solver.Limited(options.Solver, cmp.Or(options.Work, usual))
	}
	return options
}

// decide tries a query on the term-level model, if there is one, and then in bits.
func (in *inquiry) decide(ctx context.Context, name string, p pose, options check.Options, proving bool) (found *answer, err error) {
	verdict.Report(ctx, verdict.Progress{Task: "checking that " + in.Pipeline.Name + " " + name})
	exact := p(in.viewBy(func(term logic.Term) logic.Term { return term }))
	if in.words != nil {
		found, err = in.decideOnWords(ctx, name, p(in.viewBy(in.words.Term)), options, proving)
	}
	if found == nil && err == nil {
		found, err = in.verify(ctx, name, exact.hypotheses, exact.holds, options)
	}
	if err != nil {
		return nil, err
	}
	found.query, found.check.Step, found.check.Case = exact, exact.step, check.BoundedCase
	if exact.shown.from == system.Arbitrary {
		found.check.Case = check.StepCase
	}
	if found.model != nil && exact.survives(in.store, found.model) {
		return nil, verdict.Bugf("the counterexample to %s is none in bits", name)
	}
	return found, nil
}

// survives reports whether a model is seen to be no counterexample to a query.
func (q query) survives(store *logic.Store, model *logic.Model) bool {
	value, _ := store.NewEvaluator(model).Eval(store.Implies(store.And(q.hypotheses...), q.holds)) // undecided is not true
	return value == logic.BoolValue(true)
}

// decideOnWords decides a term-level query, and has package check confirm a proof. It returns nil if the query needs its bits.
func (in *inquiry) decideOnWords(ctx context.Context, name string, q query, options check.Options, proving bool) (*answer, error) {
	failure := append(slices.Clip(q.hypotheses), in.store.Not(q.holds))
	if proving { // the laws of earlier queries are often enough, and the hard question is then asked only once
		found, err := in.verifyOnWords(ctx, name, q, in.refiner.Known(failure), options)
		if err != nil || found.model == nil {
			return found, err
		}
	}
	refined, err := in.refiner.Decide(ctx, options.Solver, failure)
	found := &answer{check: &check.Check{Subject: name, Method: refined.Backend, Reason: refined.Reason}, method: engine.TermLevel}
	switch {
	case err != nil || refined.NeedsBits:
		return nil, err
	case refined.Status == solver.Sat:
		found.check.Verdict, found.model = verdict.Refuted, refined.Model
	case refined.Status == solver.Unsat && !proving:
		found.check.Verdict = verdict.Bounded
	case refined.Status == solver.Unsat:
		found, err = in.verifyOnWords(ctx, name, q, refined.Knowledge, options)
		if err == nil && found.model != nil {
			err = verdict.Bugf("the term-level proof of %s is wrong", name)
		}
	}
	return found, err
}

// verifyOnWords is verify for a term-level query with some lemmas. A proof stands once the laws behind those are proved in bits.
func (in *inquiry) verifyOnWords(
	ctx context.Context, name string, q query, known termlevel.Knowledge, options check.Options,
) (*answer, error) {
	found, err := in.verify(ctx, name, slices.Concat(q.hypotheses, known.Lemmas), q.holds, options)
	if err != nil {
		return nil, err
	}
	found.method = engine.TermLevel
	if len(known.Laws) > 0 && found.check.Verdict == verdict.Proved {
		err = in.confirmLaws(ctx, found, known.Laws, options)
	}
	return found, err
}

func (in *inquiry) confirmLaws(ctx context.Context, found *answer, laws []logic.Term, options check.Options) error {
	claims := &system.System{Store: in.store, Name: in.Pipeline.Name}
	for _, law := range laws {
		claims.Next.Assertions = append(claims.Next.Assertions,
			system.Assertion{Name: found.check.Subject + "-lemmas", Path: logic.True, Condition: law})
	}
	confirmed, err := check.Verify(ctx, claims, options)
	if err != nil {
		return err
	}
	found.laws = len(laws)
	switch outcome := confirmed.Properties[0]; {
	case outcome.Verdict.Fails():
		return verdict.Bugf("a lemma behind the proof of %s is false of the operators", found.check.Subject)
	case outcome.Verdict != verdict.Proved:
		found.evidence, found.check.Verdict = "", verdict.Unknown
		found.check.Reason = "a lemma about the operators could not be confirmed: " + outcome.Summary
	default:
		found.evidence = found.evidence.Weaker(outcome.Evidence)
	}
	return nil
}

// verify asks package check whether some hypotheses imply a condition.
func (in *inquiry) verify(
	ctx context.Context, name string, hypotheses []logic.Term, holds logic.Term, options check.Options,
) (*answer, error) {
	s := &system.System{Store: in.store, Name: in.Pipeline.Name}
	for _, hypothesis := range hypotheses {
		s.Axioms = append(s.Axioms, system.Assumption{Name: "an assumption", Condition: hypothesis})
	}
	s.Next.Assertions = []system.Assertion{{Name: name, Path: logic.True, Condition: holds}}
	result, err := check.Verify(ctx, s, options)
	if err != nil {
		return nil, err
	}
	found := &answer{check: result.Checks[0], evidence: result.Properties[0].Evidence, method: engine.Induction}
	switch {
	case found.check.Verdict.Fails():
		found.model, found.partial = found.check.Stimulus.Start, found.check.Trace.Partial
	case found.check.Verdict == verdict.Vacuous:
		found.check.Reason = "the assumptions allow no state that it is about"
	default:
		found.check.Trace, found.check.Stimulus = nil, nil // a candidate would be no run of the pipeline
	}
	return found, nil
}
