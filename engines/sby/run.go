package sby

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/engines/base/budget"
	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/formal"
	"assay/engines/rtl"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
	"assay/engines/rtl/token"
)

// A Result is the answer to a task.
type Result struct {
	*formal.Result
	Status Status
}

// afterFailure is the work that the other assertions still get once one has failed. They were written
// to be inductive together with it, so to decide them all can take a minute, and the task has its answer.
const afterFailure = 50 * budget.Millisecond

// Run checks the task. Of the options it takes those that say how, and not what, to check. Errors are as for formal.Prove.
func (t *Task) Run(ctx context.Context, options formal.Options) (*Result, error) {
	if t.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, t.timeout)
		defer cancel()
	}
	scratch, err := os.MkdirTemp("", "assay-sby-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	sources, err := t.sources(scratch)
	if err != nil {
		return nil, err
	}
	options.Synthesis, options.CoversWithinBound = true, true
	if options.Check.Work == 0 && t.Mode != Cover {
		options.Check.AfterFailure = afterFailure
	}
	assumed := 0 // safety assertions that live mode takes for granted
	if t.Mode == Live {
		sources.Edit = thenAssumingSafety(sources.Edit, &assumed)
	}
	found, err := formal.Question{Sources: sources, Options: options}.Put(ctx, func(s *formal.Subject) (*formal.Result, error) {
		t.choose(s)
		if t.Mode == BMC || t.Mode == Cover {
			return s.Bound(ctx, t.Depth-1)
		}
		s.Check.InductiveAt = t.Depth
		return s.Prove(ctx)
	})
	if found == nil {
		return nil, err
	}
	if assumed > 0 {
		found.Notes = append(found.Notes, fmt.Sprintf(
			"mode live assumes %s without proof, as SymbiYosys does; a false one can hide a failure, so run mode prove too",
			english.Plural(assumed, "safety assertion", "")))
	}
	return &Result{found, statusOf(ctx, found.Verdict)}, err
}

// thenAssumingSafety returns an edit that follows another by turning the safety assertions into assumptions, and counts them.
func thenAssumingSafety(first func(*graph.Graph) error, count *int) func(*graph.Graph) error {
	return func(g *graph.Graph) error {
		if err := first(g); err != nil {
			return err
		}
		*count = 0
		for _, p := range g.Properties {
			if roleOf(g, p) == "assert" {
				p.Kind = graph.Assume
				*count++
			}
		}
		return nil
	}
}

func statusOf(ctx context.Context, v verdict.Verdict) Status {
	switch {
	case v.Holds():
		return Pass
	case v.Fails():
		return Fail
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return Timeout
	}
	return Unknown
}

// choose keeps the properties and the assumptions that the task's mode is about.
func (t *Task) choose(s *formal.Subject) {
	checked, assumed := []role{"assert"}, []role{"assume"}
	switch {
	case t.Mode == Cover && t.coverAssert:
		checked = []role{"cover", "assert"}
	case t.Mode == Cover:
		checked = []role{"cover"}
	case t.Mode == Live:
		checked, assumed = []role{"live"}, []role{"assume", "fair"}
	}
	having := func(roles []role) []*graph.Property {
		return slices.DeleteFunc(slices.Clone(s.Design.Properties), func(p *graph.Property) bool {
			return !slices.Contains(roles, roleOf(s.Design.Graph, p))
		})
	}
	s.Selection.Properties, s.Selection.Assumptions = having(checked), having(assumed)
}

// Inputs returns the files and folders that [files] names, and any other file that the script reads or those include.
func (t *Task) Inputs() []string {
	paths := slices.Sorted(maps.Values(t.copied))
	var texts rtl.Sources
	for _, r := range t.reads() {
		if path, found := t.locate("", r.name); found && t.inline[filepath.Clean(r.name)] == "" {
			texts.Files = append(texts.Files, path)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.inline)) {
		texts.Texts = append(texts.Texts, source.File{Name: name, Text: t.inline[name]})
	}
	texts.Includes = t.script.includes
	for _, path := range texts.Inputs() {
		if _, err := os.Stat(path); err == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// names returns those under which the script finds the task's files, in order.
func (t *Task) names() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(t.copied)), maps.Keys(t.inline))))
}

// reads returns those of the script, with one for each of the task's files that a name with wildcards matches.
func (t *Task) reads() (reads []read) {
	for _, r := range t.script.reads {
		names := slices.DeleteFunc(t.names(), func(name string) bool { return !matches(r.name, name) })
		if len(names) == 0 {
			names = []string{r.name}
		}
		for _, name := range names {
			r.name = name
			reads = append(reads, r)
			r.before = nil
		}
	}
	return reads
}

// locate returns the path of what the script knows under a name, if the task has such a file.
// One that is inline lies in the scratch folder. Any other stays where it is, so that results name the user's own file.
func (t *Task) locate(scratch, name string) (path string, found bool) {
	name = filepath.Clean(name)
	if _, isInline := t.inline[name]; isInline {
		return filepath.Join(scratch, name), true
	}
	for folder := name; folder != "." && filepath.IsLocal(name); folder = filepath.Dir(folder) {
		if path, isCopied := t.copied[folder]; isCopied {
			return filepath.Join(path, strings.TrimPrefix(name, folder)), true
		}
	}
	return name, filepath.IsAbs(name)
}

// relocated returns a text whose includes and memory files are named by their absolute paths, if the task has them.
func (t *Task) relocated(scratch, text string) string {
	return token.Relocate(text, func(name string) string {
		if path, found := t.locate(scratch, name); found {
			name, _ = filepath.Abs(path) // it fails only without a working directory, and then the file is reported as missing
		}
		return name
	}, "`include", "$readmemh", "$readmemb")
}

// stage fills the scratch folder as SymbiYosys fills its src folder, for the includes within included files.
func (t *Task) stage(scratch string) error {
	for _, name := range slices.Sorted(maps.Keys(t.inline)) {
		path := filepath.Join(scratch, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(t.relocated(scratch, t.inline[name])), 0o600); err != nil {
			return err
		}
	}
	for name, path := range t.copied {
		if filepath.Dir(name) != "." {
			continue // it could lead into a folder that is linked, and so be written to the user's
		}
		target, err := filepath.Abs(path)
		if err == nil {
			err = os.Symlink(target, filepath.Join(scratch, name))
		}
		if err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
}

func (t *Task) readFile(scratch string, r read) (file source.File, err error) {
	path, found := t.locate(scratch, r.name)
	text, isInline := t.inline[filepath.Clean(r.name)]
	switch {
	case isInline:
		file = source.File{Name: filepath.Clean(r.name), Text: text}
	case found:
		file, err = source.Read(path, slang.MaxSourceSize)
	default:
		err = t.file.fault(r.at, r.name+" is in neither [files] nor a [file] section"+source.Suggestion(r.name, t.names()))
	}
	file.Text = t.relocated(scratch, file.Text)
	return file, err
}

// sources returns the design that the script builds.
func (t *Task) sources(scratch string) (rtl.Sources, error) {
	s := t.script
	sources := rtl.Sources{
		Top: s.top, Yosys: true, Includes: []string{scratch}, BlackBoxes: slices.Clone(s.blackBoxes), Parameters: map[string]string{},
	}
	sources.Cuts = func(module, instance string) bool {
		return slices.ContainsFunc(s.cuts, func(p pattern) bool { return !p.onlyWires && p.namesInstance(module, instance) })
	}
	sources.CutsSignal = func(g *graph.Graph, name string) bool {
		return slices.ContainsFunc(s.cuts, func(p pattern) bool { return !p.onlyCells && p.selects(g, name) })
	}
	if t.multiclock || s.multiclock {
		sources.Timing = graph.Steps
	}
	for _, p := range s.parameters {
		sources.Parameters[p.name] = p.value
	}
	for _, folder := range s.includes {
		path, found := t.locate(scratch, folder)
		if !found {
			path = filepath.Join(scratch, folder)
		}
		sources.Includes = append(sources.Includes, path)
	}
	if err := t.stage(scratch); err != nil {
		return sources, err
	}
	var edits []edit
	var previous map[string]string
	lasting := map[string]string{}
	for index, r := range t.reads() {
		file, err := t.readFile(scratch, r)
		if err != nil {
			return sources, err
		}
		if lines := r.preamble(previous, lasting); len(lines) > 0 {
			sources.Texts = append(sources.Texts,
				source.File{Name: fmt.Sprintf("the macros of read %d", index+1), Text: strings.Join(lines, "\n")})
		}
		sources.Texts, previous = append(sources.Texts, file), r.defines
		if r.library {
			sources.BlackBoxes = append(sources.BlackBoxes, rtl.Modules(file)...)
		}
		edits = append(edits, r.edits(file)...)
	}
	edits = slices.Concat(edits, s.edits, t.lastEdits())
	sources.Edit = func(g *graph.Graph) error {
		for _, e := range edits {
			if err := e.apply(g, source.Position{File: t.file.Name, Line: e.at.number}); err != nil {
				return t.file.fault(e.at, err.Error())
			}
		}
		return nil
	}
	return sources, nil
}

// edits returns what the options of a read do to the properties of the modules in its file.
func (r read) edits(file source.File) (edits []edit) {
	var patterns []pattern
	if r.noRestrict || r.removed != nil || r.swapped != nil {
		for _, module := range rtl.Modules(file) {
			patterns = append(patterns, pattern{module: module})
		}
	}
	add := func(c change) {
		if patterns != nil {
			c.patterns = patterns
			edits = append(edits, edit{r.at, c.apply})
		}
	}
	add(change{remove: true, where: func(p *graph.Property) bool { return r.noRestrict && p.Restrict }})
	if r.removed != nil {
		add(change{remove: true, roles: r.removed})
	}
	add(change{swapped: r.swapped})
	return edits
}

// lastEdits returns what SymbiYosys does to a design after its script.
func (t *Task) lastEdits() (edits []edit) {
	if !t.script.conflicts {
		edits = append(edits, edit{apply: func(g *graph.Graph, _ source.Position) error {
			g.Properties = slices.DeleteFunc(g.Properties, func(p *graph.Property) bool { return p.Implicit })
			return nil
		}})
	}
	if t.Mode == BMC && t.skip > 0 {
		// Yosys reports a clocked assertion a step after the cycle that it samples.
		edits = append(edits, edit{apply: change{roles: []role{"assert"}, skip: t.skip - 1}.apply})
	}
	return edits
}
