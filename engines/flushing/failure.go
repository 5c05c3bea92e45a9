package flushing

import (
	"slices"

	"assay/engines/base/verdict"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/trace"
)

// A Failure says where the shared states that a claim compares differ. The claim's check has the run of the pipeline.
type Failure struct {
	// Flushing is the first step of the trace in which the pipeline is flushed for the comparison, or -1.
	Flushing int
	// Titles name the states. The last is the one in which the trace ends.
	Titles      []string
	Differences []Difference
}

// A Difference is a part of the shared state, or one word of it, with its value under each title.
type Difference struct {
	Name   string
	Values []logic.Value
}

// replay gives a failed check the trace of the pipeline itself, and makes sure that it ends as the formula says.
func (in *inquiry) replay(found *answer) (*Failure, error) {
	store, q, pipeline := in.store, found.query, in.Pipeline
	evaluator := store.NewEvaluator(found.model)
	valueOf := func(term logic.Term) logic.Value {
		value, _ := evaluator.Eval(term) // one that is not valid is shown as unknown
		return value
	}
	stimulus := &system.Stimulus{From: q.shown.from, Start: found.model}
	failure := &Failure{Flushing: -1, Titles: each(q.columns, func(c column) string { return c.title })}
	lastDrive := hurrying
	if len(q.columns) > 0 {
		failure.Flushing, lastDrive = len(q.given.inputs), flushing
	}
	for _, inputs := range append(slices.Clip(q.shown.inputs), q.shown.driven(lastDrive, len(q.shown.inputs))) {
		stimulus.Inputs = append(stimulus.Inputs, each(inputs, valueOf))
	}
	shown := pipeline.Trace(stimulus, stimulus.Last(), pipeline.Signals())
	shown.Partial = found.partial
	shown.NoteReads(found.model, append(slices.Clip(q.hypotheses), q.holds)...)
	found.check.Trace, found.check.Stimulus = shown, stimulus

	for comparison := range q.comparisons {
		for index, p := range in.parts {
			difference := Difference{Name: in.placeName(shown, p, comparison, valueOf)}
			for _, c := range q.columns {
				difference.Values = append(difference.Values, valueOf(in.probe(p.symbol, c.values[index], comparison)))
			}
			last := difference.Values[len(q.columns)-1]
			replayed, err := shown.Eval(stimulus.Last(), in.probe(p.symbol, p.Pipeline, comparison))
			if err == nil && last.Valid() && store.Kind(last.Sort()) != logic.KindRecord && !store.Equal(last, replayed) {
				return nil, verdict.Bugf("the counterexample to %s does not replay: %s differs", found.check.Subject, difference.Name)
			}
			differs := slices.ContainsFunc(difference.Values, func(value logic.Value) bool { return !store.Equal(value, last) })
			isListed := slices.ContainsFunc(failure.Differences, func(other Difference) bool { return other.Name == difference.Name })
			if differs && !isListed {
				failure.Differences = append(failure.Differences, difference)
			}
		}
	}
	return failure, nil
}

// placeName returns the name of a part, with the indices at which a comparison looks at it.
func (d *diagram) placeName(shown *trace.Trace, p part, comparison int, valueOf func(logic.Term) logic.Value) string {
	name := p.Name
	for _, place := range slices.Concat(d.places(p.symbol, comparison)...) {
		name += "[" + shown.Format(valueOf(place)) + "]"
	}
	return name
}
