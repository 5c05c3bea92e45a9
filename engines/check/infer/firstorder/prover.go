package firstorder

import (
	"context"
	"slices"

	"assay/engines/aig"
	"assay/engines/aig/solve"
	"assay/engines/base/budget"
	"assay/engines/check/infer/finite"
	"assay/engines/check/infer/separate"
	"assay/engines/sat"
)

// A prover asks the SAT solver what one step of an instance can do.
type prover struct {
	*solve.Solver
	*instance
	language    *language
	step        finite.Step
	graph       *aig.Graph
	after       aig.Map // each gate of the instance, in the state after the step
	factsAfter  []aig.Lit
	allFalse    []aig.Lit
	activations map[*lemma]aig.Lit
	gates       int // at which it is replaced
	steps       int
	reported    budget.Work
}

// prover returns the prover of a step. The gates of earlier questions slow it down, so it is renewed now and then.
func (l *language) prover(in *instance, number int) *prover {
	old := in.provers[number]
	if old != nil && old.graph.Len() <= old.gates {
		return old
	}
	p := &prover{instance: in, language: l, step: in.Steps[number], graph: in.Graph.Clone(), activations: map[*lemma]aig.Lit{}}
	p.Solver, p.after = solve.New(p.graph, sat.New()), make(aig.Map, in.Graph.Len())
	for _, input := range slices.Concat(in.State, in.Rigid, in.Inputs) {
		p.after[input.Node()] = input
	}
	for _, input := range in.Inputs {
		p.after[input.Node()] = p.graph.Input()
	}
	for bit, input := range in.State {
		p.after[input.Node()], p.allFalse = p.step.Next[bit], append(p.allFalse, input.Not())
	}
	p.graph.Import(in.Graph, p.after, in.Graph.Cone(append(slices.Clip(in.facts), in.Properties, in.Constraints)...))
	p.factsAfter = p.after.Word(in.facts)
	p.Require(in.Axioms)
	p.Require(p.step.Guard)
	if !p.step.Action.Initial {
		p.Require(in.Properties)
	}
	p.gates, p.steps = 2*p.graph.Len()+20000, p.graph.Len()
	if old != nil {
		p.gates = old.gates + old.gates/4
	}
	in.provers[number] = p
	return p
}

func (p *prover) takeWork() budget.Work {
	const workPerStep = budget.Microsecond / 8
	before := p.reported
	p.reported = p.SAT.Work() + budget.Work(p.steps)*workPerStep
	return p.reported - before
}

// gate returns a literal at some values of its variables, given the gates of the facts.
func (p *prover) gate(l separate.Literal, at *separate.Assignment, facts []aig.Lit) aig.Lit {
	p.steps++
	holds := aig.False
	switch l.Kind {
	case separate.Fact:
		holds = facts[p.shape.Fact(l.Atom, at)]
	case separate.Exists:
		for element := range p.shape.Sizes[l.Sort] {
			at[l.Arguments[0]] = element
			holds = p.graph.Or(holds, p.graph.All(p.gatesOf(l.Body, at, facts)...))
		}
	default:
		holds = aig.False.NotIf(l.Compares(at))
	}
	return holds.NotIf(l.Negated)
}

func (p *prover) gatesOf(literals []separate.Literal, at *separate.Assignment, facts []aig.Lit) []aig.Lit {
	gates := make([]aig.Lit, len(literals))
	for index, l := range literals {
		gates[index] = p.gate(l, at, facts)
	}
	return gates
}

// activation returns the literal under which a candidate holds before the step.
func (p *prover) activation(l *lemma) aig.Lit {
	if p.activations[l] != aig.False {
		return p.activations[l]
	}
	p.activations[l] = p.graph.Input()
	for _, at := range p.language.cases(p.instance, l.never, false) {
		clause := append(p.gatesOf(l.never.Literals, &at, p.facts), p.activations[l])
		for index := range clause {
			clause[index] = clause[index].Not()
		}
		p.Require(clause...)
	}
	return p.activations[l]
}

// violation returns the gate that says that the step breaks a lemma. It is false if the step plainly leaves the lemma alone.
func (p *prover) violation(l *lemma, isFailure bool) aig.Lit {
	switch {
	case isFailure:
		return aig.False.NotIf(l.isGoal)
	case l.isGoal:
		return p.graph.And(p.after.Of(p.Constraints), p.after.Of(p.Properties).Not())
	}
	broken := aig.False
	for _, at := range p.language.cases(p.instance, l.never, true) {
		after := p.gatesOf(l.never.Literals, &at, p.factsAfter)
		if p.step.Action.Initial || !slices.Equal(after, p.gatesOf(l.never.Literals, &at, p.facts)) {
			broken = p.graph.Or(broken, p.graph.All(after...))
		}
	}
	return broken
}

// check asks whether a violation is possible in spite of some candidates. If not, it returns those that this rests on.
// A state that it finds has few facts, as reachable states do.
func (p *prover) check(ctx context.Context, violation aig.Lit, assumed []*lemma, limit budget.Work) (status sat.Status, core []*lemma) {
	assumptions := []aig.Lit{violation}
	for _, l := range assumed {
		assumptions = append(assumptions, p.activation(l))
	}
	p.Literal(violation)
	finite.Prefer(p.Solver, p.allFalse)
	status = p.Solve(ctx, limit, assumptions...)
	if status != sat.Unsat {
		return status, nil
	}
	failed := p.Failed()
	return status, slices.DeleteFunc(slices.Clone(assumed), func(l *lemma) bool { return !failed(p.activations[l]) })
}
