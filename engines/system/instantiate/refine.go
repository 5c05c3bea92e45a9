package instantiate

import "assay/engines/logic"

// Refine adds only those instances of a round that are false in a model of
// Formulas, and reports whether there were any.
//
// With byValue, an integer term is replaced by its value, and the instances are
// kept for Recall. That suits a run from the initial states, whose terms are
// large and take few values.
func (p *Problem) Refine(model *logic.Model, byValue bool) bool {
	p.collect()
	evaluator, before := p.in.store.NewEvaluator(model), len(p.Formulas)
	isFalse := func(formula logic.Term) bool {
		value, err := evaluator.Eval(formula)
		return err == nil && !value.Bool()
	}
	for _, a := range p.universals {
		if isFalse(a.proxy) {
			continue
		}
		domains, count := p.candidates(a), 0
		for index, terms := range domains {
			domains[index] = representatives(p.in.store, evaluator, terms, byValue)
		}
		for tuple := range logic.Tuples(domains) {
			if count++; count > maxInstances {
				break
			}
			if lemma := p.in.instance(a, tuple); !p.added[lemma] && isFalse(lemma) {
				if p.add(lemma); byValue {
					a.needed = append(a.needed, lemma)
				}
			}
		}
	}
	return len(p.Formulas) > before
}

// Recall adds the instances that Refine has found necessary in earlier problems.
func (p *Problem) Recall() {
	for index := 0; index < len(p.universals); index++ {
		for _, lemma := range p.universals[index].needed {
			p.add(lemma)
		}
	}
}

// representatives returns one term for each value that the terms have.
func representatives(store *logic.Store, evaluator *logic.Evaluator, terms []logic.Term, byValue bool) []logic.Term {
	var kept []logic.Term
	seen := map[logic.Value]bool{}
	for _, term := range terms {
		value, err := evaluator.Eval(term)
		if err != nil || seen[value] {
			continue
		}
		if seen[value] = true; byValue && value.Sort() == logic.Int {
			term = store.Const(value)
		}
		kept = append(kept, term)
	}
	return kept
}
