// Package search looks for clauses that make a system's properties inductive.
//
// Sampled states say which clauses could be invariants. From the properties on,
// each clause in use must hold initially and be kept by each action, given all
// the candidates; an unsatisfiable core says which ones it needs. A state that
// breaks a clause yields a new candidate: a shortest clause that is false there
// and true on all samples. If there is none, no invariant of this language
// excludes that state, so its successor joins the samples and ends the
// candidates that it falsifies. The search fails when a property ends.
//
// It terminates, since the samples only grow. The idea of guiding generalisation
// by a small instance is that of BRAB (Conchon and others, FMCAD 2013).
package search

import (
	"context"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/check/infer/clause"
	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/step"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/system"
)

// AnyLength in [Bounds] admits clauses of any length, though not always the shortest.
const AnyLength = 1000

// Bounds say how much of a language a search may use.
type Bounds struct {
	// Lengths holds the most literals of a clause with no index variable, with one, and so on.
	Lengths []int
	// Rounds of instantiation, at least one.
	Rounds int
}

// A Status says how far a search is.
type Status uint8

// The statuses.
const (
	Running Status = iota
	Found
	Exhausted // no invariant within the bounds was found
)

// A Clause says that some literals never hold together, at any values of the variables.
type Clause struct {
	Variables []logic.Term
	Never     []logic.Term
}

// A lemma is a property, or a candidate clause.
type lemma struct {
	step.Universal
	scope      *scope // nil for a property
	cube       clause.Cube
	activation logic.Term
	dead       bool
	inUse      int // the number of the last walk that met it
	// needs holds, for each action, the candidates under which it keeps the lemma. It is nil while that is open.
	needs [][]*lemma
}

// A Search is one attempt, which can be run a little at a time.
type Search struct {
	Status  Status
	Queries int
	// Obstacle is, once Exhausted, the violation that an action could not be kept from.
	Obstacle logic.Term

	*Language
	bounds     Bounds
	factory    solver.Factory
	actions    []*flat.Action
	provers    []*prover
	properties []*lemma
	candidates []*lemma
	learnt     map[*scope][]clause.Vector // successors that any invariant must admit
	checked    int                        // states that the candidates are known to hold on
	walks      int
	work       budget.Work
}

// New starts a search. It must be closed.
func New(language *Language, bounds Bounds, factory solver.Factory) *Search {
	q := language.quantifiers
	s := &Search{Language: language, bounds: bounds, factory: factory, learnt: map[*scope][]clause.Vector{}}
	s.actions = slices.Concat([]*flat.Action{q.Initial}, q.Actions, q.Failures)
	s.provers = make([]*prover, len(s.actions))
	for _, property := range q.Properties {
		for _, part := range system.Conjuncts(q.Store, property) {
			s.properties = append(s.properties, s.newLemma(q.Prenex(part)))
		}
	}
	// An assertion holds if its failure, as an action, keeps false.
	assertions := &lemma{Universal: step.Universal{Body: logic.False}, needs: make([][]*lemma, len(s.actions))}
	for number := range 1 + len(q.Actions) {
		assertions.needs[number] = []*lemma{}
	}
	s.properties = append(s.properties, assertions)
	return s
}

func (s *Search) newLemma(u step.Universal) *lemma {
	return &lemma{Universal: u, needs: make([][]*lemma, 1+len(s.quantifiers.Actions))}
}

// Close frees the solvers.
func (s *Search) Close() {
	for number, p := range s.provers {
		if p != nil {
			p.Close()
			s.provers[number] = nil
		}
	}
}

// Run goes on until the status changes or some work is done, and returns how much was.
// Its errors are those of [step.Solver.Check].
func (s *Search) Run(ctx context.Context, work budget.Work) (done budget.Work, err error) {
	s.dropFalsified()
	for s.work = 0; s.Status == Running && s.work < work && err == nil; {
		if l, number := s.open(); l != nil {
			err = s.attempt(ctx, l, number)
		} else {
			s.Status = Found
		}
		s.work += s.TakeWork()
	}
	return s.work, err
}

// walk returns the properties and all that they need, as far as that is known.
func (s *Search) walk() []*lemma {
	s.walks++
	lemmas := slices.Clone(s.properties)
	for next := 0; next < len(lemmas); next++ {
		for _, needs := range lemmas[next].needs {
			for _, needed := range needs {
				if needed.inUse != s.walks {
					needed.inUse, lemmas = s.walks, append(lemmas, needed)
				}
			}
		}
	}
	s.work += budget.Work(len(lemmas)) * budget.Microsecond / 4
	return lemmas
}

// open returns the first lemma in use that some action is not known to keep, and that action's number.
func (s *Search) open() (*lemma, int) {
	for _, l := range s.walk() {
		for number, needs := range l.needs {
			if needs != nil {
				continue
			}
			if a := s.actions[number]; a.Initial || l.Body == logic.False || s.quantifiers.After(a, l.Body) != l.Body {
				return l, number
			}
			l.needs[number] = []*lemma{}
		}
	}
	return nil, 0
}

// dropFalsified ends the candidates that new samples refute.
func (s *Search) dropFalsified() {
	if s.checked < s.explorer.Tabled {
		s.checked = s.explorer.Tabled
		s.drop(func(l *lemma) bool { return l.scope.table.First(l.cube) >= 0 })
	}
}

func (s *Search) drop(ends func(*lemma) bool) {
	count := len(s.candidates)
	s.candidates = slices.DeleteFunc(s.candidates, func(l *lemma) bool {
		l.dead = ends(l)
		return l.dead
	})
	if count == len(s.candidates) {
		return
	}
	for _, l := range slices.Concat(s.properties, s.candidates) {
		for number, needs := range l.needs {
			if slices.ContainsFunc(needs, func(needed *lemma) bool { return needed.dead }) {
				l.needs[number] = nil
			}
		}
	}
}

func (s *Search) never(sc *scope, cube clause.Cube) (literals []logic.Term) {
	if s.isShaped() {
		return s.guardedOnce(sc, cube)
	}
	store := s.quantifiers.Store
	for _, pair := range sc.distinct {
		literals = append(literals, store.Not(store.Eq(sc.variables[pair[0]], sc.variables[pair[1]])))
	}
	for _, l := range cube {
		term := sc.places[l.Place].atom().Term
		if !l.Value {
			term = store.Not(term)
		}
		literals = append(literals, term)
	}
	return literals
}

func (s *Search) addCandidate(sc *scope, cube clause.Cube) *lemma {
	store := s.quantifiers.Store
	slices.SortFunc(cube, func(a, b clause.Literal) int { return a.Place - b.Place })
	literals := s.never(sc, cube)
	for index, literal := range literals {
		literals[index] = store.Not(literal)
	}
	l := s.newLemma(step.Universal{Variables: sc.variables, Body: store.Or(literals...)})
	l.scope, l.cube, l.activation = sc, cube, store.NewVar("active", logic.Bool)
	s.candidates = append(s.candidates, l)
	return l
}

// Invariant returns the clauses of a search that has found them, less those that the others make needless.
func (s *Search) Invariant(ctx context.Context) ([]Clause, error) {
	for _, l := range slices.Backward(s.walk()[len(s.properties):]) {
		if s.isShaped() { // Such invariants are long, and trimming one takes more queries than finding it.
			break
		}
		if err := s.spare(ctx, l); err != nil {
			return nil, err
		}
	}
	var clauses []Clause
	for _, l := range s.walk()[len(s.properties):] {
		clauses = append(clauses, Clause{l.Variables, s.never(l.scope, l.cube)})
	}
	return clauses, nil
}

// spare proves the lemmas that need one from the others in use, as far as it can.
func (s *Search) spare(ctx context.Context, spared *lemma) error {
	lemmas := s.walk()
	others := slices.DeleteFunc(slices.Clone(lemmas[len(s.properties):]), func(l *lemma) bool { return l == spared })
	for _, l := range lemmas {
		for number, needs := range l.needs {
			if l == spared || !slices.Contains(needs, spared) {
				continue
			}
			p := s.prover(number)
			goal := p.goal(l)
			for _, other := range others {
				p.instantiateAll(other, goal.terms)
			}
			_, core, err := p.check(ctx, goal, others)
			if err != nil || core == nil {
				return err
			}
			l.needs[number] = core
		}
	}
	return nil
}
