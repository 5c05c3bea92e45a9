package bugfix

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"assay/engines/bugfix/change"
	"assay/engines/bugfix/slice"
	"assay/engines/rtl"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/replay"
)

// maxRepeated bounds the cycles of a dump or a table that the version before the fix is run on.
const maxRepeated = 200_000

func (r Request) jobBefore(ctx context.Context, sources rtl.Sources, fixed *job) (*job, error) {
	sources.Top = cmp.Or(sources.Top, fixed.design.Top)
	buggy, err := r.newJob(ctx, sources, r.Property, &Result{})
	if text := fixed.claim.Property.Text; err != nil && text != r.Property { // the assertion may have come with the fix
		if buggy, again := r.newJob(ctx, sources, text, &Result{}); again == nil {
			return buggy, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("in the version before the fix: %w", err)
	}
	return buggy, nil
}

// compare runs the test on the version before the fix, and looks for the changed lines in the slices.
func (j *job) compare(ctx context.Context, buggy *job, r Request) (err error) {
	if r.Test.Bench != nil {
		buggy, err = r.Test.start(ctx, buggy, func(sources rtl.Sources) (*job, error) { return r.jobBefore(ctx, sources, j) })
	} else {
		buggy.run, err = repeat(ctx, j.run, buggy.claim.Cone)
	}
	if err != nil {
		return fmt.Errorf("in the version before the fix: %w", err)
	}
	before := &Before{Graph: buggy.claim.Graph, Run: buggy.run, Changes: []Change{}}
	failure, err := buggy.observe(ctx)
	if err != nil {
		return err
	}
	before.Summary = "The version before the fix does not fail this test, so the test does not show the bug."
	var failing []*Path
	if before.Fails = failure != nil; before.Fails {
		if before.Failure, err = explain(ctx, buggy.claim, failure); err != nil {
			return err
		}
		before.Summary, failing = fmt.Sprintf("The version before the fix fails in %s.", buggy.when(before.Failure.Match.End)), []*Path{before.Failure}
	}
	sliced := map[bool]map[slice.Place]bool{false: slicedLines(j.result.Paths), true: slicedLines(failing)}
	statements := map[bool]map[slice.Place]bool{false: statementLines(j.claim.Graph), true: statementLines(before.Graph)}
	for _, line := range change.Lines(before.Graph.Files, j.claim.Graph.Files) {
		place := slice.Place{File: line.File, Line: line.Number}
		before.Changes = append(before.Changes, Change{line.File, line.Number, line.Text, line.Removed, sliced[line.Removed][place], statements[line.Removed][place]})
	}
	before.InSlice = slices.ContainsFunc(before.Changes, func(c Change) bool { return c.InSlice })
	before.Summary += " " + before.verdictOnChanges()
	j.result.Before = before
	return nil
}

func (b *Before) verdictOnChanges() string {
	inSlice, statements := 0, 0
	for _, c := range b.Changes {
		if c.Statement {
			statements++
		}
		if c.InSlice {
			inSlice++
		}
	}
	switch {
	case len(b.Changes) == 0:
		return "The two versions have the same text."
	case statements == 0:
		return "The fix changes only lines without a statement, such as declarations, which no slice holds."
	case inSlice == 0:
		return "No statement that the fix added or removed is in a slice."
	}
	return fmt.Sprintf("The slices hold %d of the %s with statements that the fix added or removed.", inSlice, plural(statements, "line"))
}

func slicedLines(paths []*Path) map[slice.Place]bool {
	lines := map[slice.Place]bool{}
	for _, path := range paths {
		for _, line := range path.Slice.Lines {
			lines[slice.Place{File: line.File, Line: line.Line}] = true
		}
	}
	return lines
}

// repeat gives another version of a design the inputs of a run, by their names, and also its start state if the run starts late.
func repeat(ctx context.Context, run *replay.Run, cone *graph.Cone) (*replay.Run, error) {
	g := cone.Graph
	theirs := map[string]graph.Node{}
	for n := range graph.Node(len(run.Graph.Nodes)) {
		if op := run.Graph.At(n).Op; op == graph.Input || op == graph.State {
			theirs[run.Graph.Name(n)] = n
		}
	}
	var sources, targets []graph.Node
	start := run.Stimulus(0, 0)
	stimulus := replay.Stimulus{Start: map[graph.Node]bitvec.Value{}, Memories: map[graph.Node]*bitvec.Memory{}}
	for n := range graph.Node(len(g.Nodes)) {
		source := theirs[g.Name(n)]
		same := source != graph.None && run.Graph.Width(source) == g.Width(n) && run.Graph.At(source).Op == g.At(n).Op
		switch op := g.At(n).Op; {
		case op == graph.Input && same:
			sources, targets = append(sources, source), append(targets, n)
		case op != graph.State || !run.MidRun:
		case g.Memory(n) == nil && same && run.Graph.Memory(source) == nil:
			stimulus.Start[n] = start.Start[source]
		case g.Memory(n) == nil:
			stimulus.Start[n] = bitvec.Unknown(g.Width(n))
		case same && run.Graph.Memory(source) != nil:
			stimulus.Memories[n] = start.Memories[source]
		default:
			stimulus.Memories[n] = bitvec.NewMemory(g.Width(n))
		}
	}
	last := make([]bitvec.Value, len(sources))
	err := run.Scan(ctx, sources, func(cycle int, values []bitvec.Value) bool {
		changed := map[graph.Node]bitvec.Value{}
		for i, value := range values {
			if !value.Same(last[i]) {
				changed[targets[i]], last[i] = value, value
			}
		}
		stimulus.Cycles = append(stimulus.Cycles, changed)
		return cycle+1 < maxRepeated
	})
	if err != nil {
		return nil, err
	}
	repeated, err := replay.Simulate(ctx, g, cone.Clock, stimulus)
	if err == nil {
		repeated.MidRun = run.MidRun
	}
	return repeated, err
}
