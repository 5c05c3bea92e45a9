package rtl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/engines/base/source"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/monitor"
	"assay/engines/rtl/replay"
	"assay/engines/rtl/testbench"
	"assay/engines/temporal"
)

// WriteBench returns a Verilog bench that drives the inputs of a run, and checks the signals that a property
// names during one match. It also sets the start state, where the design gives no initial value.
func (d *Design) WriteBench(run *replay.Run, property *monitor.Monitor, match temporal.Match) source.File {
	text := strings.Join(strings.Fields(property.Text), " ")
	comment := fmt.Sprintf("A run of %s that breaks the property\n  %s\nIt is triggered in cycle %d and fails in cycle %d.",
		d.Top, text, match.Trigger, match.End)
	if match.Outcome == temporal.Pending {
		comment = fmt.Sprintf("A run of %s that, if its last cycles repeat for ever, breaks the property\n  %s\nIt is triggered in cycle %d.",
			d.Top, text, match.Trigger)
	}
	if property.Kind == graph.Cover {
		comment = fmt.Sprintf("A run of %s that hits the cover\n  %s\nIt does so in cycle %d.", d.Top, text, match.End)
	}
	first := match.Start - property.Lookback
	if property.Tick != graph.None && d.Timing == graph.Steps { // it samples the step before each tick
		first--
	}
	expectations := d.expectations(run, property.Property, max(first, 0), match.End)
	bench := testbench.Write(run, d.Sources.Parameters, expectations, comment+" The bench prints the signals that it reads.")
	return source.File{Name: "assay_bench.v", Text: bench}
}

// expectations returns the run's values of the signals that a property names,
// in the cycles from..to inclusive. Of a memory it gives the words that the property reads.
func (d *Design) expectations(run *replay.Run, property *graph.Property, from, to int) (expectations []testbench.Expectation) {
	reads := d.wordsRead(property)
	for cycle := from; cycle <= to; cycle++ {
		expect := func(name string, n graph.Node) {
			expectations = append(expectations, testbench.Expectation{Cycle: cycle, Signal: name, Value: run.Value(n, cycle).Chosen()})
		}
		for _, index := range property.Signals {
			if signal := d.Signals[index]; d.Memory(signal.Node) == nil && d.At(signal.Node).Op != graph.Refused {
				expect(signal.Name, signal.Node)
			}
		}
		for _, read := range reads {
			memory := d.Memory(d.At(read).Arguments[0])
			if address := run.Value(d.At(read).Arguments[1], cycle).Uint64(); address < uint64(memory.Words) {
				expect(d.Signals[memory.Signal].Word(address), read)
			}
		}
	}
	return expectations
}

// wordsRead returns the Read nodes in a property's own expressions.
func (d *Design) wordsRead(property *graph.Property) (reads []graph.Node) {
	property.Walk(func(n graph.Node) (next []graph.Node) {
		switch definition := d.At(n); {
		case definition.Op == graph.Read:
			reads, next = append(reads, n), []graph.Node{definition.Arguments[1]}
		case definition.Op == graph.State && d.Registers[definition.Index].Past:
			next = []graph.Node{d.Registers[definition.Index].Next}
		case definition.Op != graph.Assign:
			next = definition.Args()
		}
		return next
	})
	return reads
}

// simulation returns the design alone, for a bench of Assay's. The caller removes its scratch folder.
// The modules that came from library folders become sources, so that they too lose their SVA and their side effects.
func (d *Design) simulation() (*testbench.Project, error) {
	if d.Timing == graph.Lockstep || d.Timing == graph.Steps && d.GlobalClock {
		return nil, errors.New("a simulator has no global clock")
	}
	project, err := d.project(Bench{})
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(d.Files)) {
		listed := slices.ContainsFunc(project.Units, func(u testbench.Unit) bool { return absolute(u.Name) == absolute(name) })
		if !listed && slices.Contains(project.Folders, filepath.Dir(absolute(name))) && len(Modules(d.Files[name])) > 0 {
			project.Units = append(project.Units, testbench.Unit{File: d.Files[name], Library: true})
		}
	}
	project.Folders, project.Parameters, project.Incomplete = nil, d.Sources.Parameters, len(d.Sources.BlackBoxes) > 0
	return project, nil
}

// Compare has a simulator repeat a run of the model, and compares the two. Its error says why that could not be done.
func (d *Design) Compare(ctx context.Context, simulator testbench.Simulator, trial testbench.Trial) (*testbench.Comparison, error) {
	project, err := d.simulation()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(project.Scratch)
	return project.Compare(ctx, simulator, trial)
}

// A Confirmation is what simulators made of a counterexample. At most one field is set.
type Confirmation struct {
	Simulator     testbench.Simulator // it ran the bench, and saw what was predicted
	Contradiction string              // a phrase: the run is no run of the design in a simulator
	Unconfirmed   string              // a phrase: why nothing can be said
}

// ConfirmTogether reports which of some benches from WriteBench meet their expectations, in one run of Icarus.
// It reports none if their instances of the design would share a variable.
func (d *Design) ConfirmTogether(ctx context.Context, benches []string) []bool {
	if slices.ContainsFunc(d.Signals, func(s graph.Signal) bool { return strings.Contains(s.Name, "::") }) {
		return make([]bool, len(benches))
	}
	project, err := d.simulation()
	if err != nil {
		return make([]bool, len(benches))
	}
	defer os.RemoveAll(project.Scratch)
	return project.ConfirmTogether(ctx, benches)
}

// Confirm runs a bench from WriteBench in the first of some simulators that can. The trial has the bench's run.
// Its error is that of the context.
func (d *Design) Confirm(
	ctx context.Context, simulators []testbench.Simulator, bench source.File, trial testbench.Trial,
) (Confirmation, error) {
	project, err := d.simulation()
	if err != nil {
		return Confirmation{Unconfirmed: err.Error()}, nil //nolint:nilerr // the counterexample stands without a simulator
	}
	defer os.RemoveAll(project.Scratch)
	var failures []error
	for _, simulator := range simulators {
		confirmed, _, failure := project.Confirm(ctx, simulator, bench.Text)
		if confirmed {
			return Confirmation{Simulator: simulator}, nil
		}
		trial.Witness = true
		comparison, err := project.Compare(ctx, simulator, trial)
		switch {
		case ctx.Err() != nil:
			return Confirmation{}, ctx.Err()
		case err == nil && comparison.Mismatch != nil && testbench.MayRace(trial.Run, trial.Cone):
			return Confirmation{Unconfirmed: fmt.Sprintf("inputs change together with a clock, and %s orders them otherwise",
				simulator)}, nil
		case err == nil && comparison.Mismatch != nil:
			return Confirmation{Contradiction: comparison.Mismatch.Text(simulator)}, nil
		case failure != nil:
			failures = append(failures, failure)
		case err == nil && comparison.Excused > 0:
			return Confirmation{Unconfirmed: fmt.Sprintf("%s reads a part of the design in another way, such as $past or a listed hazard",
				simulator)}, nil
		default:
			return Confirmation{Unconfirmed: fmt.Sprintf("the run needs a value for an X, which a bench cannot set; %s has none there",
				simulator)}, nil
		}
	}
	if len(failures) == 0 {
		failures = append(failures, errors.New("the bench was not run"))
	}
	reason, _, _ := strings.Cut(failures[0].Error(), "\n")
	return Confirmation{Unconfirmed: reason}, nil
}
