package bugfix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/engines/bugfix/claim"
	"assay/engines/bugfix/notation"
	"assay/engines/bugfix/temporal"
	"assay/engines/bugfix/unroll"
	"assay/engines/logic"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/replay"
	"assay/engines/solver"
	"assay/engines/verdict"
)

const (
	maxAnchors   = 4       // paths from whose start a search is made
	slack        = 4       // cycles by which a longer search runs past the window
	maxScanned   = 200_000 // cycles of the run whose states are tried as the window's start
	maxCompared  = 100_000 // values of registers in that query
	maxPrefix    = 100_000 // cycles of the test that a counterexample repeats
	maxPrefixSet = 5_000_000
)

// grade decides whether the property can fail from a state that is reached: one of the test's, or else any from reset.
func (j *job) grade(ctx context.Context) error {
	r := j.result
	verdict.Report(ctx, verdict.Progress{Task: "searching from the test's states"})
	found, err := j.searchObserved(ctx)
	if err != nil {
		return err
	}
	if found != nil {
		return j.refute(ctx, found, ByObserved, fmt.Sprintf("with other inputs from cycle %d of the test on", found.Offset+found.Departs))
	}
	rules := j.claim.FromReset()
	rules.Checked = max(rules.Checked, j.claim.Property.Lookback)
	reached, err := j.reach(ctx, j.claim, rules)
	if err != nil {
		return err
	}
	if r.Assumptions = append(r.Assumptions, j.claim.Reset.Describe(r.Graph)); reached.failure != nil {
		return j.refute(ctx, reached.failure, ByBMC, "on other inputs from the start")
	}
	if reached.proved && j.witness != nil {
		r.conclude(verdict.Proved, ByInvariant, "It fails only from states that no run reaches, as %s shows, so the bug cannot come back.", reached.proof())
	} else if reached.proved {
		r.conclude(verdict.Proved, ByInvariant, "It holds in every run, as %s shows, so the bug cannot come back.", reached.proof())
	}
	if r.Invariant = reached.invariant; j.witness != nil {
		if r.Counterexample, err = j.arbitrary(ctx); err != nil {
			return err
		}
	}
	switch searched := "no run fails in its first " + plural(reached.cleared, "cycle") + ", and no invariant was found"; {
	case reached.proved:
	case j.witness == nil:
		r.giveUp("the antecedent has no bound, " + searched)
	default:
		if j.safe {
			searched = "from the test's own state no inputs fail in the window, " + searched
		}
		r.conclude(verdict.NotInductive, ByWindow, "It fails from a state that may be unreachable%s; %s.", differing(r.Counterexample.Differences), searched)
	}
	return nil
}

func differing(differences []Difference) string {
	var names []string
	for _, difference := range differences {
		names = append(names, difference.Register)
	}
	if len(names) > 4 {
		names = append(names[:3], plural(len(names)-3, "other register"))
	}
	if len(names) == 0 {
		return ""
	}
	return ", which differs from the test's in " + strings.Join(names, ", ")
}

func (j *job) refute(ctx context.Context, found *Counterexample, method Method, how string) error {
	if j.truncated {
		original, err := temporal.Compile(j.claim.Graph, j.claim.Property.Property)
		if err != nil {
			return err
		}
		matches, err := original.Matches(ctx, found.Run, temporal.AsChosen)
		if err != nil {
			return err
		}
		if !slices.Contains(matches, found.Match) {
			j.result.giveUp(fmt.Sprintf("the consequent can take longer than %s; give the delay a bound", plural(j.claim.Property.Wait, "cycle")))
			return nil
		}
	}
	j.result.Counterexample = found
	j.result.conclude(verdict.Refuted, method, "The bug can come back: %s, the property fails in cycle %d.", how, found.Offset+found.Match.End)
	return j.handOver(ctx, j.claim, found)
}

// An anchor is a cycle of the test to search from, for so many more cycles.
type anchor struct{ cycle, depth int }

// searchObserved tries the starts of the test's windows, then any other of its states, and then longer windows.
func (j *job) searchObserved(ctx context.Context) (*Counterexample, error) {
	first, last, depth := j.firstWindow(), 0, 0
	for _, match := range j.result.Matches {
		if usable(match) && match.End < j.lawful {
			last = match.Start - j.claim.Property.Lookback
			depth = max(depth, min(match.Trigger-last, maxLength)+j.claim.Property.Wait)
		}
	}
	if j.witness != nil {
		first, depth = j.witness.from, j.witness.End
	}
	anchors := []anchor{{first, depth}}
	for _, path := range j.result.Paths[:min(len(j.result.Paths), maxAnchors)] {
		anchors = append(anchors, anchor{path.Window.From, depth})
	}
	tried := map[anchor]bool{}
	if found, err := j.searchFrom(ctx, anchors, tried); found != nil || err != nil {
		return found, err
	}
	anchors, err := j.elsewhere(ctx)
	if err != nil {
		return nil, err
	}
	for _, back := range [...]int{2, 8} {
		anchors = append(anchors, anchor{first - back, back + depth + slack}, anchor{last - back, back + depth + slack})
	}
	return j.searchFrom(ctx, anchors, tried)
}

func (j *job) searchFrom(ctx context.Context, anchors []anchor, tried map[anchor]bool) (*Counterexample, error) {
	rules := j.rules(max(j.ready, j.claim.Property.Lookback))
	for _, a := range anchors {
		if a.cycle = max(a.cycle, j.ready); tried[a] || a.cycle >= j.lawful {
			continue
		}
		tried[a] = true
		finding, err := j.claim.Search(ctx, claim.Search{Last: a.depth, Rules: rules.Later(a.cycle), Solver: counted(briefly), Run: j.run, Anchor: a.cycle})
		if err != nil {
			return nil, err
		}
		if j.witness != nil && a == (anchor{j.witness.from, j.witness.End}) {
			j.safe = finding.Status == solver.Unsat
		}
		if finding.Status == solver.Sat {
			if found, err := j.follow(ctx, a.cycle, finding.Stimulus.Cycles, rules); found != nil || err != nil {
				return found, err
			}
		}
	}
	return nil, nil
}

// registers returns those that the witness's window reads as it opens, without the arrays.
func (w *witness) registers() []graph.Node {
	return slices.DeleteFunc(slices.Clone(w.Cone.States), func(n graph.Node) bool { return !w.Used(n, 0) || w.Cone.Graph.Memory(n) != nil })
}

// elsewhere returns a cycle of the test from whose registers the window can fail, if it finds one.
func (j *job) elsewhere(ctx context.Context) ([]anchor, error) {
	w := j.witness
	if w == nil {
		return nil, nil
	}
	registers := w.registers()
	var states []logic.Term
	var cycles []int
	seen := map[string]bool{}
	var key []byte
	err := j.run.Scan(ctx, registers, func(cycle int, values []bitvec.Value) bool {
		key = key[:0]
		for _, value := range values {
			key = value.Append(key)
		}
		if cycle >= j.ready && cycle < j.lawful && !seen[string(key)] {
			equalities := make([]logic.Term, len(values))
			for i, value := range values {
				equalities[i] = j.store.Eq(w.Term(registers[i], 0), graph.ConstTerm(j.store, value))
			}
			seen[string(key)], states, cycles = true, append(states, j.store.And(equalities...)), append(cycles, cycle)
		}
		return cycle < maxScanned && len(states)*(len(registers)+maxAnchors) < maxCompared
	})
	if err != nil {
		return nil, err
	}
	answer, err := solver.Solve(ctx, counted(briefly), j.store, solver.Query{Assume: []logic.Term{w.Given, j.store.Not(w.Holds), j.store.Or(states...)}, Values: states})
	if err != nil || answer.Status != solver.Sat {
		return nil, err
	}
	return []anchor{{cycles[slices.IndexFunc(answer.Values, logic.Value.Bool)], w.End}}, nil
}

// follow replays the test up to a cycle and then other inputs, and returns the failure, if that has one.
//
// From power-up, an unknown bit may have any value. If the run must start later, in a state
// of the test, its unknown bits are merely not known, and the failure must not depend on them.
func (j *job) follow(ctx context.Context, cycle int, inputs []map[graph.Node]bitvec.Value, rules claim.Rules) (*Counterexample, error) {
	offsets := []int{cycle}
	if cycle > 0 && cycle <= maxPrefix && cycle*len(inputs[0]) <= maxPrefixSet {
		offsets = []int{0, cycle}
	}
	for _, offset := range offsets {
		stimulus := j.run.Stimulus(offset, cycle)
		stimulus.Cycles = append(stimulus.Cycles[:cycle-offset], inputs...)
		if offset > 0 || j.run.MidRun {
			if certain, err := j.claim.Replay(ctx, stimulus, rules.Later(offset), temporal.AsSimulated); err != nil {
				return nil, err
			} else if certain == nil {
				continue
			}
		}
		failure, err := j.claim.Replay(ctx, claim.Driven(j.claim.Graph, stimulus), rules.Later(offset), temporal.AsChosen)
		if err != nil {
			return nil, err
		}
		if failure != nil {
			return &Counterexample{Origin: FromObserved, Match: failure.Match, Run: failure.Run, Offset: offset, Departs: cycle - offset}, nil
		}
	}
	return nil, nil
}

// A pin says that a register, or a word of an array, starts as in the test.
type pin struct {
	node           graph.Node
	address        logic.Term // of a word
	term, observed logic.Term
}

// arbitrary returns the witness, changed to start as near to the test's state as it can.
func (j *job) arbitrary(ctx context.Context) (*Counterexample, error) {
	w, g := j.witness, j.claim.Graph
	observed := claim.Resized(j.run.Stimulus(w.from, min(w.from+w.End, j.run.Len()-1)), w.End+1)
	var pins []pin
	for _, n := range w.registers() {
		pins = append(pins, pin{node: n, term: w.Term(n, 0), observed: graph.ConstTerm(j.store, observed.Start[n])})
	}
	for _, read := range w.Reads() {
		if g.Memory(read.Array).Next != read.Array {
			contents := unroll.Contents(j.store, g, read.Array, observed.Memories[read.Array])
			pins = append(pins, pin{read.Array, read.Address, w.StartWord(read.Array, read.Address), j.store.Select(contents, read.Address)})
		}
	}
	model, err := w.nearest(ctx, pins)
	if err != nil {
		return nil, err
	}
	stimulus := claim.Resized(observed, w.End+1)
	if err := w.Apply(model, stimulus); err != nil {
		return nil, err
	}
	found, err := replayed(ctx, j.claim, stimulus, w.Rules(), FromArbitrary)
	if err != nil {
		return nil, err
	}
	found.Offset, found.Differences = w.from, w.differences(model, pins, observed, stimulus)
	var names []string
	for _, difference := range found.Differences {
		names = append(names, difference.Register)
	}
	found.Signals = signalsOf(j.claim, names)
	return found, nil
}

// nearest returns a model that fails and keeps so many pins that it can keep no other.
func (w *witness) nearest(ctx context.Context, pins []pin) (*logic.Model, error) {
	s, model := counted(briefly)(w.Store), w.model
	defer s.Close()
	s.Assert(w.Given)
	s.Assert(w.Store.Not(w.Holds))
	for groups := [][]pin{pins}; len(groups) > 0; groups = groups[1:] {
		var equalities []logic.Term
		for _, p := range groups[0] {
			equalities = append(equalities, w.Store.Eq(p.term, p.observed))
		}
		if solver.Falsifies(w.Store, model, equalities) {
			answer, err := s.Check(ctx, solver.Query{Assume: equalities, Model: true})
			if err != nil {
				return nil, err
			}
			if answer.Status != solver.Sat {
				if half := len(groups[0]) / 2; half > 0 {
					groups = append(groups, groups[0][:half], groups[0][half:])
				}
				continue
			}
			model = answer.Model
		}
		s.Assert(w.Store.And(equalities...))
	}
	return model, nil
}

func (w *witness) differences(model *logic.Model, pins []pin, observed, needed replay.Stimulus) (differences []Difference) {
	evaluator := w.Store.NewEvaluator(model)
	for _, p := range pins {
		symbol, was, now := notation.OfLeaf(w.Cone.Graph, p.node, notation.Timeless), observed.Start[p.node], needed.Start[p.node]
		if p.address != logic.None {
			value, _ := evaluator.Eval(p.address) // Apply has evaluated it
			address := graph.ValueOf(w.Store, value).Uint64()
			symbol, was, now = symbol.Word(address), observed.Memories[p.node].At(address), needed.Memories[p.node].At(address)
		}
		difference := Difference{symbol.Text(0), notation.Literal(was), notation.Literal(now)}
		if !was.Chosen().Same(now) && !slices.Contains(differences, difference) {
			differences = append(differences, difference)
		}
	}
	return differences
}
