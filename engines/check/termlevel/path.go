package termlevel

import (
	"fmt"

	"assay/engines/logic"
	"assay/engines/system/transform"
)

// A path is what makes some term-level formulas true in one model, without the multiplexers and the writes to memories.
// It is a list of facts about single operations. Each is stated of new variables, one for each value on the path.
type path struct {
	store     *logic.Store
	words     *transform.Words
	evaluator *logic.Evaluator

	facts   []fact
	stated  map[logic.Term]bool
	names   map[logic.Term]logic.Term // the variable or constant of each term that was visited
	inputs  []logic.Term              // the variables of the formulas that were read
	entries []entry
	// variables counts the names so far.
	variables int
}

// A fact is a formula over a path's variables.
type fact struct {
	formula logic.Term
	// terms are those of the original formulas that it is about.
	terms []logic.Term
	// result, unless it is None, is the variable that the fact defines as operation.
	result, operation logic.Term
}

// An entry is a word that was read from a memory's first contents.
type entry struct {
	array, index logic.Term
	name         logic.Term
}

func newPath(store *logic.Store, words *transform.Words, model *logic.Model, formulas []logic.Term) *path {
	p := &path{
		store: store, words: words, evaluator: store.NewEvaluator(model),
		stated: map[logic.Term]bool{logic.True: true}, names: map[logic.Term]logic.Term{},
	}
	for _, constant := range words.Constants(formulas...) {
		p.names[constant] = constant
	}
	for _, formula := range formulas {
		p.visit(formula)
	}
	return p
}

func (p *path) value(term logic.Term) logic.Value {
	value, _ := p.evaluator.Eval(term) // a term-level model has no binder, so every term has a value
	return value
}

func (p *path) state(f fact) {
	if !p.stated[f.formula] {
		p.stated[f.formula], p.facts = true, append(p.facts, f)
	}
}

// visit states the facts that a term's value rests on, and returns its name. That of a Boolean is its value.
func (p *path) visit(term logic.Term) logic.Term {
	if p.names[term] == logic.None {
		p.names[term] = p.follow(term)
	}
	return p.names[term]
}

func (p *path) follow(term logic.Term) logic.Term {
	store, arguments := p.store, p.store.Args(term)
	switch store.Op(term) {
	case logic.OpConst:
		return term
	case logic.OpVar:
		p.inputs = append(p.inputs, term)
		return p.name(term)
	case logic.OpNot:
		return store.Not(p.visit(arguments[0]))
	case logic.OpAnd, logic.OpOr:
		return p.junction(term)
	case logic.OpIte:
		return p.visit(p.branch(term))
	case logic.OpEq:
		return logic.BoolConst(p.compare(arguments[0], arguments[1]))
	case logic.OpSelect:
		return p.read(term)
	}
	operands := make([]logic.Term, len(arguments))
	for index, argument := range arguments {
		operands[index] = p.visit(argument)
	}
	operation := store.Rebuild(term, operands)
	if p.names[operation] == logic.None {
		p.names[operation] = p.name(term)
	}
	result := p.names[operation]
	p.state(fact{formula: store.Eq(result, operation), terms: arguments, result: result, operation: operation})
	return result
}

// name returns a new name for a value that the formulas do not simply pass on. Values that
// are equal do not share one, since most are equal by chance, and a law that depended on that would say little.
func (p *path) name(term logic.Term) logic.Term {
	sort := p.store.Sort(term)
	if sort == logic.Bool {
		return logic.BoolConst(p.value(term).Bool())
	}
	bits := p.words.Bits(sort)
	variable := p.store.NewVar(fmt.Sprint("v", p.variables), bits)
	p.variables++
	if bits == sort {
		return variable
	}
	return p.words.Term(variable)
}

// junction visits one argument that decides a conjunction or a disjunction, or all if none does.
func (p *path) junction(term logic.Term) logic.Term {
	needed, decisive := p.store.Args(term), p.store.Op(term) == logic.OpOr
	for _, argument := range p.store.Args(term) {
		if p.value(argument).Bool() == decisive && (len(needed) > 1 || p.names[argument] != logic.None) {
			needed = []logic.Term{argument}
		}
	}
	for _, argument := range needed {
		p.visit(argument)
	}
	return logic.BoolConst(p.value(term).Bool())
}

func (p *path) branch(choice logic.Term) logic.Term {
	if p.visit(p.store.Arg(choice, 0)) == logic.True {
		return p.store.Arg(choice, 1)
	}
	return p.store.Arg(choice, 2)
}

// compare states whether two terms are equal, and returns that.
func (p *path) compare(a, b logic.Term) bool {
	equal := p.agree(a, b)
	same := p.store.Eq(p.visit(a), p.visit(b))
	p.state(fact{formula: p.store.Eq(same, logic.BoolConst(equal)), terms: []logic.Term{a, b}})
	return equal
}

// read follows a read back to the write that it sees, or else to the memory's first contents.
func (p *path) read(term logic.Term) logic.Term {
	store := p.store
	array, index := store.Arg(term, 0), store.Arg(term, 1)
	for store.Op(array) != logic.OpVar {
		switch arguments := store.Args(array); {
		case store.Op(array) == logic.OpIte:
			array = p.branch(array)
		case store.Op(array) == logic.OpConstArray:
			return p.visit(arguments[0])
		case p.compare(index, arguments[1]):
			return p.visit(arguments[2])
		default:
			array = arguments[0]
		}
	}
	p.visit(index)
	for _, earlier := range p.entries {
		if earlier.array == array && p.compare(index, earlier.index) {
			return earlier.name
		}
	}
	p.entries = append(p.entries, entry{array, index, p.name(term)})
	return p.entries[len(p.entries)-1].name
}
