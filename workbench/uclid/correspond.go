package uclid

import (
	"context"
	"fmt"

	"go.starlark.net/starlark"

	"assay/engines/base/source"
	"assay/engines/control"
	"assay/engines/flushing"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/uclid"
	"assay/engines/uclid/typecheck"
	"assay/workbench/cell"
	"assay/workbench/correspond"
	"assay/workbench/result"
)

func correspondenceTopic() topic {
	parameters := correspond.Parameters("model", "an expression", "the name of an invariant or a Boolean expression")
	return topic{classes: []cell.Described{correspondenceClass()}, methods: []cell.Method[*Model]{{
		Name: "corresponds", Summary: correspond.Summary,
		Details:    correspond.Details + " So are constants and functions.",
		Parameters: result.WithProof(append(parameters, showParameter())...), Returns: "a model_correspondence",
		Example: `late = uclid.parse("""module late {
  input go : boolean; input x : integer; var total, held : integer; var busy : boolean;
  init { total = 0; busy = false; }
  next { busy' = go; held' = x; if (busy) { total' = total + held; } }
}""")
prompt = uclid.parse("module prompt { input x : integer; var total : integer; init { total = 0; } next { total' = total + x; } }")
expect(late.corresponds(prompt, flush="!go"), "proved")`,
		Run: (*Model).corresponds,
	}}}
}

func correspondenceClass() *cell.Class[*correspond.Report] {
	return correspond.Class("model_correspondence", traceClass())
}

func (m *Model) corresponds(call *cell.Call) (starlark.Value, error) {
	given, isModel := modelClass().From(call.Value("specification"))
	if !isModel {
		call.Reject("specification", "a model")
	}
	defer m.keepWarnings()()
	// Reading is bounded, and a time limit is for the checks.
	reading, options := context.WithoutCancel(call.Context), given.options
	options.Store = m.Store
	specification, err := uclid.Load(reading, options, given.files...)
	if err != nil {
		return nil, err
	}
	for _, module := range []*typecheck.Module{m.Main, specification.Main} {
		if module.Runs > 1 {
			return nil, fmt.Errorf("%s relates %d runs, as with a hyperinvariant or a hyperaxiom, but flushing follows one; "+
				"leave out what relates them", module.Name, module.Runs)
		}
	}
	specified, err := specification.Specification()
	if err != nil {
		return nil, err
	}
	question, err := m.correspondence(reading, call, specified)
	if err != nil {
		return nil, err
	}
	shown, err := m.scope(nil).Signals(reading, call.Selection("show"))
	if err != nil {
		return nil, err
	}
	found, err := flushing.Check(call.Context, question, result.Options(call))
	if err != nil {
		return nil, err
	}
	report := correspond.NewReport(found, m.Store, m.scope(nil), shown, "")
	report.Files, report.Warnings = m.files, result.Texts(m.Warnings)
	return correspondenceClass().New(report), nil
}

// correspondence reads what a call says about the pipeline.
func (m *Model) correspondence(ctx context.Context, call *cell.Call, specification *system.System) (flushing.Question, error) {
	question := flushing.Question{Specification: flushing.Machine{System: specification}, Options: correspond.Options(call)}
	read := func(name, text string) (logic.Term, error) {
		return m.Expression(ctx, source.File{Name: name, Text: text}, nil)
	}
	question.Declared = flushing.Names(specification)
	pairs := correspond.Shared(call)
	if pairs == nil {
		for _, name := range question.Declared {
			pairs = append(pairs, [2]string{name, name})
		}
	}
	for _, pair := range pairs {
		term, err := read("shared", pair[1])
		if err != nil {
			return question, err
		}
		question.Shared = append(question.Shared, flushing.Pair{Name: pair[0], Pipeline: term})
	}
	if call.Given("issue") {
		term, err := read("issue", call.String("issue"))
		if err != nil {
			return question, err
		}
		question.Issue = m.onNewInputs(term)
	}
	var invariants []uclid.Property
	if !call.Given("invariants") || len(call.Strings("invariants")) > 0 {
		var err error
		invariants, err = control.SelectAll(ctx, m.Model, call.Selection("invariants"))
		if err != nil {
			return question, err
		}
	}
	question.Pipeline.System = m.SystemWith(invariants)
	return question, nil
}

// onNewInputs makes an expression read the inputs of the step that is about to be taken, as one in a next block does.
func (m *Model) onNewInputs(term logic.Term) logic.Term {
	substitution := m.Store.NewSubstitution()
	for _, variable := range m.System.State {
		if variable.Role == system.Latch {
			substitution.Bind(variable.Symbol, variable.Next)
		}
	}
	return substitution.Apply(term)
}
