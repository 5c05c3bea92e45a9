package termlevel

import (
	"cmp"
	"context"
	"slices"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/system/transform"
)

// maxRounds is how many models of one formula are ruled out, before it is said to need its bits.
const maxRounds = 200

// A Refiner decides term-level formulas as if their functions were the operators (Andraus, Liffiton and Sakallah, LPAR 2008).
// It asks in bits whether the operations that a model rests on can happen. If not, it learns a law of the operators, such as
// 0 + x == x, and tries again. Later formulas get the laws too.
type Refiner struct {
	store *logic.Store
	words *transform.Words
	laws  []law
}

// A law is a term-level formula whose meaning in bits is claimed to hold for all values of its variables.
type law struct {
	formula   logic.Term
	variables []logic.Term
	// pattern, unless it is None, is an application in it that has all the variables. Each term of that shape gives an instance.
	pattern logic.Term
}

// A Refined is the answer of a Refiner. Its model is one of the original formulas, in bits.
type Refined struct {
	solver.Result
	// NeedsBits says that the laws did not settle the question.
	NeedsBits bool
	// Knowledge is what the formulas contradict, if they are unsatisfiable.
	Knowledge
}

// NewRefiner returns a refiner that knows no law yet.
func NewRefiner(store *logic.Store, words *transform.Words) *Refiner {
	return &Refiner{store: store, words: words}
}

// Knowledge is what a refiner knows about some formulas.
type Knowledge struct {
	// Each of Lemmas says that two constants differ, or is an instance of one of Laws.
	// Those are in bits, and whoever relies on the lemmas must prove them.
	Lemmas, Laws []logic.Term
}

func (k *Knowledge) add(meaning logic.Term, instances []logic.Term) {
	if len(instances) > 0 {
		k.Lemmas, k.Laws = append(k.Lemmas, instances...), append(k.Laws, meaning)
	}
}

// LearnIncrements adds, for each function in some formulas that adds a constant, the law that this changes a word.
func (r *Refiner) LearnIncrements(formulas []logic.Term) {
	store := r.store
	for term := range store.Walk(formulas...) {
		if store.Op(term) != logic.OpApply {
			continue
		}
		meaning := r.words.Meaning(store.Func(term))
		if base, offset := store.Offset(meaning); offset != logic.None && store.Value(offset).Big().Sign() != 0 {
			word := r.words.Term(base)
			pattern := store.Apply(store.Func(term), word)
			l := law{formula: store.Not(store.Eq(pattern, word)), variables: []logic.Term{word}, pattern: pattern}
			if !slices.ContainsFunc(r.laws, func(known law) bool { return known.formula == l.formula }) {
				r.laws = append(r.laws, l)
			}
		}
	}
}

// Known returns what the laws so far say about some formulas.
func (r *Refiner) Known(formulas []logic.Term) Knowledge {
	known := Knowledge{Lemmas: differences(r.store, r.words.Constants(formulas...))}
	for _, l := range r.laws {
		known.add(r.words.Concrete(l.formula), r.instances(l, formulas))
	}
	return known
}

// Decide says whether some term-level formulas can hold together.
func (r *Refiner) Decide(ctx context.Context, factory solver.Factory, formulas []logic.Term) (refined Refined, err error) {
	abstract := factory(r.store)
	defer abstract.Close()
	refined.Knowledge = r.Known(formulas)
	abstract.Assert(r.store.And(slices.Concat(formulas, refined.Lemmas)...))
	learn := func(l law, instances ...logic.Term) {
		instances = append(instances, r.instances(l, formulas)...)
		abstract.Assert(r.store.And(instances...))
		refined.add(r.words.Concrete(l.formula), instances)
		r.laws = append(r.laws, l)
	}
	for range maxRounds {
		refined.Result, err = abstract.Check(ctx, solver.Query{Model: true})
		if err != nil || refined.Status != solver.Sat {
			return refined, err
		}
		p := newPath(r.store, r.words, refined.Model, formulas)
		if l, found := p.commutes(); found {
			learn(l)
			continue
		}
		answer, core, err := p.examine(ctx, factory)
		if err != nil || answer.Status == solver.Unknown {
			return Refined{NeedsBits: true}, err
		}
		if answer.Status == solver.Sat {
			refined.Model = p.realise(answer.Model)
			return refined, nil
		}
		learn(p.against(core))
	}
	return Refined{NeedsBits: true}, nil
}

// differences says that no two of some constants are equal.
func differences(store *logic.Store, constants []logic.Term) (facts []logic.Term) {
	for index, a := range constants {
		for _, b := range constants[:index] {
			if store.Sort(a) == store.Sort(b) {
				facts = append(facts, store.Not(store.Eq(a, b)))
			}
		}
	}
	return facts
}

// instances returns a law at each term in some formulas that its pattern matches.
func (r *Refiner) instances(l law, formulas []logic.Term) (instances []logic.Term) {
	if l.pattern == logic.None {
		return nil
	}
	for term := range r.store.Walk(formulas...) {
		values := make([]logic.Term, len(l.variables))
		if r.matches(l, l.pattern, term, values) {
			instances = append(instances, r.store.Substitute(l.formula, l.variables, values))
		}
	}
	return instances
}

// matches reports whether a term has the operators of a pattern, and notes what stands at the law's variables. Anything
// may stand at a constant, or at a variable for the second time: it may still have that value, and every instance is true.
func (r *Refiner) matches(l law, pattern, term logic.Term, values []logic.Term) bool {
	store := r.store
	if store.Sort(pattern) != store.Sort(term) {
		return false
	}
	if index := slices.Index(l.variables, pattern); index >= 0 {
		values[index] = cmp.Or(values[index], term)
	}
	parts, arguments := store.Args(pattern), store.Args(term)
	if len(parts) == 0 {
		return true
	}
	if store.Op(pattern) != store.Op(term) || len(parts) != len(arguments) ||
		store.Op(term) == logic.OpApply && store.Func(pattern) != store.Func(term) {
		return false
	}
	for index, part := range parts {
		if !r.matches(l, part, arguments[index], values) {
			return false
		}
	}
	return true
}
