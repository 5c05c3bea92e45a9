package termlevel

import (
	"context"
	"iter"
	"math/big"
	"math/rand/v2"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/system/transform"
)

// pathWork is what the solver over bits may spend on one question about a path.
const pathWork = 2 * budget.Second

// examine decides whether the operators can do what a path says. If not, it also returns some facts that they cannot.
//
// A solver can neither prove that two multipliers with equal operands agree, nor work back from a product. So the first
// question is whether the multipliers' operands can differ as they do, and the next has random values for those operands.
func (p *path) examine(ctx context.Context, factory solver.Factory) (answer solver.Result, core []fact, err error) {
	bits := factory(p.store)
	defer bits.Close()
	isHardFact := func(f fact) bool { return f.result != logic.None && isHard(p.store, p.words.Concrete(f.operation)) }
	hard := slices.DeleteFunc(slices.Clone(p.facts), func(f fact) bool { return !isHardFact(f) })
	var guesses []fact
	if len(hard) > 0 {
		easy := slices.DeleteFunc(slices.Concat(p.facts, p.withUnequalOperands(hard)), isHardFact)
		answer, core, err = p.ask(ctx, bits, easy)
		if err == nil && answer.Status == solver.Sat {
			guesses, err = p.guess(ctx, bits, easy, answer.Model, p.sources(hard))
		}
	}
	if err == nil && answer.Status != solver.Unsat {
		answer, core, err = p.askWithGuesses(ctx, bits, guesses)
	}
	if err == nil && answer.Status == solver.Unsat {
		core, err = p.minimise(ctx, bits, p.withUnequalOperands(core))
	}
	return answer, core, err
}

// sources returns the words from which the operands of some facts are computed.
func (p *path) sources(facts []fact) (sources []logic.Term) {
	var names []logic.Term
	for _, f := range facts {
		names = append(names, p.store.Args(f.operation)...)
	}
	for index := 0; index < len(names); index++ {
		name, bits := names[index], p.words.Concrete(names[index])
		definition := slices.IndexFunc(p.facts, func(f fact) bool { return f.result == name })
		switch {
		case name == bits || p.store.IsConst(bits) || slices.Index(names, name) < index:
		case definition >= 0:
			names = append(names, p.store.Args(p.facts[definition].operation)...)
		default:
			sources = append(sources, name)
		}
	}
	return sources
}

// guess gives some words values that meet some facts, of which it has a model. As many as can be are random.
func (p *path) guess(ctx context.Context, bits solver.Solver, facts []fact, model *logic.Model, names []logic.Term) ([]fact, error) {
	store, random := p.store, rand.New(rand.NewPCG(uint64(len(p.facts)), 0))
	equation := func(name, constant logic.Term) fact { return fact{formula: store.Eq(name, p.words.Term(constant))} }
	for _, name := range names {
		value, width := new(big.Int), store.Width(p.words.Concrete(name))
		for bit := range width {
			value.SetBit(value, bit, random.UintN(2))
		}
		more := append(slices.Clip(facts), equation(name, store.BigBitVec(value, width)))
		answer, _, err := p.ask(ctx, bits, more)
		if err != nil {
			return nil, err
		}
		if answer.Status == solver.Sat {
			facts, model = more, answer.Model
		}
	}
	var guesses []fact
	for _, name := range names {
		value, _ := store.NewEvaluator(model).Eval(p.words.Concrete(name)) // a variable always has a value
		guesses = append(guesses, equation(name, store.Const(value)))
	}
	return guesses, nil
}

// askWithGuesses is ask for the whole path. It takes back one guess after another, while a contradiction rests on them.
func (p *path) askWithGuesses(ctx context.Context, bits solver.Solver, guesses []fact) (solver.Result, []fact, error) {
	for {
		answer, core, err := p.ask(ctx, bits, slices.Concat(p.facts, guesses))
		blamed := slices.IndexFunc(guesses, func(guess fact) bool {
			return slices.ContainsFunc(core, func(f fact) bool { return f.formula == guess.formula })
		})
		if err != nil || blamed < 0 {
			return answer, core, err
		}
		guesses = slices.Delete(guesses, blamed, blamed+1)
	}
}

// minimise drops the facts that a contradiction does not need, since a law without them rules out more models.
// The later ones go first, as they are further from the cause.
func (p *path) minimise(ctx context.Context, bits solver.Solver, core []fact) ([]fact, error) {
	for at := len(core) - 1; at >= 0; at-- {
		rest := slices.Delete(slices.Clone(core), at, at+1)
		answer, _, err := p.ask(ctx, bits, rest)
		if err != nil {
			return nil, err
		}
		if answer.Status == solver.Unsat {
			core = rest
		}
	}
	return core, nil
}

// twins yields each two facts that apply one function, the earlier first.
func (p *path) twins(facts []fact) iter.Seq2[int, int] {
	store := p.store
	isApplication := func(f fact) bool { return f.result != logic.None && store.Op(f.operation) == logic.OpApply }
	return func(yield func(earlier, later int) bool) {
		for later, b := range facts {
			for earlier, a := range facts[:later] {
				if isApplication(a) && isApplication(b) && store.Func(a.operation) == store.Func(b.operation) && !yield(earlier, later) {
					return
				}
			}
		}
	}
}

func (p *path) isCommutative(f fact) bool {
	return len(f.terms) == 2 && transform.Commutative(p.store.Op(p.words.Meaning(p.store.Func(f.operation))))
}

func (p *path) agree(a, b logic.Term) bool { return p.store.Equal(p.value(a), p.value(b)) }

// commutes returns the law that the order of some operator's operands does not matter, if the path breaks that.
func (p *path) commutes() (law, bool) {
	store := p.store
	for earlier, later := range p.twins(p.facts) {
		a, b := p.facts[earlier], p.facts[later]
		function := store.Func(a.operation)
		if !p.isCommutative(a) || !p.agree(a.terms[0], b.terms[1]) || !p.agree(a.terms[1], b.terms[0]) ||
			p.agree(store.Apply(function, a.terms...), store.Apply(function, b.terms...)) {
			continue
		}
		x, y := p.name(a.terms[0]), p.name(a.terms[1])
		product := store.Apply(function, x, y)
		return law{formula: store.Eq(product, store.Apply(function, y, x)), variables: []logic.Term{x, y}, pattern: product}, true
	}
	return law{}, false
}

// withUnequalOperands says, before the second of two applications of one function, which of their operands differ.
// If those cannot differ in bits, that is a more general law than one about the results.
func (p *path) withUnequalOperands(facts []fact) []fact {
	before := make([][]fact, len(facts))
	for earlier, later := range p.twins(facts) {
		for place, a := range facts[earlier].terms {
			for other, b := range facts[later].terms {
				if (place == other || p.isCommutative(facts[later])) && !p.agree(a, b) {
					differ := p.store.Not(p.store.Eq(p.names[a], p.names[b]))
					before[later] = append(before[later], fact{formula: differ, terms: []logic.Term{a, b}})
				}
			}
		}
	}
	for index, f := range facts {
		before[index] = append(before[index], f)
	}
	return slices.Concat(before...)
}

// ask decides whether some facts can hold of the true operators. If not, it also returns enough of them.
func (p *path) ask(ctx context.Context, bits solver.Solver, facts []fact) (solver.Result, []fact, error) {
	query := solver.Query{Model: true, Core: true, Work: pathWork}
	for _, f := range facts {
		query.Assume = append(query.Assume, p.words.Concrete(f.formula))
	}
	answer, err := bits.Check(ctx, query)
	unneeded := func(f fact) bool { return !slices.Contains(answer.Core, p.words.Concrete(f.formula)) }
	return answer, slices.DeleteFunc(slices.Clone(facts), unneeded), err
}

// against returns the law that some facts cannot hold together, and its instance at the terms that they came from.
func (p *path) against(facts []fact) (law, logic.Term) {
	store := p.store
	var (
		seen                 = map[logic.Term]bool{}
		free, origins        []logic.Term
		defined, definitions []logic.Term
		formulas, operations []logic.Term
	)
	isNew := func(name logic.Term) bool {
		fresh := !seen[name] && !store.IsConst(p.words.Concrete(name))
		seen[name] = true
		return fresh
	}
	for _, f := range facts {
		for _, term := range f.terms {
			if isNew(p.names[term]) {
				free, origins = append(free, p.names[term]), append(origins, term)
			}
		}
		if f.result != logic.None {
			operation := store.Substitute(f.operation, defined, definitions)
			operations = append(operations, operation)
			if isNew(f.result) {
				defined, definitions = append(defined, f.result), append(definitions, operation)
			}
		}
		formulas = append(formulas, store.Substitute(f.formula, defined, definitions))
	}
	l := law{formula: store.Not(store.And(formulas...)), variables: free}
	for _, operation := range operations {
		present := store.Vars(operation)
		lacks := func(variable logic.Term) bool { return !slices.Contains(present, variable) }
		if store.Op(operation) == logic.OpApply && !slices.ContainsFunc(free, lacks) {
			l.pattern = operation
			break
		}
	}
	return l, store.Substitute(l.formula, free, origins)
}

// realise returns the values of the original variables, given those of the path's own.
func (p *path) realise(values *logic.Model) *logic.Model {
	store, real := p.store, logic.NewModel()
	evaluator := store.NewEvaluator(values)
	valueOf := func(name logic.Term) logic.Value {
		value, _ := evaluator.Eval(p.words.Concrete(name)) // it is a variable or a constant
		return value
	}
	for _, input := range p.inputs {
		real.Vars[p.words.Concrete(input)] = valueOf(p.names[input])
	}
	for _, read := range p.entries {
		array := p.words.Concrete(read.array)
		if !real.Vars[array].Valid() {
			real.Vars[array] = store.ZeroValue(store.Sort(array))
		}
		real.Vars[array] = real.Vars[array].With([]logic.Value{valueOf(p.names[read.index])}, valueOf(read.name))
	}
	return real
}
