package bugfix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/bugfix/change"
	"assay/engines/rtl"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/replay"
)

// maxRepeated bounds the cycles of a dump or a table that the version before the fix is run on.
const maxRepeated = 200_000

func (r Request) jobBefore(ctx context.Context, sources rtl.Sources, fixed *job) (*job, error) {
	sources.Top = cmp.Or(sources.Top, fixed.Design.Top)
	buggy, err := r.newJob(ctx, sources, r.Property, &Result{})
	if text := fixed.claim.Property.Text; err != nil && text != r.Property { // the assertion may have come with the fix
		if buggy, again := r.newJob(ctx, sources, text, &Result{}); again == nil {
			return buggy, nil
		}
	}
	return buggy, err
}

// runBefore runs the test on the version before the fix, and slices its first failure.
func (j *job) runBefore(ctx context.Context, r Request) (*Before, error) {
	if _, byPlace := rtl.ParsePlace(r.Property); byPlace { // lines move with a fix
		r.Property = j.claim.Property.Text
	}
	buggy, err := r.jobBefore(ctx, *r.Before, j)
	if err != nil {
		return nil, err
	}
	if r.Test.Bench != nil {
		buggy, err = r.Test.start(ctx, buggy, func(sources rtl.Sources) (*job, error) { return r.jobBefore(ctx, sources, j) })
	} else {
		buggy.run, err = repeat(ctx, j.run, buggy.claim.Cone)
	}
	if err != nil {
		return nil, err
	}
	failure, err := buggy.observe(ctx)
	if err != nil {
		return nil, err
	}
	before := &Before{Graph: buggy.claim.Graph, Run: buggy.run, Fails: failure != nil}
	if failure == nil {
		before.Summary = "The version before the fix does not fail this test, so the test does not show the bug."
		return before, nil
	}
	before.Failure, err = explain(ctx, buggy.claim, failure)
	if err != nil {
		return nil, err
	}
	before.Summary = fmt.Sprintf("The version before the fix fails in %s.", buggy.when(before.Failure.Match.End))
	return before, nil
}

// compare runs the test on the version before the fix, and looks for the changed lines in the slices.
// A version that cannot be modelled or run, as a buggy one well may not, still has its lines compared.
func (j *job) compare(ctx context.Context, r Request) error {
	before, err := j.runBefore(ctx, r)
	if _, ours := errors.AsType[*verdict.Bug](err); ours || err != nil && ctx.Err() != nil {
		return err
	}
	oldFiles, newFiles := filesOf(r.Before.Texts), j.claim.Graph.Files
	var oldSliced, oldStatements map[graph.Place]bool
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		before = &Before{Unchecked: reason, Summary: "The test was not run on the version before the fix: " + reason + "."}
		fixed, err := r.Sources.Read()
		if err != nil {
			return err
		}
		newFiles = filesOf(fixed.Texts)
	} else {
		oldFiles, oldStatements = before.Graph.Files, statementLines(before.Graph)
	}
	if before.Failure != nil {
		oldSliced = slicedLines([]*Path{before.Failure})
	}
	newSliced, newStatements := slicedLines(j.result.Paths), statementLines(j.claim.Graph)
	before.Changes = []Change{}
	for _, line := range change.Lines(withoutProperty(oldFiles), withoutProperty(newFiles)) {
		place, sliced, statements := graph.Place{File: line.File, Line: line.Number}, newSliced, newStatements
		if line.Removed {
			sliced, statements = oldSliced, oldStatements
		}
		before.Changes = append(before.Changes, Change{
			File: line.File, Line: line.Number, Text: line.Text, Removed: line.Removed, InSlice: sliced[place],
			Statement: statements[place],
		})
	}
	before.InSlice = slices.ContainsFunc(before.Changes, func(c Change) bool { return c.InSlice })
	before.Summary += " " + before.verdictOnChanges()
	j.result.Before = before
	return nil
}

// withoutProperty leaves out a property that was given as text, which only one of the versions may have needed.
func withoutProperty(files map[string]source.File) map[string]source.File {
	files = maps.Clone(files)
	delete(files, rtl.PropertyFile)
	return files
}

func filesOf(texts []source.File) map[string]source.File {
	files := map[string]source.File{}
	for _, text := range texts {
		files[text.Name] = text
	}
	return files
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
		return "The two versions differ in no more than spacing and comments."
	case statements == 0:
		return "The fix changes only lines without a statement, such as declarations, which no slice holds."
	case inSlice == 0:
		return "No statement that the fix added or removed is in a slice."
	}
	return fmt.Sprintf("The slices hold %d of the %s with statements that the fix added or removed.", inSlice,
		plural(statements, "line"))
}

func slicedLines(paths []*Path) map[graph.Place]bool {
	lines := map[graph.Place]bool{}
	for _, path := range paths {
		for _, line := range path.Slice.Lines {
			lines[graph.Place{File: line.File, Line: line.Line}] = true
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
		counterpart := theirs[g.Name(n)]
		same := counterpart != graph.None && run.Graph.Width(counterpart) == g.Width(n) && run.Graph.At(counterpart).Op == g.At(n).Op
		switch op := g.At(n).Op; {
		case op == graph.Input && same:
			sources, targets = append(sources, counterpart), append(targets, n)
		case op != graph.State || !run.MidRun:
		case g.Memory(n) == nil && same && run.Graph.Memory(counterpart) == nil:
			stimulus.Start[n] = start.Start[counterpart]
		case g.Memory(n) == nil:
			stimulus.Start[n] = bitvec.Unknown(g.Width(n))
		case same && run.Graph.Memory(counterpart) != nil:
			stimulus.Memories[n] = start.Memories[counterpart]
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
