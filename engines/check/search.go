package check

import (
	"context"
	"errors"
	"slices"

	"assay/engines/aig/blast"
	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/certificate"
	"assay/engines/check/engine"
	"assay/engines/check/infer"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/system/transform"
)

// A search lets the engines work on the safety properties of one or more systems, and
// keeps what has been confirmed of each. Covers, triggers and liveness reach it as safety properties.
type search struct {
	options Options
	last    int         // step, or engine.NoBound
	limit   budget.Work // on the clock
	// anyRun says that nobody will read the runs, so a long one is as good as the shortest.
	anyRun bool
	tasks  []*task
	// onProof, if set, is called before each certificate is checked.
	onProof func()

	clock      budget.Work // the work that an engine with a full share has been granted
	proofs     int         // certificates that have been accepted
	checks     []*Check    // of those that were decided one by one
	invariants []Invariant
	inference  infer.Report
	failed     *goal       // the first to fail, if Options.AfterFailure is set
	endsAt     budget.Work // the clock at which that ends the search
	stopped    string      // why the search ended with goals open, if not because every engine gave up
}

// A task is one system of a search.
type task struct {
	source  *system.System // as it was given
	shown   *view
	problem *engine.Problem
	goals   []*goal // the assertions of the transition, then the properties
	// refuteOnly says that a proof would mean nothing.
	refuteOnly bool

	proved    []int
	unrolling *system.Unrolling // for noteReads, made when first needed
	gaveUp    string            // the reason of the engine that could best have proved the goals
}

// A goal is an assertion or a property, with what is known of it.
type goal struct {
	*certificate.Claim
	task      *task
	assertion bool
	closed    bool // no engine works on it any more
	depth     int  // the steps in which it is known to hold
	awaited   int  // the depth at which an induction would prove it, or 0
	// safetyPart is set for the goal of a liveness property that has one. If that fails, this goal no longer matters.
	safetyPart *goal

	// After a failure:
	failure  *Check
	havoc    bool
	closesAt budget.Work // until then, BMC may find a shorter run

	// After a proof:
	evidence Evidence
	k        int

	method engine.Method
	doubt  string // why a finding was not believed
}

func (g *goal) isProved() bool { return g.evidence != "" }

// failsAt returns the step of the goal's failure, as the engines count it.
func (g *goal) failsAt() int {
	if g.assertion {
		return g.failure.Step - 1
	}
	return g.failure.Step
}

// add makes a task of the safety properties and the transition's assertions of a system.
func (s *search) add(ctx context.Context, source *system.System) *task {
	store, plain := source.Store, *source
	plain.Properties, plain.Init.Assertions, plain.Next.Assertions, plain.Fairness = nil, nil, nil, nil
	t := &task{source: source, shown: &view{source, source.Signals()},
		problem: &engine.Problem{System: &plain, Last: s.last, Solver: s.options.factory()}}
	addGoal := func(assertion system.Assertion, inTransition *system.Assertion) {
		claim := certificate.NewClaim(store, assertion)
		before := store.And(system.Conditions(source.Next.Assumptions[:assertion.After])...)
		holds := store.Implies(store.And(before, assertion.Path), assertion.Condition)
		t.goals = append(t.goals, &goal{Claim: claim, task: t, assertion: inTransition != nil})
		t.problem.Goals = append(t.problem.Goals,
			engine.Goal{Holds: holds, Violation: store.And(before, claim.Violation), Assertion: inTransition})
		plain.Properties = append(plain.Properties, system.Property{Name: assertion.Name, Position: assertion.Position, Condition: holds})
	}
	for index, assertion := range source.Next.Assertions {
		addGoal(assertion, &source.Next.Assertions[index])
	}
	for _, property := range source.Properties {
		addGoal(certificate.AsAssertion(property), nil)
	}
	t.problem.Violates = func(number int, run *system.Stimulus) bool {
		r, err := t.replay(ctx, []int{number}, run)
		if err != nil {
			return false
		}
		found, err := r.confirm(t.goals[number].Claim, t.goals[number].assertion)
		return err == nil && !found.trace.Partial
	}
	s.tasks = append(s.tasks, t)
	return t
}

// blast gives the problem a circuit, if the system has one.
func (t *task) blast(ctx context.Context) error {
	circuit, err := engine.NewCircuit(ctx, t.problem.System)
	switch {
	case err == nil:
		t.problem.Circuit = circuit
	case !errors.Is(err, blast.ErrNotFinite) && !errors.Is(err, blast.ErrTooLarge) && ctx.Err() == nil:
		return err
	}
	return nil
}

// grant returns what the engines of a task may know at the start of a turn.
func (t *task) grant() engine.Grant {
	grant := engine.Grant{Proved: slices.Clip(t.proved), Depth: make([]int, len(t.goals))}
	for number, g := range t.goals {
		grant.Depth[number] = g.depth
		if !g.closed {
			grant.Open = append(grant.Open, number)
		}
	}
	return grant
}

// awaitsBase reports whether only the base case of some induction is missing.
func (t *task) awaitsBase() bool {
	return slices.ContainsFunc(t.goals, func(g *goal) bool { return !g.closed && g.depth < g.awaited })
}

// accept checks a finding, and records what it shows. Its error ends the search.
func (s *search) accept(ctx context.Context, t *task, finding engine.Finding) error {
	if !slices.ContainsFunc(finding.Goals, func(number int) bool { return !t.goals[number].closed }) {
		return nil
	}
	switch {
	case finding.Run != nil:
		return s.acceptRun(ctx, t, finding)
	case finding.Certificate != nil:
		return s.acceptCertificate(ctx, t, finding)
	}
	for _, number := range finding.Goals {
		g := t.goals[number]
		g.depth, g.awaited = max(g.depth, finding.Depth), max(g.awaited, finding.Awaited)
	}
	return nil
}

// shorteningWork is what BMC has, besides an eighth of the work so far, to improve on a run that another engine found.
const shorteningWork = 20 * budget.Millisecond

func (s *search) acceptRun(ctx context.Context, t *task, finding engine.Finding) error {
	at := finding.Run.Last()
	if at < 0 {
		return verdict.Bugf("%s found a run with no steps", finding.Method)
	}
	finding.Run = withoutZeros(t.source.Store, finding.Run)
	r, broken := t.replay(ctx, finding.Goals, finding.Run)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if finding.Run.From != system.Initial {
		broken = errors.New("it skips initialisation")
	}
	for _, number := range finding.Goals {
		g := t.goals[number]
		if g.closed || at > g.last() || g.failure != nil && g.failsAt() <= at {
			continue
		}
		var found *failure
		err := broken
		if err == nil {
			found, err = r.confirmFindingWitnesses(g.Claim, g.assertion)
		}
		if err != nil {
			g.closed, g.failure = true, nil
			g.doubt = verdict.Bugf("a run found by %s did not replay: %v", finding.Method, err).Error()
			continue
		}
		if g.failure == nil {
			g.closesAt = s.clock + s.clock/8 + shorteningWork
		}
		g.failure, g.havoc, g.method = failedCheck(g, finding, found), found.havoc, finding.Method
		g.closed = s.anyRun || finding.Method == engine.BMC
	}
	return nil
}

// replay runs a stimulus to its last step. It leaves out the state that neither some goals nor the
// assumptions depend on, or else a thousand failures would each cost as much as the whole system.
func (t *task) replay(ctx context.Context, goals []int, run *system.Stimulus) (*replay, error) {
	r, err := replayTo(ctx, transform.Cone(t.claimedBy(goals)), run, run.Last(), nil)
	if err == nil {
		r.shown = t.shown
	}
	return r, err
}

// withoutZeros returns the same run in less memory.
func withoutZeros(store *logic.Store, run *system.Stimulus) *system.Stimulus {
	smaller, start := *run, *run.Start
	smaller.Start, start.Vars = &start, map[logic.Term]logic.Value{}
	for symbol, value := range run.Start.Vars {
		kind := store.Kind(store.Sort(symbol))
		if kind != logic.KindBool && kind != logic.KindBitVec || value != store.ZeroValue(store.Sort(symbol)) {
			start.Vars[symbol] = value
		}
	}
	return &smaller
}

func failedCheck(g *goal, finding engine.Finding, found *failure) *Check {
	check := &Check{
		Subject: g.Name, Position: g.Position, Case: BoundedCase, Step: found.trace.Len() - 1,
		Verdict: verdict.Refuted, Method: string(finding.Method), Trace: found.trace, Stimulus: finding.Run,
	}
	if finding.Method == engine.Simulation {
		check.Case = RandomCase
	}
	return check
}

// last returns the last step at which a violation of the goal counts. An assertion fails on the way to the next step.
func (g *goal) last() int {
	last := g.task.problem.Last
	switch {
	case last == engine.NoBound:
		return system.MaxSteps
	case g.assertion:
		return last - 1
	}
	return last
}

func (s *search) acceptCertificate(ctx context.Context, t *task, finding engine.Finding) error {
	if s.onProof != nil {
		s.onProof()
	}
	found, err := s.certify(ctx, t, finding)
	if bug, isBug := errors.AsType[*verdict.Bug](err); isBug {
		found = proof{doubt: bug.Error(), disputed: true}
	} else if err != nil {
		return err
	}
	for _, number := range finding.Goals {
		switch g := t.goals[number]; {
		case g.failure != nil && found.doubt == "":
			return verdict.Bugf("%s has both a proof and a counterexample", g.Name)
		case found.doubt != "" && !g.closed:
			g.closed, g.doubt = found.disputed, found.doubt
		}
	}
	if found.doubt == "" {
		t.recordProof(finding, found.evidence)
	}
	return nil
}

// recordProof closes the goals of a certificate that has been checked.
func (t *task) recordProof(finding engine.Finding, evidence Evidence) {
	for _, number := range finding.Goals {
		if g := t.goals[number]; !g.isProved() {
			g.closed, g.evidence, g.method, g.k = true, evidence, finding.Method, finding.Certificate.Depth
			t.proved = append(t.proved, number)
		}
	}
}

// settled closes the goals that need no more work, and reports whether the search is over.
func (s *search) settled() bool {
	over := true
	for _, t := range s.tasks {
		for _, g := range t.goals {
			switch {
			case g.failure != nil:
				g.closed = g.closed || g.depth >= g.failsAt() || s.clock >= g.closesAt
			case s.last != engine.NoBound:
				g.closed = g.closed || g.depth > g.last()
			}
			if g.safetyPart != nil && g.safetyPart.failure != nil && !g.closed {
				g.closed, g.doubt = true, "a finite run breaks it"
			}
			if g.closed && g.failure != nil && s.options.FirstFailure {
				s.stopped = stoppedBy(g.Name)
				return true
			}
			if g.closed && g.failure != nil && s.options.AfterFailure > 0 && s.failed == nil {
				s.failed, s.endsAt = g, 2*s.clock+s.options.AfterFailure
			}
			over = over && g.closed
		}
	}
	if !over && s.failed != nil && s.clock >= s.endsAt {
		s.stopped = "the search stopped soon after " + s.failed.Name + " failed; with an effort it goes on"
		return true
	}
	return over
}

// maxNotedSteps bounds the traces for which noteReads unrolls the system.
const maxNotedSteps = 200

// noteReads tells each failure's trace of the entries of memories and functions that matter to it.
func (t *task) noteReads(ctx context.Context) {
	store := t.source.Store
	hasTables := false
	for term := range store.Walk(t.source.Terms()...) {
		hasTables = hasTables || store.Op(term) == logic.OpApply || store.Op(term) == logic.OpSelect
	}
	for _, g := range t.goals {
		if g.failure == nil || !hasTables || g.failsAt() > maxNotedSteps {
			continue
		}
		if t.unrolling == nil {
			t.unrolling = t.source.Unroll(system.Initial)
		}
		if t.unrolling.Extend(ctx, g.failsAt()) == nil {
			model := t.unrolling.Model(g.failure.Stimulus)
			noteReads(g.failure.Trace, t.source, t.unrolling, model, t.unrolling.At(g.failsAt(), g.Violation))
		}
	}
}
