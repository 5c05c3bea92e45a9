package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check/engine"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/system/predicate"
	"assay/engines/system/transform"
)

// A proof is what came of checking a certificate.
type proof struct {
	evidence Evidence
	// doubt, if it is not empty, says why the certificate is neither confirmed nor wrong.
	doubt string
	// disputed says that two solvers disagree, so that no other proof would be believed either.
	disputed bool
}

// leastProofWork is what the SAT solver may spend on a certificate, besides ten times the work that found it.
// Past that, the obligations go to the solvers over words, which may see what bits hide.
const leastProofWork = 2 * budget.Second

// leastProofWorkOnWords takes its place for a system that was too large for the engines to take as gates.
const leastProofWorkOnWords = 200 * budget.Millisecond

// certify checks an engine's certificate against the system that the front end gave.
// One that is wrong gives a *verdict.Bug.
func (s *search) certify(ctx context.Context, t *task, finding engine.Finding) (proof, error) {
	if err := requireSteps(finding.Certificate.Depth, 1); err != nil {
		return proof{}, verdict.Bugf("the proof found by %s is wrong: %v", finding.Method, err)
	}
	claimed := t.claimedBy(finding.Goals)
	invariants := s.named(claimed, finding)
	stated := *finding.Certificate
	stated.Invariants = nil
	if stated.Words != nil && !transform.HasWordForm(claimed) {
		return proof{}, verdict.Bugf("a term-level proof was given of a system that has no such model")
	}
	for _, invariant := range invariants {
		stated.Invariants = append(stated.Invariants, invariant.Property)
	}
	lemmas, lemmaEvidence := t.lemmas()
	base, step := stated.Plans(claimed, lemmas)
	parts := []*part{newPart(BaseCase, base), newPart(StepCase, step)}

	work := leastProofWork
	if t.problem.Circuit == nil && stated.Words == nil {
		work = leastProofWorkOnWords
	}
	checks, found, err := s.meet(ctx, parts, finding.Method, work)
	if err != nil || found.doubt != "" {
		return found, err
	}
	if len(stated.Lemmas) > 0 {
		operators := newPart(LemmaCase, stated.LemmaPlan(claimed.Store))
		_, valid, err := s.meet(ctx, []*part{operators}, finding.Method, leastProofWork)
		if err != nil || valid.doubt != "" {
			return valid, err
		}
		parts, found.evidence = append([]*part{operators}, parts...), found.evidence.Weaker(valid.evidence)
	}
	if stated.Words != nil {
		for index := range invariants {
			invariants[index].Condition = stated.Words.Concrete(invariants[index].Condition)
		}
	}
	s.proofs++
	found.evidence = found.evidence.Weaker(lemmaEvidence)
	s.checks, s.invariants = append(s.checks, checks...), append(s.invariants, invariants...)
	name := strconv.Itoa(s.proofs)
	if len(finding.Goals) > 0 {
		name += "-" + t.goals[finding.Goals[0]].Name
	}
	return found, export(ctx, s.options.Certificates, name, parts, stated.Invariants)
}

// meet shows that all the obligations of some parts are met: with a checked refutation if they are finite, and else by solvers.
func (s *search) meet(ctx context.Context, parts []*part, method engine.Method, leastWork budget.Work) ([]*Check, proof, error) {
	var checks []*Check
	for _, p := range parts {
		if _, err := p.stage(ctx, p.Last); err != nil {
			return nil, proof{doubt: reasonFor(err)}, ctx.Err()
		}
		checks = append(checks, p.checks()...)
	}
	refuted := make([]bool, len(parts))
	err := inParallel(ctx, parts, func(p *part, ctx context.Context) (err error) {
		refuted[slices.Index(parts, p)], err = p.refute(ctx, p.checks(), leastWork+10*s.clock)
		return err
	})
	if err != nil {
		return nil, proof{}, wrongCertificate(method, err)
	}
	if !slices.Contains(refuted, false) {
		for _, p := range parts {
			for _, check := range p.checks() {
				check.Verdict, _ = p.verdicts(check.obligation.Claim)
				check.Method = "SAT, with a checked proof"
			}
		}
		return checks, proof{evidence: ByCertificate}, nil
	}

	options := s.options
	options.FirstFailure, options.onlyObligations = false, true
	result, err := decide(ctx, options, parts...)
	if err == nil {
		err = corroborate(ctx, parts)
	}
	if err != nil || ctx.Err() != nil {
		return nil, proof{}, cmp.Or(err, ctx.Err())
	}
	found := proof{evidence: ByCertificate}
	for _, check := range result.Checks {
		switch {
		case check.Verdict.Fails() && !check.Trace.Partial:
			return nil, proof{}, wrongCertificate(method, fmt.Errorf("%w: %s fails", errUnmet, check.Name()))
		case !check.Verdict.Holds():
			doubt := fmt.Sprintf("a proof was found by %s, but %s could not be confirmed: %s", method, check.Name(), check.Reason)
			return nil, proof{doubt: doubt, disputed: check.disputed}, nil
		}
		found.evidence = found.evidence.Weaker(check.evidence)
	}
	return checks, found, nil
}

// claimedBy returns the task's system with only some of its properties and assertions.
func (t *task) claimedBy(goals []int) *system.System {
	claimed := *t.source
	claimed.Properties, claimed.Init.Assertions, claimed.Next.Assertions = nil, nil, nil
	assertions := len(t.source.Next.Assertions)
	for _, number := range slices.Sorted(slices.Values(goals)) {
		if number < assertions {
			claimed.Next.Assertions = append(claimed.Next.Assertions, t.source.Next.Assertions[number])
		} else {
			claimed.Properties = append(claimed.Properties, t.source.Properties[number-assertions])
		}
	}
	return &claimed
}

// lemmas returns the goals that are proved, with the weakest of their evidence.
func (t *task) lemmas() (lemmas []system.Property, evidence Evidence) {
	evidence = ByCertificate
	for _, number := range t.proved {
		lemmas = append(lemmas, t.problem.System.Properties[number])
		evidence = evidence.Weaker(t.goals[number].evidence)
	}
	return lemmas, evidence
}

// named gives a finding's invariants their text, and names that nothing else has.
func (s *search) named(claimed *system.System, finding engine.Finding) []Invariant {
	var notation predicate.Notation
	if s.options.Notation != nil {
		notation = *s.options.Notation
	}
	taken := map[string]bool{}
	for _, name := range notation.Taken {
		taken[name] = true
	}
	for _, property := range claimed.Properties {
		taken[property.Name] = true
	}
	var invariants []Invariant
	number := len(s.invariants)
	for index, property := range finding.Certificate.Invariants {
		if property.Condition == logic.True {
			continue
		}
		for property.Name == "" || taken[property.Name] {
			number++
			property.Name = fmt.Sprint("inferred_", number)
		}
		invariant := Invariant{Property: property}
		if finding.Texts != nil {
			invariant.Text = finding.Texts[index]
		} else if s.options.Notation != nil {
			if words := finding.Certificate.Words; words != nil {
				property.Condition = words.Concrete(property.Condition)
			}
			invariant.Text = notation.Text(claimed.Store, property.Condition)
		}
		invariants = append(invariants, invariant)
	}
	return invariants
}
