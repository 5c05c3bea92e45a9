// Package formal checks the assertions and covers of a Verilog design.
//
// [Prove] and [Bound] load the design (package rtl), turn all its properties into one transition
// system (package rtl/model), and put the question to package check. They then make sure that the
// answer is about the user's text, and not only about that system:
//
//   - Every assert, assume, cover, bind and defparam is accounted for (account.go).
//   - A counterexample, or a run that hits a cover, is replayed on the guarded graph and then in a simulator (witness.go).
//   - Before any other verdict stands, a simulator and the model must agree on a random run of the cone (compare.go).
//
// A verdict that fails one of these tests is withdrawn, and becomes unknown.
// [Result.Coverage] then says which statements the proofs never needed.
package formal

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/logic"
	"assay/engines/rtl"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/model"
	"assay/engines/rtl/monitor"
	"assay/engines/rtl/reset"
	"assay/engines/rtl/testbench"
	"assay/engines/system"
)

// MaxDepth is the deepest bound.
const MaxDepth = 10_000

// Options say how a design's runs are read and checked. The zero value is the default.
type Options struct {
	Clock string // such as "clk" or "negedge clk"; "" is that of each property or its cone
	// Reset names the inputs that are held as runs start, such as "rst" or "!arst_l && !grst_l".
	// With "" or "none", runs start from the declared initial values, and any value where there is none.
	Reset       string
	ResetCycles int  // 0 is one cycle
	Synthesis   bool // accept synthesis's reading where a simulator's differs, and list it as an assumption
	// Simulator checks the model and the counterexamples; "" is Icarus. With NoSimulator none does.
	Simulator   testbench.Simulator
	NoSimulator bool
	// CoversWithinBound makes a cover claim that it is hit within the bound, so that Bound refutes one that is not.
	CoversWithinBound bool
	Check             check.Options
}

// A Question asks about the runs of a design.
type Question struct {
	Sources    rtl.Sources
	Properties []string // SVA, labels or file:line; none is every assertion and cover of the source
	Assume     []string // likewise; the assumptions of the source always apply
	Options
}

// A Result is the answer of check, after the tests against the source.
type Result struct {
	*check.Result
	Design *rtl.Design  // nil if the time ran out before it was loaded
	Store  *logic.Store // of all its terms
	// Details has an entry for each of Properties.
	Details []*Detail
	// Simulations has an entry for each system whose verdicts needed the comparison with a simulator.
	Simulations []Simulation

	proofs []proof
}

// A Detail is the Verilog behind an outcome.
type Detail struct {
	Property *graph.Property // nil for a statement of the source that did not become one
	// Witness is set if a counterexample, or a run that hits a cover, stands.
	Witness *Witness
}

// Prove checks the properties in all cycles. A deadline gives the verdict unknown to what is still
// open. An error means bad input, a missing program, a *verdict.Bug
// or an interrupt. With an interrupt, the result may have what is known so far.
func Prove(ctx context.Context, question Question) (*Result, error) {
	return question.Put(ctx, func(s *Subject) (*Result, error) { return s.Prove(ctx) })
}

// Prove is the function of that name for a design that is loaded.
func (s *Subject) Prove(ctx context.Context) (*Result, error) {
	return s.answer(ctx, model.AllTime, func(ctx context.Context, m *model.Model, options check.Options) (*check.Result, error) {
		// A design with many assertions mostly has them because they were added until induction went through.
		const manyAssertions, usualDepth = 12, 6
		if options.InductiveAt == 0 && len(m.System.Properties) >= manyAssertions {
			options.InductiveAt = usualDepth
		}
		return check.Prove(ctx, m.System, options)
	})
}

// Bound checks the properties during the reset, if there is one, and in the cycles 0 to last after it. Errors are as for Prove.
func Bound(ctx context.Context, question Question, last int) (*Result, error) {
	return question.Put(ctx, func(s *Subject) (*Result, error) { return s.Bound(ctx, last) })
}

// Bound is the function of that name for a design that is loaded.
func (s *Subject) Bound(ctx context.Context, last int) (*Result, error) {
	if last < 0 || last > MaxDepth {
		return nil, fmt.Errorf("the bound must be from 0 to %d cycles, not %d", MaxDepth, last)
	}
	return s.answer(ctx, model.Bounded, func(ctx context.Context, m *model.Model, options check.Options) (*check.Result, error) {
		during := m.Reset.Cycles
		if len(m.Graph.Ticks) > 0 { // a cycle takes at least two steps
			during *= 2
		}
		found, err := check.Bound(ctx, m.System, during+last, options)
		if found != nil && s.CoversWithinBound {
			refuteUnhit(found, during+last)
		}
		return found, err
	})
}

// refuteUnhit refutes each cover that is known not to be hit by a last step.
func refuteUnhit(found *check.Result, last int) {
	for i := range found.Properties {
		outcome := &found.Properties[i]
		if outcome.Kind == system.Cover && outcome.Verdict == verdict.Unknown && outcome.Depth > last {
			outcome.Verdict, outcome.Evidence = verdict.Refuted, check.ByOneSolver
		}
	}
}

// A method puts a question about a model to package check.
type method func(context.Context, *model.Model, check.Options) (*check.Result, error)

// An inquiry is the work on one question.
type inquiry struct {
	*Subject
	horizon  model.Horizon
	method   method
	result   *Result
	outcomes map[*graph.Property]judged
}

type judged struct {
	check.Outcome
	witness *Witness
}

// Put loads the design and asks about it. If the time runs out while it is loaded, the result is unknown.
func (q Question) Put(ctx context.Context, ask func(*Subject) (*Result, error)) (*Result, error) {
	subject, err := q.Load(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Result{Result: &check.Result{Notes: []string{"nothing was checked: the time limit was reached while the design was read"}}}, nil
	}
	if err != nil {
		return nil, err
	}
	return ask(subject)
}

func (s *Subject) answer(ctx context.Context, horizon model.Horizon, method method) (*Result, error) {
	if _, err := reset.Parse(s.Design.Graph, s.Reset, s.ResetCycles); err != nil {
		return nil, err
	}
	plan, err := s.plan(ctx)
	if err != nil {
		return nil, err
	}
	groups := slices.Concat(plan.groups, plan.retimedGroups)
	if len(plan.excluded) > 0 && (len(groups) == 0 || !s.Whole) {
		return nil, plan.excluded[0].Err
	}
	in := &inquiry{
		Subject: s, horizon: horizon, method: method, outcomes: map[*graph.Property]judged{},
		result: &Result{Result: &check.Result{}, Design: s.Design, Store: logic.NewStore()},
	}
	for index, group := range groups {
		part := *in
		if index >= len(plan.groups) {
			part.Subject = plan.retimed
		}
		group.Reset, err = reset.Parse(group.Graph, s.Reset, s.ResetCycles)
		if err != nil {
			return nil, err
		}
		options := s.Check
		if len(groups) > 1 && options.Certificates != "" {
			options.Certificates = filepath.Join(options.Certificates, fmt.Sprint("clock", index+1))
		}
		if err := part.checkGroup(ctx, group, options); err != nil {
			return nil, err
		}
	}
	for twin, original := range plan.original {
		if outcome, checked := in.outcomes[twin]; checked {
			in.outcomes[original] = outcome
		}
	}
	in.account(groups, plan.excluded)
	in.result.Conclude()
	if errors.Is(ctx.Err(), context.Canceled) {
		return in.result, ctx.Err()
	}
	return in.result, nil
}

// A Subject is a design with what is asked and assumed of it.
type Subject struct {
	Options
	Design    *rtl.Design
	Selection model.Selection
	Whole     bool // the question is about the design, and not about some of its properties
}

// Load elaborates the design, and selects the properties and the assumptions.
func (q Question) Load(ctx context.Context) (*Subject, error) {
	design, err := q.design(ctx)
	if err != nil {
		return nil, err
	}
	selection := model.Selection{Graph: design.Graph, Synthesis: q.Synthesis}
	if q.Clock != "" {
		selection.Clock, err = design.Clock(q.Clock)
		if err != nil {
			return nil, err
		}
	}
	for index, p := range design.Asked {
		asked := index < len(q.Properties)
		switch {
		case asked && !slices.Contains(selection.Properties, p):
			selection.Properties = append(selection.Properties, p)
		case !asked && p.Kind == graph.Cover:
			return nil, fmt.Errorf("%s is a cover, which cannot be assumed", p.Name)
		case !asked:
			selection.Assumptions = append(selection.Assumptions, p)
		}
	}
	for _, p := range design.Properties {
		switch {
		case slices.Contains(design.Asked, p):
		case p.Kind == graph.Assume:
			selection.Assumptions = append(selection.Assumptions, p)
		case len(q.Properties) == 0:
			selection.Properties = append(selection.Properties, p)
		}
	}
	return &Subject{Options: q.Options, Design: design, Selection: selection, Whole: len(q.Properties) == 0}, nil
}

// design takes all the top modules of the sources, unless the question names something, which would have to be in one of them.
func (q Question) design(ctx context.Context) (*rtl.Design, error) {
	texts := slices.Concat(q.Properties, q.Assume)
	if len(texts) == 0 && q.Clock == "" && q.Reset == "" {
		return rtl.LoadChecked(ctx, q.Sources)
	}
	return rtl.Load(ctx, q.Sources, texts...)
}

// checkGroup checks the properties of one clock, while a simulator runs their cone beside that.
func (in *inquiry) checkGroup(ctx context.Context, group *model.Group, options check.Options) error {
	if err := CheckReset(ctx, group.Environment, in.Check); err != nil {
		return err
	}
	comparison := in.newComparison(ctx, group.Environment)
	defer comparison.Stop()
	// Covers are mostly hit, and a run that is replayed needs no comparison.
	if slices.ContainsFunc(group.Properties, func(p *monitor.Monitor) bool { return p.Kind != graph.Cover }) {
		comparison.start()
	}
	m := group.Encode(in.result.Store)
	for _, p := range group.Properties {
		m.Add(p, in.horizon)
	}
	found, err := in.method(ctx, m, options)
	if found == nil { // after an interrupt it has what is known so far
		return err
	}
	if len(found.Properties) != len(m.System.Properties) {
		return verdict.Bugf("%d properties have %d outcomes", len(m.System.Properties), len(found.Properties))
	}
	found.Properties = joinParts(group.Properties, found.Properties)
	witnesses, err := in.examineRuns(ctx, group, m, found.Properties)
	if err != nil {
		return err
	}
	if err := in.awaitComparison(ctx, comparison, found.Properties, witnesses); err != nil {
		return err
	}
	for i, p := range group.Properties {
		in.outcomes[p.Property] = judged{found.Properties[i], witnesses[i]}
	}
	in.noteProofs(group, found.Properties)
	in.adopt(group, m, found)
	return nil
}

// adopt takes over what the result of one system has besides its outcomes.
func (in *inquiry) adopt(group *model.Group, m *model.Model, found *check.Result) {
	r := in.result
	r.Checks, r.Notes = append(r.Checks, found.Checks...), append(r.Notes, found.Notes...)
	r.Invariants = append(r.Invariants, Invariants(m, found)...)
	trusted := slices.Concat(found.Assumptions, trustedBy(group))
	if group.Reset.Cycles > 0 {
		trusted = append(trusted, system.Assumption{Name: group.Reset.Describe(group.Graph)})
	}
	earlier := r.Assumptions
	for _, assumption := range trusted {
		if !slices.ContainsFunc(earlier, func(other system.Assumption) bool { return other.String() == assumption.String() }) {
			r.Assumptions = append(r.Assumptions, assumption)
		}
	}
}

// trustedBy returns what the model of a group takes on trust, besides the assumptions and the reset.
func trustedBy(group *model.Group) (trusted []system.Assumption) {
	for _, cause := range group.Trusted(group.Properties...) {
		trusted = append(trusted, system.Assumption{Name: cause.Message, Position: cause.Position})
	}
	return trusted
}

// Invariants returns the invariants that package check found for a model, clause by clause and written as Verilog.
func Invariants(m *model.Model, found *check.Result) (clauses []check.Invariant) {
	for _, invariant := range found.Invariants {
		for _, clause := range slices.Backward(system.Conjuncts(m.System.Store, invariant.Condition)) {
			invariant.Condition, invariant.Text = clause, m.Notation.Text(clause, 0)
			clauses = append(clauses, invariant)
		}
	}
	return clauses
}
