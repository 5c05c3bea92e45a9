// Package firstorder looks for inductive invariants with any alternation of quantifiers, by working on small instances.
//
// It knows no shape of invariant. Random walks through instances of several sizes give states that every invariant admits.
// From the goals on, the SAT solver checks that each step of an instance keeps each lemma in use. A state from which a step
// breaks one yields a candidate: the simplest formula that excludes it and none of the sampled states. An unsatisfiable core
// says which candidates a lemma needs, and only those come into use. If no formula within the present bounds excludes the
// state, then no invariant within them does, so its successors count as sampled too, and end the candidates that they falsify.
// If they falsify a goal, the bounds are widened.
//
// Only when the lemmas in use are inductive in the small instances does a solver see a quantifier.
//
// Enumerating formulas that hold in sampled states is the idea of DuoAI (Yao and others, OSDI 2022), and proving on
// small instances first is that of I4 and IC3PO (Goel and Sakallah, NFM 2021).
package firstorder

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/search"
	"assay/engines/check/infer/separate"
	"assay/engines/logic"
	"assay/engines/sat"
	"assay/engines/solver"
)

// allBounds are tried in turn.
var allBounds = [...]separate.Bounds{
	{Size: 10, Cost: 3, AtomCost: 3, Variables: 4},
	{Size: 14, Cost: 5, AtomCost: 4, Variables: 6},
	{Size: 16, Cost: 5, AtomCost: 4, Variables: 7},
	{Size: 18, Cost: 6, AtomCost: 5, Variables: 7},
	{Size: 22, Cost: 8, AtomCost: 5, Variables: 8},
}

// ErrNotFound says that the search has given up.
var ErrNotFound = errors.New("no invariant was found in small instances")

// errTooNarrow says that the present bounds hold no invariant.
var errTooNarrow = errors.New("a goal fails in a state that the bounds cannot exclude")

// A lemma is the goals together, or the candidate that a cube never holds.
type lemma struct {
	isGoal     bool
	never      separate.Cube
	inUse      bool
	ended      bool            // a sampled state has falsified it
	reason     *separate.Batch // the state that it was made to exclude
	superseded bool            // a later candidate excludes that state too
	proofs     []proof         // for each step
}

// A proof is what is known of one lemma and one step.
type proof struct {
	passed int // how many of the checked instances keep the lemma
	needs  []*lemma
}

// A Search is the work on one system.
type Search struct {
	Queries int

	*language
	factory   solver.Factory
	spend     func(budget.Work) error
	random    *rand.Rand
	separator *separate.Separator
	bounds    separate.Bounds

	sampled    []*instance
	checked    []*instance // those of the sampled ones in which lemmas must be inductive, the smallest first
	largest    int         // size that is checked
	batches    int
	bytes      int64             // of those
	supposed   []*separate.Batch // states that count as sampled within the present bounds
	goal       *lemma
	candidates []*lemma
	made       []*lemma // all candidates so far, in order

	spent, sampling budget.Work
}

// New returns a search, or nil if the system is not of the kind for one. Name makes the name of each variable.
func New(ctx context.Context, system *flat.System, factory solver.Factory, name func(like logic.Term) string) *Search {
	l := newLanguage(ctx, system, name)
	if l == nil {
		return nil
	}
	memory := verdict.LimitsOf(ctx).Memory / 16
	s := &Search{language: l, factory: factory, random: rand.New(rand.NewPCG(1, 2)), separator: separate.New(&l.signature, memory)}
	s.goal = s.newLemma(separate.Cube{})
	s.goal.isGoal = true
	return s
}

func (s *Search) newLemma(never separate.Cube) *lemma {
	return &lemma{never: never, proofs: make([]proof, 1+len(s.Actions)+len(s.Failures))}
}

// Predicates returns the number of predicates from which formulas are made.
func (s *Search) Predicates() int { return len(s.predicates) }

// Run returns clauses that are inductive together with the goals. It tells spend of its work, and stops with the
// error of that. Its other errors are ErrNotFound, a *Violation, the context's, and a missing program.
func (s *Search) Run(ctx context.Context, spend func(budget.Work) error) ([]search.Clause, error) {
	s.spend = spend
	if err := s.makeInstances(ctx); err != nil {
		return nil, err
	}
	for _, s.bounds = range allBounds {
		clauses, err := s.runWithinBounds(ctx)
		if !errors.Is(err, errTooNarrow) {
			return clauses, err
		}
		s.separator.Remove(s.supposed)
		s.supposed = nil
	}
	return nil, ErrNotFound
}

// count passes on some work, and that of the separator.
func (s *Search) count(work budget.Work) error {
	work += s.separator.TakeWork()
	s.spent += work
	return s.spend(work)
}

func (s *Search) runWithinBounds(ctx context.Context) ([]search.Clause, error) {
	for {
		if err := s.keepSampling(ctx); err != nil {
			return nil, err
		}
		if l, step := s.open(); l != nil {
			if err := s.prove(ctx, l, step); err != nil {
				return nil, err
			}
			continue
		}
		if err := s.prune(ctx); err != nil {
			return nil, err
		}
		clauses, err := s.confirm(ctx)
		if !errors.Is(err, errUnconfirmed) {
			return clauses, err
		}
		if err := s.checkLarger(ctx); err != nil {
			return nil, err
		}
	}
}

// used returns the goals and all the candidates that they need, as far as that is known.
func (s *Search) used() []*lemma {
	for _, l := range s.candidates {
		l.inUse = false
	}
	lemmas := []*lemma{s.goal}
	for next := 0; next < len(lemmas); next++ {
		for _, p := range lemmas[next].proofs {
			for _, needed := range p.needs {
				if !needed.inUse {
					needed.inUse, lemmas = true, append(lemmas, needed)
				}
			}
		}
	}
	return lemmas
}

// open returns a lemma in use and a step that have passed the fewest instances, unless all have passed all.
func (s *Search) open() (found *lemma, step int) {
	fewest := len(s.checked)
	for _, l := range s.used() {
		for number, p := range l.proofs {
			if p.passed < fewest {
				found, step, fewest = l, number, p.passed
			}
		}
	}
	return found, step
}

// check asks whether a step of an instance keeps a lemma, given it and some candidates.
// It takes a query that is too hard for a yes: a lemma that is wrong cannot pass [Search.confirm].
func (s *Search) check(ctx context.Context, p *prover, l *lemma, step int, assumed []*lemma) (kept bool, core []*lemma, err error) {
	const limit = budget.Second
	s.Queries++
	if step == 0 {
		assumed = nil
	} else if !l.isGoal {
		assumed = append([]*lemma{l}, assumed...)
	}
	status, core := p.check(ctx, p.violation(l, step > len(s.Actions)), assumed, limit)
	if status == sat.Unknown {
		core = slices.Clone(assumed)
	}
	core = slices.DeleteFunc(core, func(needed *lemma) bool { return needed == l })
	return status != sat.Sat, core, s.count(p.takeWork())
}

// prove shows that a step keeps a lemma in one more instance, with new candidates if need be, or else ends the lemma.
func (s *Search) prove(ctx context.Context, l *lemma, step int) error {
	record := &l.proofs[step]
	passed := record.passed
	in := s.checked[passed]
	p, assumed := s.prover(in, step), slices.Clone(record.needs)
	for {
		kept, core, err := s.check(ctx, p, l, step, assumed)
		if err != nil {
			return err
		}
		if kept {
			record.needs, err = s.shrink(ctx, p, l, step, core)
			record.passed++
			return err
		}
		var excluding *lemma
		made := len(s.made)
		if step > 0 {
			excluding, err = s.exclude(ctx, p)
		}
		if err != nil {
			return err
		}
		if excluding == nil && !l.ended {
			return s.suppose(p, l)
		}
		isNew := len(s.made) > made
		if l.ended || record.passed != passed || !l.isGoal && !l.inUse {
			return nil // New samples or a new candidate have changed the question.
		}
		// Only a new candidate may displace others, or two could displace each other for ever.
		assumed = slices.DeleteFunc(assumed, func(older *lemma) bool { return older.ended || isNew && older.superseded && !older.inUse })
		assumed = append(assumed, excluding)
	}
}

// shrink drops from a core what it can of the candidates that are not in use yet, the costliest first.
func (s *Search) shrink(ctx context.Context, p *prover, l *lemma, step int, core []*lemma) ([]*lemma, error) {
	slices.SortStableFunc(core, byPreference)
	for _, spared := range slices.Backward(slices.Clone(core)) {
		if spared.inUse || len(core) == 1 || !slices.Contains(core, spared) {
			continue
		}
		kept, smaller, err := s.check(ctx, p, l, step, without(core, spared))
		if err != nil {
			return nil, err
		}
		if kept {
			core = smaller
		}
	}
	return core, nil
}

func without(lemmas []*lemma, spared *lemma) []*lemma {
	return slices.DeleteFunc(slices.Clone(lemmas), func(l *lemma) bool { return l == spared })
}

// prune takes out of use each candidate that the others make needless, the costliest first.
func (s *Search) prune(ctx context.Context) error {
	for _, spared := range slices.Backward(slices.SortedStableFunc(slices.Values(s.used()[1:]), byPreference)) {
		if err := s.spare(ctx, spared); err != nil {
			return err
		}
	}
	return nil
}

// spare proves the lemmas that need a candidate from the others in use, as far as it can.
func (s *Search) spare(ctx context.Context, spared *lemma) error {
	lemmas := s.used()
	others := slices.SortedStableFunc(slices.Values(without(lemmas[1:], spared)), byPreference)
	for _, l := range without(lemmas, spared) {
		for step, record := range l.proofs {
			if !slices.Contains(record.needs, spared) {
				continue
			}
			var needs []*lemma
			for _, in := range s.checked {
				kept, core, err := s.check(ctx, s.prover(in, step), l, step, without(others, l))
				if err != nil || !kept {
					return err
				}
				needs = core
			}
			l.proofs[step].needs = needs
		}
	}
	return nil
}
