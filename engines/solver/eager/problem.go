package eager

import (
	"errors"
	"slices"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/eager/circuit"
	"assay/engines/solver/eager/effort"
	"assay/engines/solver/eager/encode"
	"assay/engines/solver/eager/expand"
	"assay/engines/solver/eager/sat"
)

// errSpurious says that a model holds only while arithmetic is uninterpreted.
var errSpurious = errors.New("spurious model")

// A problem is formulas on their way through the stages. It grows with each check.
type problem struct {
	store    *logic.Store
	meter    effort.Meter
	expander *expand.Expander
	taken    int          // assertions
	checked  []logic.Term // those assertions, less the definitions
	required []logic.Term // the same expanded, and the lemmas

	options   encode.Options
	budget    Budget
	refuted   circuit.Bit   // an assumption that the latest check ruled out, or False
	assumed   []circuit.Bit // in the latest check
	conflicts map[encode.Conflict]int
	encoded   int // of required
	circuit   *circuit.Circuit
	clauses   *circuit.Clauses
	encoder   *encode.Encoder
	search    *sat.Solver
	export    func([]circuit.Literal) // if set, takes the clauses in place of search
}

func newProblem(store *logic.Store) *problem {
	p := &problem{store: store, conflicts: map[encode.Conflict]int{}}
	p.expander = expand.New(store, &p.meter)
	p.options.General = p.expander.General
	return p
}

// expand passes the new assertions through the first stage, and returns the
// assumptions as it leaves them.
func (p *problem) expand(asserted, assumed []logic.Term) []logic.Term {
	for _, formula := range p.expander.Define(asserted[p.taken:]) {
		p.checked, p.required = append(p.checked, formula), append(p.required, p.expander.Formula(formula))
	}
	p.taken = len(asserted)
	expanded := make([]logic.Term, len(assumed))
	for i, formula := range assumed {
		expanded[i] = p.expander.Formula(formula)
	}
	p.required = append(p.required, p.expander.Lemmas()...)
	return expanded
}

// extend adds the clauses for a check, and returns a literal for each assumption.
func (p *problem) extend(asserted, assumed []logic.Term) []circuit.Literal {
	return p.encode(p.expand(asserted, assumed))
}

func (p *problem) encode(assumed []logic.Term) (literals []circuit.Literal) {
	if p.encoder == nil {
		p.restartEncoding()
	}
	for {
		conflict := p.encoder.Admit(slices.Concat(p.required[p.encoded:], assumed)...)
		if conflict == encode.NoConflict {
			break
		}
		p.relax(conflict)
		p.restartEncoding()
	}
	p.meter.Allow(p.allowance().Steps)
	bits := p.encoder.Encode(slices.Concat(p.required[p.encoded:], assumed)...)
	fresh := len(p.required) - p.encoded
	p.encoded = len(p.required)
	for _, bit := range bits[:fresh] {
		p.clauses.Require(bit)
	}
	p.assumed = bits[fresh:]
	for _, bit := range p.assumed {
		literals = append(literals, p.clauses.Literal(bit))
	}
	return literals
}

// allowance returns the part of the budget that applies to the admitted formulas.
func (p *problem) allowance() Allowance {
	switch {
	case p.encoder.Counters():
		return p.budget.Counters
	case p.encoder.Unbounded():
		return p.budget.Equality
	}
	return p.budget.Bits
}

// relax gives up a choice that keeps proving wrong, so that a long series of
// checks is encoded only a few times.
func (p *problem) relax(conflict encode.Conflict) {
	const patience = 3
	switch p.conflicts[conflict]++; {
	case conflict == encode.NowTooNarrow:
		p.options.SpareBits = 2
	case p.conflicts[conflict] < patience:
	case conflict == encode.NowGeneral:
		p.options.General = func(logic.Term) bool { return true }
	default:
		p.options.AllCounters = true
	}
}

func (p *problem) restartEncoding() {
	write := p.export
	if write == nil {
		p.search = sat.New()
		write = p.search.Add
	}
	p.circuit, p.encoded = circuit.New(&p.meter), 0
	p.clauses = circuit.NewClauses(p.circuit, write)
	p.encoder = encode.New(p.store, &p.meter, p.circuit, p.clauses, p.options)
}

// satisfied reads the model in an assignment, and checks it.
func (p *problem) satisfied(assignment circuit.Assignment, assumed []logic.Term, query solver.Query) (solver.Result, error) {
	model := p.expander.Model(p.encoder.Decode(assignment))
	evaluator := p.store.NewEvaluator(model)
	for _, formula := range slices.Concat(p.checked, assumed) {
		v, err := evaluator.Eval(formula)
		switch {
		case v.Bool():
		case p.expander.Abstract:
			return solver.Result{}, errSpurious
		case err != nil || p.expander.ComparesLambdas():
			return solver.Result{}, &effort.OutsideError{What: "an equality of lambdas, or a quantifier, in " + p.store.Brief(formula)}
		default:
			return solver.Result{}, errors.New("the embedded solver found a model that fails its check, which is a fault in Assay; use Z3")
		}
	}
	result := solver.Satisfied(p.store, model, query)
	if result.Status != solver.Sat {
		return result, errors.New(result.Reason)
	}
	return result, nil
}
