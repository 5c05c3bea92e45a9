package formal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/base/source"
	"assay/engines/check"
	"assay/engines/check/termlevel"
	"assay/engines/logic"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/model"
	"assay/engines/solver"
	"assay/engines/system"
	"assay/engines/system/transform"
)

// A TermLevel is the term-level model of a design's safety assertions, with its ties to the source.
type TermLevel struct {
	*termlevel.Abstraction
	Graph *graph.Graph
	// Functions stand for the operators, and Variables are the inputs and registers that have lost their bits.
	Functions []Function
	Variables []Variable
	// Signals has the name that the source has for a term of the model, where it has one.
	Signals map[logic.Term]string
	// Caveats say what the model leaves out or takes on trust.
	Caveats []string
}

// A Function is an uninterpreted function, with the statements that use its operator.
type Function struct {
	logic.Func
	Places []source.Position
}

// A Variable is a symbol of a term-level model, with the place of its declaration.
type Variable struct {
	Symbol   logic.Term
	Position source.Position
}

// TermLevel makes the term-level model of the subject. Words of leastWidth bits or more become uninterpreted;
// with 0, the choice is the model checker's. The model is given the laws that runs of some steps need, at least.
func (s *Subject) TermLevel(ctx context.Context, leastWidth, steps int, factory solver.Factory) (*TermLevel, error) {
	m, err := s.wholeModel(ctx)
	if err != nil {
		return nil, err
	}
	t, bits := &TermLevel{Graph: m.Graph, Signals: map[logic.Term]string{}}, *m.System
	bits.Properties, bits.Fairness = nil, nil
	for _, property := range m.System.Properties {
		if property.Kind == system.Safety {
			property.Trigger = logic.None
			bits.Properties = append(bits.Properties, property)
		} else {
			t.Caveats = append(t.Caveats, fmt.Sprintf("the %s property %s is left out", property.Kind, property.Name))
		}
	}
	for _, cause := range m.Trusted(m.Added...) {
		t.Caveats = append(t.Caveats, system.Assumption{Name: cause.Message, Position: cause.Position}.String())
	}
	switch {
	case len(bits.Properties) == 0:
		return nil, errors.New("a term-level model is made for safety assertions, and there is none; give one in properties")
	case !transform.HasWordForm(&bits):
		return nil, errors.New("a design has no term-level model if it has a large table of constants, or a loop fills a large memory")
	}
	choice := termlevel.Choose(ctx, &bits)
	if leastWidth > 0 {
		swapped := choice.Swapped
		choice = termlevel.OnlyWide(bits.Store, bits.Terms(), leastWidth)
		choice.Swapped = swapped
	}
	t.Abstraction, err = abstract(ctx, &bits, choice, steps, factory)
	if err != nil {
		return nil, err
	}
	t.findVariables(m)
	t.findFunctions(m)
	return t, nil
}

// abstract is termlevel.Abstract. If a brief search finds a counterexample in the model, it goes on to that step, a few times.
func abstract(
	ctx context.Context, s *system.System, choice transform.Choice, steps int, factory solver.Factory,
) (*termlevel.Abstraction, error) {
	const rounds, briefly = 4, budget.Second / 2
	for round := 1; ; round++ {
		found, err := termlevel.Abstract(ctx, s, choice, steps, factory)
		if err != nil || found.Faithful <= steps || round == rounds {
			return found, err
		}
		checked, err := check.Prove(ctx, found.System, check.Options{Solver: factory, Work: briefly, FirstFailure: true})
		if err != nil || checked.Counterexample() == nil {
			return found, err
		}
		steps = 2 * max(steps, checked.Counterexample().Step)
	}
}

func (t *TermLevel) findVariables(m *model.Model) {
	g, store := t.Graph, t.System.Store
	note := func(symbol logic.Term, position source.Position) {
		if abstract := t.Words.Term(symbol); store.Sort(abstract) != store.Sort(symbol) {
			t.Variables = append(t.Variables, Variable{abstract, position})
		}
	}
	for _, n := range m.Cone.Inputs {
		note(m.Term(n), g.Signals[g.At(n).Index].Position)
	}
	for index, n := range m.Cone.States {
		register := g.Registers[g.At(n).Index]
		declared := register.Position
		if !register.Past {
			declared = g.Signals[register.Signal].Position
		}
		note(m.System.State[index].Symbol, declared)
	}
	for _, signal := range slices.Backward(g.Signals) { // so that the first of several names wins
		if m.Cone.Contains(signal.Node) {
			t.Signals[t.Words.Term(m.Term(signal.Node))] = signal.Name
		}
	}
}

// findFunctions gives each function the statements in whose own expressions its operator stands.
func (t *TermLevel) findFunctions(m *model.Model) {
	g, store := t.Graph, t.System.Store
	indices := map[logic.Func]int{}
	for term := range store.Walk(t.System.Terms()...) {
		if store.Op(term) != logic.OpApply {
			continue
		}
		if _, listed := indices[store.Func(term)]; !listed {
			indices[store.Func(term)], t.Functions = len(t.Functions), append(t.Functions, Function{Func: store.Func(term)})
		}
	}
	// A node's users come after it, so it can take its statements from them.
	statements := map[graph.Node][]source.Position{}
	for _, n := range slices.Backward(m.Cone.Nodes) {
		d := g.At(n)
		if d.Statement != 0 && d.Op != graph.Branch {
			statements[n] = []source.Position{g.Statements[d.Statement].Span.Start}
		}
		for _, argument := range d.Args() {
			if len(g.At(argument).Args()) > 0 {
				statements[argument] = withPlaces(statements[argument], statements[n])
			}
		}
		for _, function := range t.functionsAt(m, n) {
			if index, used := indices[function]; used {
				t.Functions[index].Places = withPlaces(t.Functions[index].Places, statements[n])
			}
		}
	}
}

// functionsAt returns the functions that a node applies, and that its arguments do not.
func (t *TermLevel) functionsAt(m *model.Model, n graph.Node) (functions []logic.Func) {
	store := t.System.Store
	var operands []logic.Term
	for _, argument := range t.Graph.At(n).Args() {
		operands = append(operands, t.Words.Term(m.Term(argument)))
	}
	for pending := []logic.Term{t.Words.Term(m.Term(n))}; len(pending) > 0; pending = pending[1:] {
		switch term := pending[0]; {
		case slices.Contains(operands, term):
		case store.Op(term) == logic.OpApply:
			functions = append(functions, store.Func(term))
		case store.Op(term) == logic.OpConcat: // a field that is read in pieces
			pending = append(pending, store.Args(term)...)
		}
	}
	return functions
}

func withPlaces(places, more []source.Position) []source.Position {
	for _, place := range more {
		place.Column = 0
		if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}
