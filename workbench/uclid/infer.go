package uclid

import (
	"context"
	"errors"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/base/source"
	"assay/engines/check"
	"assay/engines/control"
	"assay/engines/system/predicate"
	"assay/engines/trace"
	"assay/engines/uclid"
	"assay/workbench/cell"
	"assay/workbench/result"
)

// Inferred is the result of prove or abstract.
type Inferred struct {
	*result.Result
	fixed *check.Abstraction // nil unless it was iterated to a fixed point
}

// An inference is what prove and abstract are asked.
type inference struct {
	properties []uclid.Property
	shown      []trace.Signal
	options    check.Options
}

// inferenceOf reads the arguments that prove and abstract share.
func (m *Model) inferenceOf(call *cell.Call) (asked inference, err error) {
	// Reading is bounded, and a time limit is for the search.
	reading := context.WithoutCancel(call.Context)
	asked.options = result.Options(call)
	asked.options.Predicates, err = m.predicatesOf(reading, call)
	if err != nil {
		return asked, err
	}
	asked.shown, err = m.scope(nil).Signals(reading, call.Selection("show"))
	if err != nil {
		return asked, err
	}
	asked.properties, err = control.SelectAll(reading, m.Model, call.Selection("properties"))
	asked.options.Notation = new(m.Notation(reading))
	return asked, err
}

// predicatesOf returns the predicates that a call gives, or else those that the model declares.
func (m *Model) predicatesOf(ctx context.Context, call *cell.Call) (predicate.Set, error) {
	var predicates, indices []string
	if call.Given("predicates") {
		predicates = call.Strings("predicates")
	}
	if call.Given("index") {
		indices = slices.DeleteFunc(call.Strings("index"), func(text string) bool { return strings.TrimSpace(text) == "" })
	}
	switch {
	case len(predicates) == 0 && len(indices) > 0:
		return predicate.Set{}, errors.New("index variables are for predicates that are passed with them")
	case !call.Given("predicates"):
		return m.Predicates(ctx)
	}
	return m.ReadPredicates(ctx, filesOf("index", indices), filesOf("predicate", predicates))
}

func filesOf(name string, texts []string) []source.File {
	files := make([]source.File, len(texts))
	for index, text := range texts {
		files[index] = source.File{Name: name, Text: text}
	}
	return files
}

func (m *Model) prove(call *cell.Call) (starlark.Value, error) {
	defer m.keepWarnings()()
	asked, err := m.inferenceOf(call)
	if err != nil {
		return nil, err
	}
	found, err := control.Prove(call.Context, m.Model, asked.properties, asked.options)
	if found == nil {
		return nil, err
	}
	return result.Return(proofClass(), m.newInferred(found, nil, asked.shown), err)
}

func (m *Model) abstract(call *cell.Call) (starlark.Value, error) {
	defer m.keepWarnings()()
	asked, err := m.inferenceOf(call)
	if err != nil {
		return nil, err
	}
	// Predicate abstraction is for invariants. A formula of LTL is an error if it was asked for, and otherwise gets a note.
	var skipped []string
	if !call.Given("properties") {
		asked.properties, skipped = control.WithoutFormulas(asked.properties)
	}
	if _, err := control.Invariants(asked.properties); err != nil {
		return nil, err
	}
	fixed, err := check.Abstract(call.Context, m.SystemWith(asked.properties), asked.options)
	if err != nil {
		return nil, err
	}
	fixed.Notes = append(fixed.Notes, skipped...)
	return abstractionClass().New(m.newInferred(&fixed.Result, fixed, asked.shown)), nil
}

func (m *Model) newInferred(found *check.Result, fixed *check.Abstraction, shown []trace.Signal) *Inferred {
	inferred := &Inferred{m.newResult(found, shown), fixed}
	inferred.Sections, inferred.Fields = inferred.findings(), inferred.fields()
	return inferred
}

func inferenceParameters(predicates string) []cell.Parameter {
	return result.WithProof(
		cell.Parameter{Name: "predicates", Default: "None", Doc: predicates,
			Flag: cell.Flag{Kind: cell.Separated, Placeholder: "P",
				Help: "Predicates for --prove and --abstract, in place of the declared ones."}},
		cell.Parameter{Name: "index", Default: "None",
			Doc:  "further index variables for those predicates, as in `\"i, j : client\"`, or a list of such",
			Flag: cell.Flag{Kind: cell.Repeated, Placeholder: "'I : T'", Help: "Index variables for --predicates."}},
		propertiesParameter(), showParameter())
}

func inferenceTopic() topic {
	return topic{classes: []cell.Described{proofClass(), abstractionClass()}, methods: []cell.Method[*Model]{{
		Name: "prove", Summary: "Proves the properties by any means, and finds the invariant that they need.",
		Details: "It checks the invariants and LTL properties of the main module and of its instances. " +
			"Simulation, bounded checking, induction, IC3 and a search for clauses over the predicates take turns. " +
			"If there are no predicates, or they are not enough, it mines some. What it finds is proved again by induction.",
		Parameters: inferenceParameters("Boolean expressions, or comparisons such as `\"compare(x, 3)\"`; " +
			"None takes those that the model declares, and `[]` mines them"),
		Returns: "a proof", Example: "german = uclid.load(\"models/german.ucl\")\nexpect(german.prove(predicates=[]), \"proved\")",
		Run: (*Model).prove,
	}, {
		Name: "abstract", Summary: "Iterates predicate abstraction to a fixed point.",
		Details: "The reached set is the strongest invariant that the predicates can express. If it does not exclude a violation, " +
			"the result is a real trace or else `unknown`, with the predicates that seem to be missing.",
		Parameters: inferenceParameters("Boolean expressions, or comparisons such as `\"compare(x, 3)\"`; " +
			"None takes those that the model declares"),
		Returns: "an abstraction", Example: `expect(uclid.load("models/xy.ucl").abstract().reached, ["EGG", "GGG", "LGG", "LLL"])`,
		Run: (*Model).abstract,
	}}}
}

// inferredClass describes what the results of prove and abstract share.
func inferredClass(name, summary string, own ...cell.Attribute[*Inferred]) *cell.Class[*Inferred] {
	type attribute = cell.Attribute[*Inferred]
	class := result.Class[*Inferred](name, summary, traceClass())
	class.Attributes = slices.Concat(class.Attributes, []attribute{
		{Name: "method",
			Doc: `what decided it: "simulation", "bmc", "small instance", "induction", "ic3", "term-level model", ` +
				`"given predicates", "mined predicates", "predicate abstraction" or None`,
			Get: func(r *Inferred) starlark.Value { return cell.StringOrNone(string(r.Method())) }},
		{Name: "invariants", Doc: "a dict from name to text of the invariants that were found and proved, ready for `with_invariants`",
			Get: func(r *Inferred) starlark.Value {
				var entries []cell.Entry
				for _, invariant := range r.Invariants {
					entries = append(entries, cell.Entry{Key: invariant.Name, Value: cell.String(invariant.Text)})
				}
				return cell.Dict(entries...)
			}},
		{Name: "source", Doc: "the same as declarations, to paste into the model",
			Get: func(r *Inferred) starlark.Value { return cell.String(r.Source()) }},
		{Name: "predicates", Doc: "the given ones, or else the mined ones that the invariants use",
			Get: func(r *Inferred) starlark.Value { return cell.Strings(r.Inference.Predicates) }},
		{Name: "missing", Doc: "predicates that the given ones seem to lack",
			Get: func(r *Inferred) starlark.Value { return cell.Strings(r.Inference.Missing) }},
		{Name: "missing_index", Doc: "any new index variables in those, for the argument `index`",
			Get: func(r *Inferred) starlark.Value { return cell.StringOrNone(r.Inference.MissingIndices) }},
		{Name: "queries", Doc: "how many the search asked",
			Get: func(r *Inferred) starlark.Value { return cell.Int(r.Inference.Queries) }},
	}, own)
	return class
}

func proofClass() *cell.Class[*Inferred] {
	return inferredClass("proof", "The result of `prove`.",
		cell.Attribute[*Inferred]{Name: "mined", Doc: "how many mined predicates the successful search could choose from",
			Get: func(r *Inferred) starlark.Value { return cell.Int(r.Inference.Mined) }},
		cell.Attribute[*Inferred]{Name: "samples", Doc: "how many reachable states the simulation visited",
			Get: func(r *Inferred) starlark.Value { return cell.Int(r.Inference.Samples) }})
}

// reached returns the abstract states after so many iterations, sorted.
func (r *Inferred) reached(iterations int) []string {
	return slices.Sorted(slices.Values(slices.Concat(r.fixed.Added[:iterations]...)))
}

// images counts those computed, with the last, which adds nothing.
func (r *Inferred) images() int {
	if r.fixed.Converged {
		return len(r.fixed.Added)
	}
	return max(len(r.fixed.Added)-1, 0)
}

func abstractionClass() *cell.Class[*Inferred] {
	type attribute = cell.Attribute[*Inferred]
	class := inferredClass("abstraction", "The result of `abstract`.",
		attribute{Name: "iterations", Doc: "the reached set after each iteration, from the initial one on",
			Get: func(r *Inferred) starlark.Value {
				sets := make([][]string, len(r.fixed.Added))
				for iteration := range sets {
					sets[iteration] = r.reached(iteration + 1)
				}
				return cell.List(sets, cell.Strings)
			}},
		attribute{Name: "added", Doc: "the states that each iteration added",
			Get: func(r *Inferred) starlark.Value { return cell.List(r.fixed.Added, cell.Strings) }},
		attribute{Name: "reached", Doc: "the last reached set",
			Get: func(r *Inferred) starlark.Value { return cell.Strings(r.reached(len(r.fixed.Added))) }},
		attribute{Name: "images", Doc: "how many were computed, with the last, which adds nothing",
			Get: func(r *Inferred) starlark.Value { return cell.Int(r.images()) }},
		attribute{Name: "invariant", Doc: "the reached set as one formula, once induction has proved it; else None",
			Get: func(r *Inferred) starlark.Value { return cell.StringOrNone(r.fixed.Formula) }})
	class.Details = "An abstract state is a string with a letter for each predicate: `0` or `1`, or for a comparison `L`, `E` or `G`."
	return class
}
