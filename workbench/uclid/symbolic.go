package uclid

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"go.starlark.net/starlark"

	"assay/engines/base/files/plainjson"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/trace"
	"assay/plotting"
	"assay/workbench/cell"
	"assay/workbench/query"
	"assay/workbench/result"
)

// A Symbolic is a symbolic simulation: some expressions as terms, at each step.
type Symbolic struct {
	model *Model
	start system.Start
	names []string
	terms [][]logic.Term // by step, then by name
	// printed returns the text of the terms by step and name, and the parts that they share. Its callers must not change them.
	printed func() ([][]string, []logic.Definition)
	size    func() int
}

// Symbolic simulates the given expressions or, with none, every state variable.
func (m *Model) Symbolic(ctx context.Context, steps int, start system.Start, show []string) (*Symbolic, error) {
	signals, err := m.scope(nil).Signals(ctx, show)
	if err != nil {
		return nil, err
	}
	for _, variable := range m.System.State {
		if len(show) == 0 && variable.Role == system.Declared {
			signals = append(signals, trace.Signal{Name: m.Store.Name(variable.Symbol), Term: variable.Symbol})
		}
	}
	unrolling := m.System.Unroll(start)
	simulation := &Symbolic{model: m, start: start, terms: make([][]logic.Term, steps+1)}
	for step := range simulation.terms {
		if err := unrolling.Extend(ctx, step); errors.Is(err, context.DeadlineExceeded) {
			return nil, fmt.Errorf("the time limit was reached at step %d", step)
		} else if err != nil {
			return nil, err
		}
		for _, shown := range signals {
			simulation.terms[step] = append(simulation.terms[step], unrolling.At(step, shown.Term))
		}
	}
	for _, shown := range signals {
		simulation.names = append(simulation.names, shown.Name)
	}
	simulation.printed = sync.OnceValues(simulation.print)
	simulation.size = sync.OnceValue(func() int { return m.Store.Size(slices.Concat(simulation.terms...)...) })
	return simulation, nil
}

func (s *Symbolic) print() ([][]string, []logic.Definition) {
	flat, definitions := s.model.Store.Print(slices.Concat(s.terms...)...)
	byStep := make([][]string, len(s.terms))
	for step := range byStep {
		byStep[step] = flat[step*len(s.names) : (step+1)*len(s.names)]
	}
	return byStep, definitions
}

// View returns each term at step 0 and wherever it changes.
func (s *Symbolic) View() plotting.View {
	const firstRows = 25 // are never left out, so a shared term can be defined in one
	printed, definitions := s.printed()
	table := plotting.Table{Columns: []string{"step", "name", "term"}}
	pending := map[string]string{}
	for _, definition := range definitions {
		pending[definition.Name] = definition.Text
	}
	for step, terms := range s.terms {
		for index, term := range terms {
			if step > 0 && term == s.terms[step-1][index] {
				continue
			}
			text := printed[step][index]
			if meaning, named := pending[text]; named && len(table.Rows) < firstRows {
				delete(pending, text)
				text += " = " + meaning
			}
			table.Add(plotting.Int(step), plotting.Code(s.names[index]), plotting.Code(text))
		}
	}
	definitions = slices.DeleteFunc(slices.Clone(definitions), func(d logic.Definition) bool { return pending[d.Name] == "" })
	origin := "initialisation"
	if s.start == system.Arbitrary {
		origin = "any state"
	}
	return plotting.Page{
		plotting.Paragraph(fmt.Sprintf("Steps 0 to %d from %s, as %s.", len(s.terms)-1, origin,
			result.Count(s.size(), "distinct term"))),
		table, query.Definitions(definitions),
		plotting.Note("A term is listed when it changes. x@0 is the arbitrary first value of x, " +
			"and i@n the input that leads to step n. Assumptions are not shown."),
	}
}

// MarshalJSON returns what `assay check --symbolic --json` prints.
func (s *Symbolic) MarshalJSON() ([]byte, error) {
	printed, definitions := s.printed()
	shared := map[string]string{}
	for _, definition := range definitions {
		shared[definition.Name] = definition.Text
	}
	return plainjson.Indented(struct {
		Names []string          `json:"names"`
		Steps [][]string        `json:"steps"`
		Where map[string]string `json:"where"`
		Size  int               `json:"size"`
	}{s.names, printed, shared, s.size()})
}

// termOf returns the term for the arguments expression and step.
func (s *Symbolic) termOf(call *cell.Call) (logic.Term, error) {
	step := call.Index("step", len(s.terms))
	if index := slices.Index(s.names, call.String("expression")); index >= 0 {
		return s.terms[step][index], nil
	}
	// The expression may need state for past values, which only a new unrolling has.
	other, err := s.model.Symbolic(call.Context, step, s.start, []string{call.String("expression")})
	if err != nil {
		return logic.None, err
	}
	return other.terms[step][0], nil
}

func symbolicTopic() topic {
	return topic{classes: []cell.Described{symbolicClass()}, methods: []cell.Method[*Model]{{
		Name: "symbolic", Summary: "Simulates the model on symbols, and shows the state at each step as terms.",
		Parameters: []cell.Parameter{
			{Name: "steps", Default: "3", Doc: "the number of transitions",
				Flag: cell.Flag{Name: "symbolic", Help: "Prints the state at steps 0 to N as terms."}}, showParameter(),
			{Name: "start", Default: `"init"`, Doc: `where to start: "init", or "any" for an arbitrary state`,
				Choices: []string{"init", "any"}},
			cell.FailingTimeout(),
		},
		Returns: "a symbolic_simulation", Example: `counter.symbolic(2).term("count", 1)`,
		Run: func(m *Model, call *cell.Call) (starlark.Value, error) {
			start := system.Start(call.Choice("start") == "any")
			simulation, err := m.Symbolic(call.Context, call.IntIn("steps", 0, system.MaxSteps), start, call.Selection("show"))
			return result.Return(symbolicClass(), simulation, err)
		},
	}}}
}

func symbolicClass() *cell.Class[*Symbolic] {
	parameters := []cell.Parameter{{Name: "expression", Doc: "in the model's language"},
		{Name: "step", Default: "-1", Doc: "negative counts from the end"}}
	return &cell.Class[*Symbolic]{
		Name: "symbolic_simulation", Summary: "The state at each step, as terms over the first values and the inputs.",
		Attributes: []cell.Attribute[*Symbolic]{
			{Name: "names", Doc: "what is shown", Get: func(s *Symbolic) starlark.Value { return cell.Strings(s.names) }},
			{Name: "size", Doc: "the number of distinct terms in all steps",
				Get: func(s *Symbolic) starlark.Value { return cell.Int(s.size()) }},
		},
		Methods: []cell.Method[*Symbolic]{{
			Name: "term", Summary: "Returns an expression's term at a step, as text.", Parameters: parameters,
			Run: func(s *Symbolic, call *cell.Call) (starlark.Value, error) {
				term, err := s.termOf(call)
				if err != nil {
					return nil, err
				}
				return cell.String(s.model.Store.String(term)), nil
			},
		}, {
			Name: "circuit", Summary: "Draws an expression's term at a step.", Parameters: parameters, Returns: "a picture",
			Run: func(s *Symbolic, call *cell.Call) (starlark.Value, error) {
				term, err := s.termOf(call)
				if err != nil {
					return nil, err
				}
				return query.Picture(s.model.Store, term, result.Shortened(call.String("expression"), 30))
			},
		}},
		View: (*Symbolic).View,
		JSON: (*Symbolic).MarshalJSON,
	}
}
