package eager

import (
	"context"
	"errors"
	"slices"

	"assay/engines/aig"
	"assay/engines/aig/solve"
	"assay/engines/base/verdict"
	"assay/engines/logic"
	"assay/engines/sat"
	"assay/engines/solver"
	"assay/engines/solver/eager/effort"
	"assay/engines/solver/eager/encode"
	"assay/engines/solver/eager/expand"
)

// bytesPerStep is the most memory that a step of the meter keeps, with the
// SAT solver's share and the garbage collector's.
const bytesPerStep = 250

// errSpurious says that a model holds only while arithmetic is uninterpreted.
var errSpurious = errors.New("spurious model")

// A problem is formulas on their way through the stages. It grows with each check.
type problem struct {
	store     *logic.Store
	meter     effort.Meter
	spoiled   bool         // a stage was stopped halfway
	fixed     []logic.Term // assumptions that were taken as assertions, so that no other check can follow
	staleness solver.Staleness
	recorder  *clauseList // if set, it keeps the clauses

	expander *expand.Expander
	taken    int          // assertions
	checked  []logic.Term // those assertions, less the definitions
	required []logic.Term // the same expanded, and the lemmas

	options   encode.Options
	conflicts map[encode.Conflict]int
	encoded   int       // of required
	assumed   []aig.Lit // in the latest check
	refuted   aig.Lit   // an assumption that the latest check ruled out, or False
	graph     *aig.Graph
	encoder   *encode.Encoder
	search    *solve.Solver
}

func newProblem(store *logic.Store) *problem {
	p := &problem{store: store, conflicts: map[encode.Conflict]int{}}
	p.expander = expand.New(store, &p.meter)
	p.options.General = p.expander.General
	return p
}

// build runs a stage within the limits. Stopping it loses the whole problem, so it may
// overspend by what that has cost so far. This keeps a long series of small checks linear.
func (p *problem) build(ctx context.Context, work *allowance, stage func()) error {
	before := p.meter.Work()
	err := p.meter.Run(ctx, verdict.LimitsOf(ctx).Memory/bytesPerStep, func() {
		p.meter.Allow(max(work.left(), 0) + before)
		stage()
	})
	work.spent += p.meter.Work() - before
	p.spoiled = p.spoiled || err != nil
	return err
}

// extend adds the clauses for a check, and sets a literal for each assumption.
func (p *problem) extend(asserted, assumed []logic.Term) {
	if p.refuted != aig.False {
		// Each step of a bounded check then builds on the one before.
		p.search.Require(p.refuted.Not())
		p.refuted = aig.False
	}
	p.encode(p.expand(asserted, assumed))
}

// expand passes the new assertions through the first stage, and returns the
// assumptions as it leaves them.
func (p *problem) expand(asserted, assumed []logic.Term) []logic.Term {
	for _, formula := range p.expander.Define(asserted[p.taken:]) {
		p.checked = append(p.checked, formula)
		p.required = append(p.required, p.expander.Formula(formula))
	}
	p.taken = len(asserted)
	expanded := make([]logic.Term, len(assumed))
	for i, formula := range assumed {
		expanded[i] = p.expander.Formula(formula)
	}
	p.required = append(p.required, p.expander.Lemmas()...)
	return expanded
}

func (p *problem) encode(assumed []logic.Term) {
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
	fresh := p.required[p.encoded:]
	p.encoded = len(p.required)
	bits := p.encoder.Encode(slices.Concat(fresh, assumed)...)
	for _, bit := range bits[:len(fresh)] {
		p.search.Require(bit)
	}
	p.assumed = bits[len(fresh):]
	for _, bit := range p.assumed {
		p.search.Literal(bit)
	}
}

// relax gives up a choice that keeps proving wrong, so that a long series of
// checks is encoded only a few times.
func (p *problem) relax(conflict encode.Conflict) {
	const patience = 3
	p.conflicts[conflict]++
	switch {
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
	const nodesPerStep, requestsPerStep = 3, 32
	graph, counted := aig.NewGraph(), 0
	graph.Poll = func() {
		p.meter.Steps((graph.Len()-counted)/nodesPerStep + aig.PollInterval/requestsPerStep)
		counted = graph.Len()
	}
	p.graph, p.encoded = graph, 0
	p.search = solve.New(graph, sat.New())
	p.search.OneSided = true
	p.search.OnClause = p.noteClause
	p.encoder = encode.New(p.store, &p.meter, graph, p.search.Require, p.options)
}

func (p *problem) noteClause(clause []sat.Lit) {
	p.meter.Step()
	if p.recorder != nil {
		literals := make([]int32, len(clause))
		for i, literal := range clause {
			literals[i] = literal.DIMACS()
		}
		p.recorder.Add(literals...)
	}
}

// satisfied reads the model in an assignment, and checks it.
func (p *problem) satisfied(assignment aig.Assignment, assumed []logic.Term, query solver.Query) (solver.Result, error) {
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

// unsatisfied returns the answer Unsat, with a core if the query wants one.
func (p *problem) unsatisfied(assumed []logic.Term, query solver.Query) solver.Result {
	if len(p.assumed) == 1 {
		p.refuted = p.assumed[0]
	}
	result := solver.Result{Status: solver.Unsat}
	if query.Core {
		failed := p.search.Failed()
		for i, bit := range p.assumed {
			if failed(bit) {
				result.Core = append(result.Core, assumed[i])
			}
		}
	}
	return result
}
