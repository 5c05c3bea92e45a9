// Package flushing checks that a pipeline corresponds to a machine that takes one step at a time (Burch and Dill, CAV 1994).
// It works on transition systems, whatever language they came from.
//
// In mid-flight a pipeline's state is no state of its specification. Flushing supplies one: hold the input that
// starts nothing new for some cycles, and then read the state that the two share. [Check] makes four claims about that:
//
//	drains      one more cycle of flushing would change nothing
//	starts      at the start, flushing changes nothing, and gives an initial state of the specification
//	commutes    each cycle moves the flushed state by a step of the specification, or not at all
//	progresses  without flushing, such a step comes within some cycles
//
// By induction over the cycles, the flushed states of any run then go through the states of a run of the specification.
//
// Each claim is one formula about a state of the pipeline (claim.go). All but starts are asked of every state that meets
// the pipeline's invariants, which are proved first. If one fails there, runs from the start are searched: a failure
// in one of those is refuted, and any other is not inductive. Package check decides each formula, on a term-level
// model where there is one (decide.go).
package flushing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/system/transform"
)

const (
	// MaxCycles is the most that Depth, Patience and Search may be.
	MaxCycles = 200
	// MaxWidth is the most that Width may be.
	MaxWidth = 8
	// deepestTried is the greatest depth that is tried unasked.
	deepestTried = 12
	// leastSearch is the fewest cycles that are searched unasked for a real failure.
	leastSearch = 10
)

// A Machine is a system with the way in which its runs start.
type Machine struct {
	*system.System
	// Reset has the Boolean inputs that take these values for ResetCycles steps, and the opposite ones ever after.
	Reset       map[logic.Term]bool
	ResetCycles int
}

// A Pair is one part of the shared state.
type Pair struct {
	Name     string     // of a state variable of the specification
	Pipeline logic.Term // what stands for it, over the pipeline's state
	// Words, unless it is zero, is the size of a memory that has fewer words than its address has values.
	Words uint64
}

// Options say how a pipeline is driven, and what is claimed of it.
type Options struct {
	// Flush is the Boolean input that keeps the pipeline from starting anything, such as "flush" or "!valid".
	Flush string
	// Ready has the inputs without which it may stand still, such as "grant && !wait". It may be empty.
	Ready string
	// Depth is the number of cycles of flushing, and Patience that within which a step must come. Zero finds the least.
	Depth, Patience int
	// Search is how many cycles after the reset are searched for a real failure. Zero means twice the depth and two more, or at least ten.
	Search int
	// Width is the most steps of the specification that one cycle may stand for. Zero means one.
	Width int
}

// A Question is a pipeline with its specification. The two have one store. Their inputs,
// constants and uninterpreted functions are the same if they have the same name and sort.
type Question struct {
	// The safety properties of the pipeline are its invariants. Those of the specification have no part.
	Pipeline, Specification Machine
	Shared                  []Pair
	// Declared names all the state in the specification's source, which may be more than its system has. It affects only a note.
	Declared []string
	// Approximated has the symbols of the specification's state and inputs that have more values in its system than in its source.
	// More runs are safe in a pipeline, but in a specification they would excuse a pipeline that has one of them.
	// So the specification's start may not depend on such a symbol, and if it does, Check returns the symbol's error.
	Approximated map[logic.Term]error
	// Issue, unless it is None, holds of the pipeline's state and inputs in just those cycles that stand for a step.
	// If the specification has inputs, None means each cycle that is ready and does not flush.
	Issue logic.Term
	// Swapped has the commutative operations whose operands are not in the order of the source. It affects only the speed.
	Swapped map[logic.Term]bool
	Options
}

// A Result has an outcome for each invariant and assertion of the pipeline, and then for each of the four claims.
type Result struct {
	*check.Result
	// Depth and Patience are as given or found. Each is -1 unless its claim is proved.
	Depth, Patience int
	// Laws counts the facts about the operators, such as 0 + x == x, that a term-level proof relies on.
	Laws int
	// Failures explains each check of a claim that fails.
	Failures map[*check.Check]*Failure
}

// An inquiry is the work on one question.
type inquiry struct {
	*diagram
	options check.Options
	result  *Result
	// evidence is the weakest of the invariants'.
	evidence check.Evidence
	// blocked is the first property that is not proved, or nil. The later claims would mean nothing without it.
	blocked *check.Outcome
}

// Check decides a question. Running out of time gives the verdict unknown.
// An error means bad input, a missing solver, a *verdict.Bug or an interrupt.
func Check(ctx context.Context, question Question, options check.Options) (*Result, error) {
	d, err := newDiagram(question)
	if err != nil {
		return nil, err
	}
	result := &Result{Result: &check.Result{}, Depth: -1, Patience: -1, Failures: map[*check.Check]*Failure{}}
	in := &inquiry{diagram: d, options: options, result: result, evidence: check.ByCertificate}
	for _, step := range []func(context.Context) error{
		in.requireDeterminism, in.requireExactStart, in.proveInvariants, in.proveDrains, in.proveStarts, in.proveCommutes, in.proveProgresses,
	} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if unshared := d.unshared(); len(unshared) > 0 {
		result.Notes = append(result.Notes, "nothing is claimed of the state of "+d.Specification.Name+" that is not shared: "+
			english.WordSeries(unshared, "and"))
	}
	if len(result.Failures) > 0 && len(d.unmatched) > 0 {
		result.Notes = append(result.Notes, "the claims must hold for every value of "+english.WordSeries(d.unmatched, "and")+", since "+
			d.Pipeline.Name+" has no uninterpreted constant or function of the same name and type")
	}
	result.Assumptions = d.trusted()
	result.Conclude()
	return result, nil
}

// Names returns the names of the state that a specification declares, all of which is usually shared.
func Names(specification *system.System) (names []string) {
	for _, variable := range specification.State {
		if variable.Role == system.Declared {
			names = append(names, specification.Store.Name(variable.Symbol))
		}
	}
	return names
}

// requireDeterminism refuses a specification whose step depends on a free choice, since no one step could be expected of it.
func (in *inquiry) requireDeterminism(ctx context.Context) error {
	if len(in.choices) == 0 {
		return nil
	}
	found, err := in.prove(ctx, "determinism", deterministic)
	if err != nil || found.check.Verdict == verdict.Proved {
		return err
	}
	return fmt.Errorf("the specification must be deterministic, but its step may depend on the arbitrary value %s",
		in.store.Name(in.choices[0]))
}

// requireExactStart refuses a specification whose start may depend on a value that its system only approximates.
func (in *inquiry) requireExactStart(ctx context.Context) error {
	matter := func(suspects []approximation) (bool, error) {
		found, err := in.verify(ctx, "exactness", nil, in.startIgnores(suspects), limited(ctx, in.options, check.DefaultWork))
		return err == nil && found.check.Verdict != verdict.Proved, err
	}
	suspects := in.start.first.approximated
	if len(suspects) == 0 {
		return nil
	}
	if found, err := matter(suspects); !found {
		return err
	}
	for len(suspects) > 1 { // if neither half mattered, the two together would not
		half := len(suspects) / 2
		switch found, err := matter(suspects[:half]); {
		case err != nil:
			return err
		case found:
			suspects = suspects[:half]
		default:
			suspects = suspects[half:]
		}
	}
	return suspects[0].refusal
}

// proveInvariants proves the pipeline's safety properties and assertions, and that its assumptions let runs go on.
func (in *inquiry) proveInvariants(ctx context.Context) error {
	const lasting = "the assumptions"
	s := *in.Pipeline.System
	s.Properties = in.invariants
	for _, property := range in.Pipeline.Properties {
		if property.Kind != system.Safety {
			in.result.Notes = append(in.result.Notes, property.Name+" is no invariant, and so was not checked")
		}
	}
	onlyVacuity := len(s.Properties)+len(s.Init.Assertions)+len(s.Next.Assertions) == 0
	if onlyVacuity && !slices.ContainsFunc(s.Assumptions(), func(a system.Assumption) bool { return !a.Justified }) {
		return nil
	}
	if onlyVacuity {
		s.Properties = []system.Property{{Name: lasting, Condition: logic.True}}
	}
	found, err := check.Prove(ctx, &s, in.options)
	if err != nil {
		return err
	}
	in.result.Notes = append(in.result.Notes, found.Notes...)
	if onlyVacuity && found.Verdict == verdict.Proved {
		return nil
	}
	in.result.Checks = found.Checks
	for _, outcome := range found.Properties {
		in.record(outcome)
		in.evidence = in.evidence.Weaker(outcome.Evidence)
	}
	return nil
}

func (in *inquiry) record(outcome check.Outcome) {
	in.result.Properties = append(in.result.Properties, outcome)
	if in.blocked == nil && outcome.Verdict != verdict.Proved && !outcome.Idle {
		in.blocked = &outcome
	}
}

func (in *inquiry) proveDrains(ctx context.Context) error {
	least, most := in.Depth, cmp.Or(in.Depth, deepestTried)
	depth, err := in.settle(ctx, "drains", least, most, func(depth int) goal {
		return goal{
			claim: drains(depth), depth: depth,
			proved: "after " + in.cycles(depth) + " of flushing, one more leaves the shared state as it is",
			fails:  "the shared state still changes after " + in.cycles(depth) + " of flushing",
			advice: "if the pipeline needs longer to drain, give a greater depth; if it waits for an input, name that in ready",
		}
	})
	in.result.Depth = depth
	return err
}

func (in *inquiry) proveStarts(ctx context.Context) error {
	starting := in.start.guessed
	if in.blocked == nil && in.start.guessSuffices != logic.True {
		found, err := in.verify(ctx, "starts", nil, in.start.guessSuffices, limited(ctx, in.options, searchWork))
		if err != nil {
			return err
		}
		if found.check.Verdict != verdict.Proved {
			// A term-level model has no quantifiers, so this claim is decided in bits.
			defer func(words *transform.Words) { in.words = words }(in.words)
			starting, in.words = in.start.exact, nil
		}
	}
	_, err := in.settle(ctx, "starts", in.result.Depth, in.result.Depth, func(depth int) goal {
		return goal{
			claim: starts(depth, starting), onlyAtStart: true,
			proved: "the shared state starts as that of the specification may, and flushing at once leaves it so",
			fails:  "the shared state is no initial state of the specification, or flushing at once changes it",
			advice: "a pipeline must start empty; if it needs a reset for that, name it",
		}
	})
	return err
}

func (in *inquiry) proveCommutes(ctx context.Context) error {
	allowed := "one step of the specification, or none"
	if in.issue != logic.None {
		allowed = "one step of the specification if it issues, and else none"
	} else if in.Width > 1 {
		allowed = fmt.Sprintf("at most %d steps of the specification", in.Width)
	}
	_, err := in.settle(ctx, "commutes", in.result.Depth, in.result.Depth, func(depth int) goal {
		return goal{
			claim: commutes(depth), depth: depth,
			proved: "seen through flushing, each cycle is " + allowed,
			fails:  "seen through flushing, that cycle should be " + allowed,
		}
	})
	return err
}

func (in *inquiry) proveProgresses(ctx context.Context) error {
	depth, unflushed := in.result.Depth, "without flushing"
	if in.Ready != "" {
		unflushed += " and with " + strings.TrimSpace(in.Ready)
	}
	if in.refiner != nil { // an instruction that moves the pc on is then seen to be a step, whatever else it does
		in.refiner.LearnIncrements(each(in.parts, func(p part) logic.Term { return in.words.Term(p.next) }))
	}
	patience, err := in.settle(ctx, "progresses", cmp.Or(in.Patience, 1), cmp.Or(in.Patience, 2*depth+2), func(patience int) goal {
		return goal{
			claim: progresses(depth, patience), depth: depth,
			proved: unflushed + ", the specification takes a step within " + in.cycles(patience),
			fails:  unflushed + ", the specification takes no step in the next " + in.cycles(patience),
			advice: "if the pipeline may wait longer, give a greater patience; if it waits for an input, name that in ready",
		}
	})
	if err != nil || patience < 0 {
		return err
	}
	return in.requireMotion(ctx, patience, unflushed)
}

// requireMotion looks at what a proof of progress is worth. It says nothing where the assumptions force a flush, or if a step does nothing.
func (in *inquiry) requireMotion(ctx context.Context, patience int, unflushed string) error {
	found, err := in.search(ctx, "progresses", fromStart(idles(in.result.Depth, patience), 0))
	switch outcome := &in.result.Properties[len(in.result.Properties)-1]; {
	case err != nil:
		return err
	case found.check.Verdict == verdict.Unknown:
		outcome.Withdraw("no run was found in which the shared state changes: " + found.check.Reason)
		return nil
	case found.model == nil:
		outcome.Verdict = verdict.Vacuous
		outcome.Summary = "no run that the assumptions allow changes the shared state in its first " + in.cycles(patience) + " " + unflushed
		return nil
	}
	in.result.Patience = patience
	found, err = in.search(ctx, "progresses", fromAnywhere(mayHurry(patience)))
	if err == nil && !found.check.Verdict.Holds() {
		in.result.Notes = append(in.result.Notes,
			"in some states the assumptions may forbid going on "+unflushed+", and progresses says nothing of those")
	}
	return err
}

func (in *inquiry) cycles(count int) string {
	if in.Pipeline.Clocked {
		return english.Plural(count, "cycle", "")
	}
	return english.Plural(count, "step", "")
}

// A goal is a claim with the words for its outcomes.
type goal struct {
	claim       claim
	onlyAtStart bool
	depth       int // of flushing
	// proved and fails say what was shown. advice is a note that goes with a failure.
	proved, fails, advice string
}

// settle finds the least number in a range for which a goal holds, and records the outcome. It returns -1 if there is none.
func (in *inquiry) settle(ctx context.Context, name string, least, most int, goalFor func(int) goal) (int, error) {
	if in.blocked != nil {
		skipped := check.Outcome{Name: name, Summary: "not checked, since it rests on " + in.blocked.Name}
		if in.blocked.Verdict == verdict.Vacuous { // there is no run for this claim either
			skipped.Verdict, skipped.Evidence = verdict.Vacuous, in.blocked.Evidence
		}
		in.record(skipped)
		return -1, nil
	}
	for number := least; ; number++ {
		g := goalFor(number)
		pose := fromAnywhere(g.claim)
		if g.onlyAtStart {
			pose = atStart(g.claim)
		}
		found, err := in.prove(ctx, name, pose)
		switch {
		case err != nil:
			return -1, err
		case found.check.Verdict == verdict.Proved:
			in.result.Laws = max(in.result.Laws, found.laws)
			in.conclude(found, found.evidence.Weaker(in.evidence), g.proved)
			return number, nil
		case found.model == nil:
			in.conclude(found, found.evidence, found.check.Reason)
			return -1, nil
		case number >= most:
			return -1, in.explain(ctx, g, found)
		}
	}
}

// explain takes a goal that fails in some state, and looks for a run from the start in which it does.
func (in *inquiry) explain(ctx context.Context, g goal, anywhere *answer) error {
	if g.advice != "" {
		in.result.Notes = append(in.result.Notes, g.advice)
	}
	searched := "no run from the start was searched in the time allowed"
	reach := cmp.Or(in.Search, max(2*g.depth+2, leastSearch))
	if g.onlyAtStart {
		reach = 0
	}
	for cycles := range reach + 1 {
		found, err := in.search(ctx, anywhere.check.Subject, fromStart(g.claim, cycles))
		if err != nil {
			return err
		}
		if found.model != nil {
			return in.fail(found, "fails "+in.Pipeline.When(in.Pipeline.ResetCycles+cycles)+": "+g.fails)
		}
		if found.check.Verdict == verdict.Unknown {
			break
		}
		searched = "no run from the start fails in " + in.Pipeline.Stretch(0, in.Pipeline.ResetCycles+cycles)
	}
	if g.onlyAtStart {
		searched = "no cycles of flushing that the assumptions allow were seen to fail"
	}
	anywhere.check.Verdict = verdict.NotInductive
	return in.fail(anywhere, "a state that may be unreachable fails: "+g.fails+"; "+searched)
}

func (in *inquiry) fail(found *answer, summary string) error {
	failure, err := in.replay(found)
	if err != nil {
		return err
	}
	in.result.Failures[found.check] = failure
	in.conclude(found, check.ByReplay, summary)
	return nil
}

func (in *inquiry) conclude(found *answer, evidence check.Evidence, summary string) {
	outcome := check.Outcome{
		Name: found.check.Subject, Verdict: found.check.Verdict, Evidence: evidence, Method: found.method, Summary: summary,
	}
	if !outcome.Verdict.Holds() {
		outcome.Witness = found.check
	}
	in.result.Checks = append(in.result.Checks, found.check)
	in.record(outcome)
}

func (o Options) validate() error {
	switch {
	case min(o.Depth, o.Patience, o.Search) < 0 || max(o.Depth, o.Patience, o.Search) > MaxCycles:
		return fmt.Errorf("the depth, the patience and the search must be from 1 to %d", MaxCycles)
	case o.Width < 0 || o.Width > MaxWidth:
		return fmt.Errorf("the width must be from 1 to %d", MaxWidth)
	case strings.TrimSpace(o.Flush) == "":
		return errors.New("name the input that keeps the pipeline from starting an instruction")
	}
	return nil
}
