package firstorder

import (
	"context"
	"errors"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/search"
	quantified "assay/engines/check/prover"
	"assay/engines/logic"
	"assay/engines/logic/instantiate"
	"assay/engines/solver"
)

// errUnconfirmed says that lemmas that are inductive in the checked instances were not shown to be so at any size.
var errUnconfirmed = errors.New("the lemmas were not confirmed")

// confirm proves the lemmas in use without bounds, and returns the candidates among them.
func (s *Search) confirm(ctx context.Context) ([]search.Clause, error) {
	store, lemmas := s.Store, s.used()
	formulas := map[*lemma]logic.Term{s.goal: store.And(s.Properties...)}
	var clauses []search.Clause
	for _, l := range lemmas[1:] {
		clause := s.clause(l.never)
		clauses, formulas[l] = append(clauses, clause), store.Forall(clause.Variables, store.Not(store.And(clause.Never...)))
	}
	for _, l := range lemmas {
		for step, a := range slices.Concat([]*flat.Action{s.Initial}, s.Actions, s.Failures) {
			violation := store.Not(s.After(a, formulas[l]))
			if step > len(s.Actions) {
				violation = logic.True
			}
			if step > len(s.Actions) && !l.isGoal || step > 0 && violation == store.Not(formulas[l]) && violation != logic.True {
				continue
			}
			// The few lemmas that sufficed in the instances are the likeliest to give a quick proof.
			err := errUnconfirmed
			for _, assumed := range [...][]*lemma{append([]*lemma{l, s.goal}, l.proofs[step].needs...), lemmas} {
				hypotheses := slices.Concat(s.Axioms, a.Guard, a.Constraints)
				for index := 0; index < len(assumed) && step > 0; index++ {
					hypotheses = append(hypotheses, formulas[assumed[index]])
				}
				if errors.Is(err, errUnconfirmed) {
					err = s.refute(ctx, hypotheses, violation)
				}
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return clauses, nil
}

// refute returns errUnconfirmed unless it shows that a violation cannot hold together with some hypotheses.
func (s *Search) refute(ctx context.Context, hypotheses []logic.Term, violation logic.Term) error {
	// A proof is mostly quick, and a larger instance is the cheaper way to learn that there is none.
	limit := 250 * budget.Millisecond << (2 * (s.largest - firstLargest))
	p := quantified.New(s.Store, s.factory)
	defer p.Close()
	for _, hypothesis := range hypotheses {
		p.Assume(hypothesis)
	}
	violation, _ = instantiate.Skolemize(s.Store, violation)
	s.Queries++
	answer, err := p.Ask(ctx, quantified.Question{Formula: violation, Work: limit})
	if err == nil {
		err = s.count(answer.Work)
	}
	if err == nil && answer.Status != solver.Unsat {
		return errUnconfirmed
	}
	return err
}
