// Package prover decides formulas that may have quantifiers, on top of a solver that need not know them.
package prover

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"assay/engines/base/budget"
	"assay/engines/logic"
	"assay/engines/logic/instantiate"
	"assay/engines/solver"
)

const (
	instantiationRounds = 2
	// These end the search for instances that models break, which need not
	// converge, before the rounds and after them.
	maxRefinements  = 24
	lateRefinements = 12
	// Under alternating quantifiers the search takes more steps, each for a few witnesses. It ends at maxAlternating formulas.
	alternatingRefinements = 80
	maxAlternating         = 3000
)

// scopeSizes are tried in turn in the search for a small model.
var scopeSizes = [...]int{2, 4}

// A Prover decides formulas under a growing list of hypotheses, with one
// incremental solver. It meets quantifiers with two rounds of instantiation,
// then looks for a small model, and then leaves them to the solver. It belongs to one goroutine.
type Prover struct {
	store        *logic.Store
	factory      solver.Factory
	solver       solver.Solver
	account      account // of the present question
	instantiator *instantiate.Instantiator
	hypotheses   []logic.Term
	asserted     int  // how many hypotheses the solver has been offered
	quantified   bool // some hypothesis needs instantiation
	absurd       bool // some hypothesis is false
	hits, misses int  // of the solver's own handling of quantifiers, when it was tried first
}

// New returns a prover with no hypotheses. It must be closed.
func New(store *logic.Store, factory solver.Factory) *Prover {
	p := &Prover{store: store, instantiator: instantiate.New(store)}
	p.factory = p.account.charging(factory)
	p.solver = p.factory(store)
	return p
}

// Close frees the solver.
func (p *Prover) Close() { p.solver.Close() }

// Assume adds a hypothesis to all later questions.
func (p *Prover) Assume(hypothesis logic.Term) {
	if hypothesis != logic.True {
		p.hypotheses = append(p.hypotheses, hypothesis)
		p.quantified = p.quantified || instantiate.Needed(p.store, hypothesis)
		p.absurd = p.absurd || hypothesis == logic.False
	}
}

// A Question asks whether a formula can hold together with the hypotheses.
type Question struct {
	Formula logic.Term
	// Work, if set, ends the search after about so much. The answer is then Exhausted.
	Work budget.Work
	// Model asks for a model if it can.
	Model bool
	// Confirm, if set, is shown each model of a mere instantiation, and ends the
	// search by reporting that it satisfies the quantified formulas too.
	Confirm func(*logic.Model) bool
	// Lazy first tries only the instances that models break. It suits a run from the
	// initial states, which has many terms that take few values.
	Lazy bool
	// Quick stops after one round of instantiation.
	Quick bool
	// Brief keeps the solver's own search on quantifiers short, whatever the time limit.
	Brief bool
	// Seeds are further formulas at whose terms to instantiate. They are not assumed.
	Seeds []logic.Term
	// Instances are those of another prover's answer to this question. They are tried first.
	Instances []logic.Term
	// Split lists variables of enum sorts, such as the choice of an action. A
	// quantified question is asked once for each value of the first one that it mentions.
	Split []logic.Term
}

// An Answer is a solver's result, with how it was reached. With the status
// Unknown, a Model is a candidate: it satisfies the instances that were tried.
type Answer struct {
	solver.Result
	Method string
	// Instances, if instantiation has shown Unsat, has a formula without quantifiers for each case of the
	// question. Each is unsatisfiable together with the hypotheses that have none either.
	Instances []logic.Term
	Round     int // the round of instantiation that answered, or more for what comes after the rounds
}

func simplified(status solver.Status) Answer {
	answer := Answer{Result: solver.Result{Status: status}, Method: "simplification"}
	if status == solver.Sat {
		answer.Model = logic.NewModel()
	}
	return answer
}

// Ask answers a question. An error means an interrupt or a missing program.
func (p *Prover) Ask(ctx context.Context, question Question) (Answer, error) {
	p.account = account{limit: solver.Query{Work: question.Work}.Limit()}
	answer, err := p.ask(ctx, question)
	answer.Work, answer.Exhausted = p.account.spent, answer.Status == solver.Unknown && p.account.exhausted()
	return answer, err
}

// Quantified reports whether a hypothesis needs instantiation.
func (p *Prover) Quantified() bool { return p.quantified }

// maxActions is the size of the largest enum by whose values a question is split.
const maxActions = 32

// Actions returns those of a transition's inputs that suit Question.Split.
func Actions(store *logic.Store, inputs []logic.Term) []logic.Term {
	return slices.DeleteFunc(slices.Clone(inputs), func(input logic.Term) bool {
		info := store.Info(store.Sort(input))
		return info.Kind != logic.KindEnum || info.Size > maxActions
	})
}

func (p *Prover) ask(ctx context.Context, question Question) (Answer, error) {
	if question.Formula == logic.False || p.absurd {
		return simplified(solver.Unsat), nil
	}
	if question.Formula == logic.True && len(p.hypotheses) == 0 {
		return simplified(solver.Sat), nil
	}
	if ctx.Err() != nil {
		result, err := solver.Stopped(ctx, "")
		return Answer{Result: result}, err
	}
	for ; p.asserted < len(p.hypotheses); p.asserted++ {
		if hypothesis := p.hypotheses[p.asserted]; !instantiate.Needed(p.store, hypothesis) {
			p.solver.Assert(hypothesis)
		}
	}
	if !p.quantified && !instantiate.Needed(p.store, question.Formula) {
		result, err := p.solver.Check(ctx, solver.Query{Assume: []logic.Term{question.Formula}, Model: question.Model})
		return Answer{Result: result, Method: result.Backend}, err
	}
	if answer, err := p.askInstances(ctx, question.Instances); err != nil || answer.Status == solver.Unsat || answer.Exhausted {
		return answer, err
	}
	return p.askByCases(ctx, question)
}

// askInstances answers Unsat if there are some formulas, and each is unsatisfiable.
func (p *Prover) askInstances(ctx context.Context, formulas []logic.Term) (answer Answer, err error) {
	for _, formula := range formulas {
		answer.Result, err = p.solver.Check(ctx, solver.Query{Assume: []logic.Term{formula}})
		if err != nil || answer.Status != solver.Unsat {
			break
		}
	}
	answer.Method = answer.Backend
	return answer, err
}

// askByCases keeps each action's terms apart, so that there are fewer instances.
func (p *Prover) askByCases(ctx context.Context, question Question) (Answer, error) {
	store := p.store
	mentioned := store.Vars(question.Formula)
	place := slices.IndexFunc(question.Split, func(symbol logic.Term) bool { return slices.Contains(mentioned, symbol) })
	if place < 0 || !p.quantified {
		return p.escalate(ctx, question, []logic.Term{question.Formula}, p.hypotheses)
	}
	choice := question.Split[place]
	weakest := simplified(solver.Unsat)
	var instances []logic.Term
	allInstantiated := true
	for _, value := range store.AllValues(store.Sort(choice)) {
		substitution := store.NewSubstitution()
		substitution.Bind(choice, store.Const(value))
		hypotheses := make([]logic.Term, len(p.hypotheses))
		for index, hypothesis := range p.hypotheses {
			hypotheses[index] = substitution.Apply(hypothesis)
		}
		answer, err := p.escalate(ctx, question,
			[]logic.Term{substitution.Apply(question.Formula), store.Eq(choice, store.Const(value))}, hypotheses)
		if err != nil || answer.Status == solver.Sat {
			return answer, err
		}
		if weakest.Status == solver.Unsat && (answer.Status == solver.Unknown || answer.Backend != "" && answer.Round >= weakest.Round) {
			weakest = answer
		}
		instances = append(instances, answer.Instances...)
		allInstantiated = allInstantiated && (answer.Instances != nil || answer.Backend == "")
	}
	weakest.Instances = nil
	if allInstantiated {
		weakest.Instances = instances
	}
	return weakest, nil
}

func (p *Prover) escalate(ctx context.Context, question Question, goals, hypotheses []logic.Term) (Answer, error) {
	if goals[0] == logic.False {
		return simplified(solver.Unsat), nil
	}
	if p.account.exhausted() {
		return Answer{}, nil
	}
	problem, formulas := p.instantiator.Problem(goals, hypotheses), slices.Concat(goals, hypotheses)
	for _, seed := range question.Seeds {
		problem.Seed(seed)
	}
	if problem.Alternates() && !question.Lazy && !question.Quick {
		// Each instance brings a witness, so whole rounds grow too fast to reach the depth that such a proof needs.
		answer, err := p.refine(ctx, question, p.instantiator.Problem(goals, hypotheses), alternatingRefinements)
		if err != nil || answer.Method != "" {
			return answer, err
		}
	}
	shortcut := sync.OnceValues(func() (Answer, error) { return p.shortcut(ctx, question, formulas) })
	if p.suitsShortcut(problem) {
		if answer, err := shortcut(); err != nil || answer.Method != "" {
			return answer, err
		}
	}
	if question.Lazy {
		problem := p.instantiator.Problem(goals, hypotheses)
		problem.Recall()
		if answer, err := p.refine(ctx, question, problem, maxRefinements); err != nil || answer.Method != "" {
			return answer, err
		}
	}
	var candidate *logic.Model
	for round := 1; round <= instantiationRounds && (problem.Round(ctx) || round == 1); round++ {
		p.account.spent += budget.Work(len(problem.Formulas)) * workPerFormula
		answer, err := p.askProblem(ctx, problem, question.Model)
		result := answer.Result
		if err != nil || problem.Exact() {
			return answer, err
		}
		answer.Method, answer.Round = answer.Method+", instantiation round "+strconv.Itoa(round), round
		switch {
		case result.Status == solver.Unsat || ctx.Err() != nil || result.Status == solver.Unknown && p.account.exhausted():
			return answer, nil
		case question.Quick:
			answer.Status, answer.Reason = solver.Unknown, "one round of instantiation found no contradiction"
			return answer, nil
		case result.Status == solver.Sat && question.Model:
			candidate = closeUniverse(p.store, result.Model)
			if question.Confirm != nil && question.Confirm(candidate) {
				answer.Model = candidate
				return answer, nil
			}
		}
		if round < instantiationRounds && p.suitsShortcut(problem) {
			if answer, err := shortcut(); err != nil || answer.Method != "" {
				return answer, err
			}
		}
	}
	if candidate != nil && !question.Lazy && problem.Refine(candidate, false) {
		if answer, err := p.refine(ctx, question, problem, lateRefinements); err != nil || answer.Method != "" {
			answer.Round = instantiationRounds
			return answer, err
		}
	}
	for _, size := range scopeSizes {
		if answer, err := p.searchScope(ctx, formulas, size); err != nil || answer.Status == solver.Sat {
			return answer, err
		}
	}
	answer, err := p.askNatively(ctx, formulas, question.Model, lastWork(ctx, question))
	if answer.Status == solver.Unknown {
		answer.Model, answer.Reason = candidate, "instantiation found no proof, and on the quantifiers themselves "+answer.Reason
	}
	return answer, err
}

// askProblem asks about the instances so far.
func (p *Prover) askProblem(ctx context.Context, problem *instantiate.Problem, model bool) (Answer, error) {
	instances := []logic.Term{p.store.And(problem.Formulas...)}
	result, err := p.solver.Check(ctx, solver.Query{Assume: instances, Model: model})
	return Answer{Result: result, Method: result.Backend, Instances: instances}, err
}

// refine adds instances as models break them. Its answer has no Method if that decides nothing.
func (p *Prover) refine(ctx context.Context, question Question, problem *instantiate.Problem, tries int) (Answer, error) {
	for range tries {
		answer, err := p.askProblem(ctx, problem, true)
		result := answer.Result
		if err != nil || problem.Exact() {
			return answer, err
		}
		answer.Method, answer.Round = answer.Method+", instances as needed", 1
		if result.Status == solver.Unsat || ctx.Err() != nil {
			return answer, nil
		}
		if result.Status != solver.Sat {
			break
		}
		answer.Model = closeUniverse(p.store, result.Model)
		if question.Confirm != nil && question.Confirm(answer.Model) {
			return answer, nil
		}
		if !problem.Refine(result.Model, question.Lazy) || problem.Alternates() && len(problem.Formulas) > maxAlternating {
			break
		}
	}
	return Answer{}, nil
}

// searchScope answers Sat if it finds a small model and shows that the quantified formulas hold in it.
func (p *Prover) searchScope(ctx context.Context, formulas []logic.Term, size int) (Answer, error) {
	scope := p.instantiator.Scope(ctx, formulas, size)
	if scope == nil {
		return Answer{}, nil
	}
	guess, err := solver.Solve(ctx, p.factory, p.store, solver.Query{Assume: scope.Formulas, Model: true})
	if err != nil || guess.Status != solver.Sat {
		return Answer{}, err
	}
	guess.Model = scope.Complete(guess.Model)
	test, err := solver.Solve(ctx, p.factory, p.store, solver.Query{Assume: scope.Doubt(ctx, guess.Model, formulas)})
	if err != nil || test.Status != solver.Unsat {
		return Answer{}, err
	}
	return Answer{Result: guess, Method: guess.Backend + ", a small model of the quantifiers"}, nil
}

// closeUniverse returns the model with each uninterpreted sort cut down to
// the values that it mentions, so that quantifiers over them can be evaluated.
func closeUniverse(store *logic.Store, model *logic.Model) *logic.Model {
	largest := map[logic.Sort]int{}
	var visit func(values ...logic.Value)
	visitTable := func(table *logic.Table) {
		visit(table.Default)
		for _, entry := range table.Entries() {
			visit(entry.Index...)
			visit(entry.Value)
		}
	}
	present := map[logic.Value]bool{}
	visit = func(values ...logic.Value) {
		for _, value := range values {
			switch {
			case !value.Valid():
			case store.Kind(value.Sort()) == logic.KindUninterpreted:
				present[value], largest[value.Sort()] = true, max(largest[value.Sort()], value.Index())
			case store.Kind(value.Sort()) == logic.KindArray:
				visitTable(value.Table())
			default:
				visit(value.Fields()...)
			}
		}
	}
	for _, value := range model.Vars {
		visit(value)
	}
	for _, table := range model.Funcs {
		visitTable(table)
	}
	closed := &logic.Model{Vars: model.Vars, Funcs: model.Funcs, Universe: map[logic.Sort][]logic.Value{}}
	for sort, last := range largest {
		for index := range last + 1 {
			// Value 0 belongs in any case, as it stands for all that the model leaves out.
			if value := logic.UninterpretedValue(sort, index); index == 0 || present[value] {
				closed.Universe[sort] = append(closed.Universe[sort], value)
			}
		}
	}
	return closed
}
