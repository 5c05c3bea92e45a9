package instantiate

import (
	"slices"

	"assay/engines/logic"
)

// maxValues bounds the instances at values of one quantifier. Past it the solver
// is likely to be dodging them, by shifting all its numbers.
const maxValues = 16

// Refine adds only those instances of a round that are false in a model of
// Formulas, and reports whether there were any.
//
// With byValue, a quantifier over a range is instantiated at the values of the
// terms, and all instances are kept for Recall. That suits a run from the initial
// states, whose terms are large and take few values.
func (p *Problem) Refine(model *logic.Model, byValue bool) bool {
	p.collect()
	store := p.in.store
	if !p.Alternates() {
		return p.refine(store.NewEvaluator(model), byValue, p.candidates)
	}
	// An inner quantifier is evaluated on the values that have a name, and a proof may need any of those for an instance.
	named, terms := p.onNamedValues(model)
	evaluator, most := store.NewEvaluator(named), 0
	for _, a := range p.universals {
		for _, variable := range a.variables {
			most = max(most, len(terms[store.Sort(variable)]))
		}
	}
	// Instances bring witnesses, which bring instances. Taking the oldest terms first keeps that from running away.
	for oldest := 2; ; oldest += 1 + oldest/4 {
		candidates := func(a *atom) [][]logic.Term {
			domains := p.candidates(a)
			for index, variable := range a.variables {
				if all := terms[store.Sort(variable)]; len(all) > 0 {
					domains[index] = all[:min(len(all), oldest)]
				}
			}
			return domains
		}
		if added := p.refine(evaluator, byValue, candidates); added || oldest >= most {
			return added
		}
	}
}

// onNamedValues returns the ground terms of the problem by sort, the oldest for each value, and a model
// in which quantifiers range over those values.
func (p *Problem) onNamedValues(model *logic.Model) (*logic.Model, map[logic.Sort][]logic.Term) {
	store := p.in.store
	for ; p.opened < len(p.universals); p.opened++ {
		p.collected = append(p.collected, store.Vars(p.universals[p.opened].body)...)
	}
	named := &logic.Model{Vars: model.Vars, Funcs: model.Funcs, Universe: map[logic.Sort][]logic.Value{}}
	evaluator, terms := store.NewEvaluator(model), map[logic.Sort][]logic.Term{}
	for _, term := range p.collected {
		sort := store.Sort(term)
		if sort != logic.Int && store.Kind(sort) != logic.KindUninterpreted {
			continue
		}
		value, err := evaluator.Eval(term)
		if err == nil && !slices.Contains(named.Universe[sort], value) {
			named.Universe[sort], terms[sort] = append(named.Universe[sort], value), append(terms[sort], term)
		}
	}
	return named, terms
}

// refine adds the instances, at the candidates for each variable, that are false in a model.
func (p *Problem) refine(evaluator *logic.Evaluator, byValue bool, candidates func(*atom) [][]logic.Term) bool {
	before := len(p.Formulas)
	isFalse := func(formula logic.Term) bool {
		value, err := evaluator.Eval(formula)
		if err != nil {
			// The model cannot show that an inner quantifier holds.
			return p.in.store.HasQuantifier(formula)
		}
		return !value.Bool()
	}
	for _, a := range p.universals {
		if isFalse(a.proxy) {
			continue
		}
		domains, count := candidates(a), 0
		for index, terms := range domains {
			asValues := byValue && len(a.needed) < maxValues && isOrdered(p.in.store, a, a.variables[index])
			domains[index] = representatives(p.in.store, evaluator, terms, asValues)
		}
		for tuple := range logic.Tuples(domains) {
			count++
			if count > maxInstances {
				break
			}
			if lemma := p.in.instance(a, tuple); !p.added[lemma] && isFalse(lemma) {
				p.add(lemma)
				if byValue {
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

// isOrdered reports whether an atom compares its variable by size.
func isOrdered(store *logic.Store, a *atom, variable logic.Term) bool {
	for term := range store.Walk(a.body) {
		if store.Op(term) == logic.OpLess && slices.Contains(store.Args(term), variable) {
			return true
		}
	}
	return false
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
		seen[value] = true
		if byValue && value.Sort() == logic.Int {
			term = store.Const(value)
		}
		kept = append(kept, term)
	}
	return kept
}
