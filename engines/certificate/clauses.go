package certificate

import (
	"context"

	"assay/engines/aig"
	"assay/engines/aig/blast"
	"assay/engines/logic"
	"assay/engines/system"
)

// Clauses is a propositional formula that is unsatisfiable exactly if some obligations are all met.
// Its literals are twice a variable, plus one if negated, and its variables are below Variables.
type Clauses struct {
	Variables int
	List      [][]uint32
	// Cases are the gates of the clause that says that some obligation is not met. They are advice:
	// a solver does best to refute them one at a time, but a proof must end in the empty clause.
	Cases []aig.Lit
	// Further advice: the gates that the clauses define, those that they require, and the literal of each gate that has one.
	Graph    *aig.Graph
	Required []aig.Lit
	Literal  func(aig.Lit) (uint32, bool)
}

// Blast turns some obligations of one plan, in its order, into clauses. Its error
// wraps blast.ErrNotFinite or blast.ErrTooLarge if there are no such clauses, or is that of ctx.
func (p *Plan) Blast(ctx context.Context, obligations []*Obligation) (*Clauses, error) {
	store, graph := p.System.Store, aig.NewGraph()
	blaster := blast.New(store, graph)
	// The hypotheses of the first obligation are those of all. The later ones bind only the obligations after them.
	var required, cases []aig.Lit
	later, known := aig.True, 0
	for number, o := range obligations {
		for ; known < len(o.Hypotheses); known++ {
			hypothesis, err := blaster.Formula(ctx, o.Hypotheses[known].Formula)
			if err != nil {
				return nil, err
			}
			if number == 0 {
				required = append(required, hypothesis)
			} else {
				later = graph.And(later, hypothesis)
			}
		}
		for _, conjunct := range p.casesOf(o) {
			holds, err := blaster.Formula(ctx, conjunct)
			if err != nil {
				return nil, err
			}
			cases = append(cases, graph.And(later, holds.Not()))
		}
	}
	return encode(graph, required, cases), nil
}

// casesOf returns formulas whose conjunction says that an obligation's claim holds. A claim such as an invariant has one for each
// of its clauses. Over many steps it is left whole, since each case costs a solver a pass over all the steps before it.
func (p *Plan) casesOf(o *Obligation) []logic.Term {
	holds := p.System.Store.Not(o.Violation)
	if o.Step > p.firstChecked+1 {
		return []logic.Term{holds}
	}
	return system.Conjuncts(p.System.Store, holds)
}

func encode(graph *aig.Graph, required, cases []aig.Lit) *Clauses {
	clauses := &Clauses{}
	encoder := aig.NewEncoder(graph, func(clause ...uint32) { clauses.List = append(clauses.List, append([]uint32{}, clause...)) })
	for _, hypothesis := range required {
		encoder.Require(hypothesis)
	}
	encoder.Require(cases...)
	for _, one := range cases {
		if _, encoded := encoder.Known(one); encoded && !one.IsConst() {
			clauses.Cases = append(clauses.Cases, one)
		}
	}
	clauses.Variables = encoder.Variables() + 1
	clauses.Graph, clauses.Required, clauses.Literal = graph, required, encoder.Known
	return clauses
}

// Formula returns one formula that is unsatisfiable exactly if some obligations of one plan, in its order, are all met.
func (p *Plan) Formula(obligations []*Obligation) logic.Term {
	store := p.System.Store
	var cases []logic.Term
	reached, known := logic.True, 0
	for _, o := range obligations {
		for ; known < len(o.Hypotheses); known++ {
			reached = store.And(reached, o.Hypotheses[known].Formula)
		}
		cases = append(cases, store.And(reached, o.Violation))
	}
	return store.Or(cases...)
}
