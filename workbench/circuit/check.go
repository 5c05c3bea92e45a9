package circuit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/aig/aiger"
	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/workbench/cell"
	"assay/workbench/result"
)

// A Report is the result of a check of a circuit.
type Report struct {
	*result.Result
	circuit *Circuit
	chosen  []int // the circuit's property behind each outcome
}

// A method is check.Prove, or check.Bound with its last step.
type method func(context.Context, *system.System, check.Options) (*check.Result, error)

func checkMethods() []cell.Method[*Circuit] {
	properties := cell.Parameter{
		Name: "properties", Default: "None", Doc: "the name of a property, or a list of them; None takes all",
		Flag: cell.Flag{Kind: cell.Separated, Placeholder: "P", Aliases: []string{"property"}},
	}
	show := cell.Parameter{
		Name: "show", Default: "None", Doc: "the name of a signal or a list of them, to show in place of all the inputs and state",
		Flag: cell.Flag{Kind: cell.Separated, Placeholder: "E"},
	}
	steps := cell.Parameter{
		Name: "steps", Doc: "the number of transitions; steps 0 to `steps` are checked",
		Flag: cell.Flag{Kind: cell.Integer, Name: "bmc", Help: "Looks for a violation in steps 0 to N."},
	}
	return []cell.Method[*Circuit]{{
		Name: "prove", Summary: "Settles each property for all time, by any means.",
		Parameters: result.WithProof(properties, show), Returns: "a circuit_result",
		Example: "bug = counter.prove()\nexpect(bug.trace.eval(\"count\"), [0, 1, 2, 3])",
		Run:     func(c *Circuit, call *cell.Call) (starlark.Value, error) { return c.check(call, check.Prove) },
	}, {
		Name: "bmc", Summary: "Looks for a violation in the first steps.",
		Details:    "The verdict is at best `bounded`.",
		Parameters: result.WithSolver(steps, properties, show), Returns: "a circuit_result", Example: `expect(counter.bmc(2), "bounded")`,
		Run: func(c *Circuit, call *cell.Call) (starlark.Value, error) {
			last := call.IntIn("steps", 0, system.MaxSteps)
			return c.check(call, func(ctx context.Context, s *system.System, options check.Options) (*check.Result, error) {
				return check.Bound(ctx, s, last, options)
			})
		},
	}}
}

func (c *Circuit) check(call *cell.Call, run method) (starlark.Value, error) {
	c, err := c.renewed(call.Context)
	if err != nil {
		return nil, err
	}
	chosen, err := c.choose(call.Selection("properties"))
	if err != nil {
		return nil, err
	}
	scope := result.Scope{Name: c.system.Name, Read: c.signal}
	shown, err := scope.Signals(call.Context, call.Selection("show"))
	if err != nil {
		return nil, err
	}
	asked := *c.system
	asked.Properties = nil
	for _, index := range chosen {
		asked.Properties = append(asked.Properties, c.system.Properties[index])
	}
	checked, err := run(call.Context, &asked, result.Options(call))
	if checked == nil {
		return nil, err
	}
	checked.Notes = append(checked.Notes, c.notes...)
	shared := &result.Result{
		Result: checked, Store: asked.Store,
		TraceOf: func(witness *check.Check) *result.Trace {
			return result.NewTrace(witness.Trace, scope, shown).Ending(witness)
		},
	}
	if c.format == "BTOR2" {
		shared.Files = []source.File{c.file}
	}
	return result.Return(reportClass(), &Report{shared, c, chosen}, err)
}

// choose returns the numbers of the properties with these names, or of all if there are no names.
func (c *Circuit) choose(names []string) (chosen []int, err error) {
	all := c.propertyNames()
	for _, name := range names {
		if !slices.Contains(all, name) && !slices.Contains(c.stems, name) {
			return nil, fmt.Errorf("there is no property %s%s", name, source.Suggestion(name, all))
		}
	}
	for index := range all {
		if names == nil || slices.ContainsFunc(names, func(name string) bool { return c.isCalled(index, name) }) {
			chosen = append(chosen, index)
		}
	}
	return chosen, nil
}

// writeWitness writes the counterexample of a refuted outcome in the format of the circuit's own file.
func (r *Report) writeWitness(w io.Writer, outcome int) error {
	failure := r.Properties[outcome].Witness
	return r.circuit.writeWitness(w, r.chosen[outcome], failure.Stimulus, failure.Trace.Len()-1)
}

// provesSafety reports whether every bad state of the file was shown to be unreachable, and there is nothing else to prove.
func (r *Report) provesSafety() bool {
	return r.Verdict == verdict.Proved && len(r.chosen) == len(r.circuit.system.Properties) &&
		!slices.ContainsFunc(r.Properties, func(outcome check.Outcome) bool { return outcome.Kind != system.Safety })
}

func (r *Report) writeWitnessCircuit(ctx context.Context, w io.Writer, form aiger.Form) error {
	var invariants []logic.Term
	for _, invariant := range r.Invariants {
		invariants = append(invariants, invariant.Condition)
	}
	k := 1
	for _, outcome := range r.Properties {
		k = max(k, outcome.K)
	}
	witness, err := r.circuit.bits.WitnessCircuit(ctx, invariants, k)
	if err != nil {
		return err
	}
	return witness.Write(w, form)
}

func (r *Report) witnessCircuit(call *cell.Call) (starlark.Value, error) {
	switch {
	case r.circuit.bits == nil:
		return nil, errors.New("a witness circuit is made only of an AIGER file; export the circuit as one, and prove that")
	case !r.provesSafety():
		return nil, errors.New("a witness circuit needs a proof of every bad state, in a file without justice properties")
	}
	form := aiger.Form(call.Given("path") && !strings.EqualFold(filepath.Ext(call.String("path")), ".aag"))
	return call.Export(func(w io.Writer) error { return r.writeWitnessCircuit(call.Context, w, form) })
}

// WriteWitnesses writes into a folder a witness for each refuted property, or the witness circuit of an AIGER file that is proved.
func (r *Report) WriteWitnesses(ctx context.Context, folder string) error {
	if r.circuit.bits != nil && r.provesSafety() {
		return result.WriteInto(folder, "proof.aig", func(w io.Writer) error { return r.writeWitnessCircuit(ctx, w, aiger.Binary) })
	}
	labels := r.circuit.system.PropertyLabels()
	for index, outcome := range r.Properties {
		if outcome.Verdict != verdict.Refuted {
			continue
		}
		name := labels[r.chosen[index]] + ".wit"
		if err := result.WriteInto(folder, name, func(w io.Writer) error { return r.writeWitness(w, index) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) witness(call *cell.Call) (starlark.Value, error) {
	for index, outcome := range r.Properties {
		isAsked := !call.Given("property") || r.circuit.isCalled(r.chosen[index], call.String("property"))
		if isAsked && outcome.Verdict == verdict.Refuted {
			return call.Export(func(w io.Writer) error { return r.writeWitness(w, index) })
		}
	}
	if call.Given("property") {
		return nil, fmt.Errorf("no property %s was refuted, so there is no witness", call.String("property"))
	}
	return nil, errors.New("no property was refuted, so there is no witness")
}

func traceClass() *cell.Class[*result.Trace] {
	return result.TraceClass(result.TraceWords{
		Details:    "Step 0 is the initial state. The inputs of a step are those that the transition from it reads. " + result.ValueRules,
		Expression: "the name of a signal",
	})
}

func reportClass() *cell.Class[*Report] {
	class := result.Class[*Report]("circuit_result", "The result of a circuit's `prove` or `bmc`.", traceClass())
	class.Methods = append(class.Methods, cell.Method[*Report]{
		Name: "witness", Summary: "Writes a counterexample as a witness in the circuit's own format, for btorsim or aigsim.",
		Parameters: []cell.Parameter{
			cell.ExportPath(), {Name: "property", Default: "None", Doc: "its name; None takes the first that is refuted"},
		},
		Returns: "the text, or None", Example: `print(bug.witness())`,
		Run: (*Report).witness,
	}, cell.Method[*Report]{
		Name: "witness_circuit", Summary: "Writes the proof of an AIGER file as a witness circuit, which the competitions ask for.",
		Details:    "A file is binary unless it ends in .aag.",
		Parameters: []cell.Parameter{cell.ExportPath()}, Returns: "the text, or None",
		Example: `circuit.parse("aag 1 0 1 0 0 1\n2 2\n2\n").prove().witness_circuit("proof.aig")`,
		Run:     (*Report).witnessCircuit,
	})
	return class
}
