// Package instantiate replaces quantifiers by their instances.
//
// Each quantifier, and each equality of lambdas, becomes a Boolean variable.
// Where it may be false, a lemma gives it a witness; where it may be true,
// lemmas tie it to its instances. The instances are taken, sort by sort, at
// the witnesses and at the indices with which the goal reads memories; each
// further round adds the indices in the instances so far. This follows Lahiri,
// Seshia and Bryant, "Modeling and Verification of Out-of-Order
// Microprocessors in UCLID" (FMCAD 2002).
//
// If the result is unsatisfiable, so are the original formulas. The converse
// holds only when [Problem.Exact] says so. A [Scope] looks for a model instead.
package instantiate

import (
	"context"
	"slices"
	"strconv"

	"assay/engines/logic"
)

const (
	// maxExpansion is the most instances for which a quantifier is written out in full.
	maxExpansion = 64
	// maxWrittenOut is the size of a problem past which none is, since nested ones multiply.
	maxWrittenOut = 20000
	// maxInstances bounds the instances of one quantifier, and maxTotal those of one problem.
	maxInstances = 4096
	maxTotal     = 100000
)

// An Instantiator remembers the instances that it has built, for the problems
// of one solver. It belongs to one goroutine.
type Instantiator struct {
	store    *logic.Store
	atoms    map[logic.Term]*atom
	scans    map[logic.Term]*scan
	anything map[logic.Sort]logic.Term
}

// An atom is a universal formula with the variable that stands for it.
type atom struct {
	variables []logic.Term
	body      logic.Term
	proxy     logic.Term // true when the body holds for all values of the variables
	witnesses []logic.Term
	instances map[string]logic.Term
	needed    []logic.Term // the instances that Refine has added
	slots     [][]slot     // for each variable, where it is an argument of a function
}

// A slot is a place where ground terms are collected: an argument of one
// function, or, with no function, any memory index of one sort.
type slot struct {
	function logic.Func
	position int
	sort     logic.Sort
}

// New returns an instantiator for the terms of a store.
func New(store *logic.Store) *Instantiator {
	return &Instantiator{store, map[logic.Term]*atom{}, map[logic.Term]*scan{}, map[logic.Sort]logic.Term{}}
}

// Needed reports whether a formula has a quantifier or a lambda.
func Needed(store *logic.Store, formula logic.Term) bool {
	return store.HasQuantifier(formula) || store.HasLambda(formula)
}

// A Problem is a conjunction on its way to being free of quantifiers.
type Problem struct {
	// Formulas is the conjunction so far.
	Formulas []logic.Term

	in         *Instantiator
	scope      *Scope // if set, it says where to instantiate
	added      map[logic.Term]bool
	handled    map[use]bool
	universals []*atom
	terms      map[slot][]logic.Term
	collected  []logic.Term // the terms of all slots, and the variables of the opened universals, the oldest first
	opened     int
	known      map[occurrence]bool
	truncated  bool         // some instances were left out
	pending    []occurrence // for the next round
}

// Problem starts on the conjunction of goals and hypotheses, with no instances yet.
// The first round takes its terms from the goals, and from what the hypotheses
// say outside their quantifiers.
func (in *Instantiator) Problem(goals, hypotheses []logic.Term) *Problem {
	p := &Problem{in: in, added: map[logic.Term]bool{}, handled: map[use]bool{}, terms: map[slot][]logic.Term{},
		known: map[occurrence]bool{}}
	for _, formula := range slices.Concat(goals, hypotheses) {
		p.add(formula)
	}
	return p
}

// Seed lets the next round take terms from a formula that is no part of the problem.
func (p *Problem) Seed(formula logic.Term) {
	p.pending = append(p.pending, p.in.scan(formula).terms...)
}

// Exact reports whether Formulas is satisfiable only if the original conjunction is.
func (p *Problem) Exact() bool { return len(p.universals) == 0 }

// Alternates reports whether the instances of some universal have quantifiers in turn.
func (p *Problem) Alternates() bool {
	return slices.ContainsFunc(p.universals, func(a *atom) bool { return p.in.store.HasQuantifier(a.body) })
}

func (p *Problem) add(formula logic.Term) {
	if formula == logic.True || p.added[formula] {
		return
	}
	p.added[formula] = true
	scanned := p.in.scan(formula)
	p.Formulas, p.pending = append(p.Formulas, scanned.ground), append(p.pending, scanned.terms...)
	for _, one := range scanned.uses {
		if !p.handled[one] {
			p.handled[one] = true
			p.explain(one)
		}
	}
}

// explain adds what follows from an atom's being true, or from its being false.
func (p *Problem) explain(one use) {
	store, a := p.in.store, one.atom
	if !one.positive {
		for _, witness := range p.in.witnesses(a) {
			p.pending = append(p.pending, occurrence{slot{sort: store.Sort(witness)}, witness})
		}
		p.add(store.Or(a.proxy, store.Not(store.Substitute(a.body, a.variables, a.witnesses))))
		return
	}
	domains, count := make([][]logic.Term, len(a.variables)), 1
	for index, variable := range a.variables {
		domains[index] = members(store, store.Sort(variable))
		count = min(count*len(domains[index]), maxExpansion+1)
	}
	if count == 0 || count > maxExpansion || len(p.Formulas) > maxWrittenOut {
		p.universals = append(p.universals, a)
		return
	}
	for tuple := range logic.Tuples(domains) {
		p.add(p.in.instance(a, tuple))
	}
}

// members lists the values of a small sort, and returns nil for any other.
func members(store *logic.Store, sort logic.Sort) []logic.Term {
	if size := store.Info(sort).Size; size == 0 || size > maxExpansion {
		return nil
	}
	var terms []logic.Term
	for _, value := range store.AllValues(sort) {
		terms = append(terms, store.Const(value))
	}
	return terms
}

// collect makes the terms that have come up since the last round candidates.
func (p *Problem) collect() {
	for _, found := range p.pending {
		if !p.known[found] {
			p.known[found], p.terms[found.slot] = true, append(p.terms[found.slot], found.term)
			p.collected = append(p.collected, found.term)
		}
	}
	p.pending = nil
}

// Forecast estimates from below how many instances the next round comes to.
func (p *Problem) Forecast() int {
	p.collect()
	total := 0
	for _, a := range p.universals {
		count := 1
		for _, domain := range p.candidates(a) {
			count = min(count*len(domain), maxInstances)
		}
		total += count
	}
	return total
}

// Round adds one round of instances, or those before ctx ends, and reports whether there were any new ones.
func (p *Problem) Round(ctx context.Context) bool {
	p.collect()
	before := len(p.Formulas)
	// Instances can bring new universals, which join this round.
	for index := 0; index < len(p.universals); index++ {
		a, count := p.universals[index], 0
		for tuple := range logic.Tuples(p.candidates(a)) {
			count++
			if count > maxInstances || len(p.Formulas) > maxTotal || ctx.Err() != nil {
				p.truncated = true
				break
			}
			p.add(p.in.instance(a, tuple))
		}
	}
	return len(p.Formulas) > before
}

func (p *Problem) candidates(a *atom) [][]logic.Term {
	store := p.in.store
	domains := make([][]logic.Term, len(a.variables))
	for index, variable := range a.variables {
		sort := store.Sort(variable)
		domains[index] = p.scope.domain(sort)
		if domains[index] != nil {
			continue
		}
		domain := slices.Clip(p.terms[slot{sort: sort}])
		for _, place := range a.slots[index] {
			for _, term := range p.terms[place] {
				if !slices.Contains(domain, term) {
					domain = append(domain, term)
				}
			}
		}
		if len(domain) == 0 {
			if p.in.anything[sort] == logic.None {
				p.in.anything[sort] = store.NewVar("any", sort)
			}
			domain = []logic.Term{p.in.anything[sort]}
		}
		domains[index] = domain
	}
	return domains
}

// instance returns the lemma that the atom implies its body at the terms.
func (in *Instantiator) instance(a *atom, terms []logic.Term) logic.Term {
	key := make([]byte, 0, 32)
	for _, term := range terms {
		key = append(key, byte(term), byte(term>>8), byte(term>>16), byte(term>>24))
	}
	lemma, built := a.instances[string(key)]
	if !built {
		lemma = in.store.Implies(a.proxy, in.store.Substitute(a.body, a.variables, terms))
		a.instances[string(key)] = lemma
	}
	return lemma
}

func (in *Instantiator) witnesses(a *atom) []logic.Term {
	if a.witnesses == nil {
		for _, variable := range a.variables {
			a.witnesses = append(a.witnesses,
				in.store.NewVar(in.store.Name(variable)+"!"+strconv.Itoa(len(in.atoms)), in.store.Sort(variable)))
		}
	}
	return a.witnesses
}
