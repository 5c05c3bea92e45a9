package abstraction

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/engines/abstraction/flat"
	"assay/engines/abstraction/mine"
	"assay/engines/abstraction/predicate"
	"assay/engines/abstraction/search"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/verdict"
)

const firstSamples = 1200

// Prove settles a system's properties and assertions by any means: simulation,
// BMC, induction, and a search for an invariant over the set's predicates or, if
// it has none, over mined ones. When given predicates are not enough, mined
// ones join them, and the result says which were missing.
//
// It returns an error only for a bad argument, an interrupt or a missing solver.
func Prove(ctx context.Context, original *system.System, set predicate.Set, options Options) (*Result, error) {
	j, err := newJob(original, set, options)
	if err != nil {
		return nil, err
	}
	if unfit := j.flatten(set); unfit != nil {
		return j.finish(ctx, j.lastResort(ctx, "no invariant can be inferred, since "+unfit.Error()))
	}
	return j.finish(ctx, j.prove(ctx))
}

func (j *job) prove(ctx context.Context) error {
	verdict.Report(ctx, verdict.Progress{Task: "simulating"})
	if found, err := j.simulate(ctx, firstSamples); found || err != nil {
		return err
	}
	j.explorer.Tabled = len(j.explorer.States)
	// With no atoms, the search is plain induction, and fails much sooner than system.Induction does.
	plain := attempt{language: j.language(nil, nil, false), bounds: search.Bounds{Rounds: 2}, method: ByInduction}
	outcome, err := j.newSchedule(plain).run(ctx)
	if err == nil && outcome.settled == nil && !outcome.refuted {
		attempts := j.givenAttempts()
		if len(j.tests) == 0 {
			attempts = j.minedAttempts()
		}
		outcome, err = j.newSchedule(attempts...).run(ctx)
	}
	obstacle := outcome.obstacle
	if err == nil && outcome.settled == nil && !outcome.refuted && len(j.tests) > 0 {
		if outcome, err = j.newSchedule(j.minedAttempts()...).run(ctx); outcome.settled != nil {
			j.suggest(outcome.clauses)
		} else {
			j.suggestFrom(obstacle)
		}
	}
	switch {
	case err != nil || outcome.refuted:
		return err
	case outcome.settled != nil:
		return j.conclude(ctx, outcome)
	}
	return j.lastResort(ctx, outcome.reason+"; give further predicates or a helper invariant, or ghost state for what the proof must remember")
}

// conclude has the clauses that a search found proved again.
func (j *job) conclude(ctx context.Context, found outcome) error {
	var invariants []Invariant
	for _, c := range found.clauses {
		invariants = append(invariants, j.clauseInvariant(c))
	}
	method := found.settled.method
	if len(invariants) == 0 {
		method = ByInduction
	}
	settled, err := j.confirm(ctx, j.original.Properties, j.named(invariants), method)
	if err != nil {
		return err
	}
	if !settled {
		return j.lastResort(ctx, "the search found an invariant, but the induction checker could not confirm it")
	}
	j.noteUnfired()
	if j.result.Method == ByMined {
		j.result.Predicates = nil
		j.result.Mined = found.settled.language().Len(len(found.settled.bounds.Lengths) - 1)
		for _, atom := range j.atomsOf(found.clauses) {
			j.result.Predicates = append(j.result.Predicates, j.text(atom))
		}
	}
	return nil
}

// noteUnfired warns of a proof that may hold only because little can happen.
func (j *job) noteUnfired() {
	var unfired []string
	for _, a := range j.Actions {
		if !j.explorer.Fired[a] && slices.ContainsFunc(j.Fields, func(field *flat.Field) bool { return !field.Idle && a.Writes(field) != logic.None }) {
			unfired = append(unfired, a.Name)
		}
	}
	if j.result.Verdict == verdict.Proved && len(unfired) > 0 && len(j.explorer.States) > 0 {
		j.result.Notes = append(j.result.Notes, "the simulation never saw these actions change the state, so check that they can: "+listed(unfired))
	}
}

func (j *job) atomsOf(clauses []search.Clause) (atoms []logic.Term) {
	for _, c := range clauses {
		for _, literal := range c.Never {
			if atom := j.positive(literal); !slices.Contains(atoms, atom) {
				atoms = append(atoms, atom)
			}
		}
	}
	return atoms
}

func (j *job) positive(literal logic.Term) logic.Term {
	if j.store.Op(literal) == logic.OpNot {
		return j.store.Arg(literal, 0)
	}
	return literal
}

// lastResort tries the methods that need no inference, and else gives up for a reason.
func (j *job) lastResort(ctx context.Context, reason string) error {
	const deepest = 8
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if settled, err := j.confirm(ctx, j.original.Properties, nil, ByInduction); settled || err != nil {
		return err
	}
	if found, err := j.look(ctx, lastDepth); found || err != nil {
		return err
	}
	settled, err := patiently(ctx, func(ctx context.Context) (bool, error) {
		for k := 2; k <= deepest && ctx.Err() == nil; k *= 2 {
			checked, err := system.Induction(ctx, j.original, k, j.original.Properties, j.checking())
			if err != nil || checked.Verdict == verdict.Proved {
				if err == nil {
					j.result.Result, j.result.Method = *checked, ByInduction
				}
				return err == nil, err
			}
		}
		return false, nil
	})
	if !settled && err == nil {
		j.giveUp("no bug was found, and " + reason)
	}
	return err
}

// language returns a function that makes a language when it is first needed.
func (j *job) language(variables []logic.Term, atoms []search.Atom, symmetric bool) func() *search.Language {
	var made *search.Language
	return func() *search.Language {
		if made == nil {
			made = search.NewLanguage(j.Quantifiers, j.explorer, variables, atoms, symmetric)
		}
		return made
	}
}

func (j *job) givenAtoms() (atoms []logic.Term) {
	for _, test := range slices.Concat(j.tests...) {
		if atom := j.positive(test); !slices.Contains(atoms, atom) && !j.store.IsConst(atom) {
			atoms = append(atoms, atom)
		}
	}
	return atoms
}

func (j *job) givenAttempts() (attempts []attempt) {
	var atoms []search.Atom
	for _, atom := range j.givenAtoms() {
		atoms = append(atoms, search.Atom{Term: atom})
	}
	language := j.language(j.variables, atoms, false)
	for _, shape := range [...]struct{ length, rounds int }{{4, 1}, {6, 1}, {search.AnyLength, 1}, {5, 2}, {search.AnyLength, 2}} {
		if shape.rounds == 1 || len(j.variables) > 0 {
			bounds := search.Bounds{Lengths: slices.Repeat([]int{shape.length}, len(j.variables)+1), Rounds: shape.rounds}
			attempts = append(attempts, attempt{language: language, bounds: bounds, method: ByGiven})
		}
	}
	return attempts
}

// minedAttempts lists languages from the small to the large: a small one either has a proof or soon runs out.
func (j *job) minedAttempts() (attempts []attempt) {
	atoms := mine.Mine(j.System, j.explorer, j.variables, j.givenAtoms(), j.variableName)
	languages := map[int]func() *search.Language{}
	tried := map[string]bool{}
	add := func(last mine.Tier, rounds int, lengths ...int) {
		chosen := slices.Concat(atoms.Tiers[:last+1]...)
		if last == mine.Quantified {
			chosen = slices.Concat(atoms.Tiers[mine.Shallow], atoms.Tiers[mine.Quantified])
		}
		key := 2 * len(chosen)
		if last == mine.Quantified && len(atoms.Tiers[last]) > 0 {
			key++
		}
		if languages[key] == nil {
			languages[key] = j.language(atoms.Variables, chosen, true)
		}
		bounds := search.Bounds{Lengths: lengths[:min(len(lengths), len(atoms.Variables)+1)], Rounds: rounds}
		if shape := fmt.Sprint(key, bounds); !tried[shape] {
			tried[shape], attempts = true, append(attempts, attempt{language: languages[key], bounds: bounds, method: ByMined})
		}
	}
	const anyLength = search.AnyLength
	if len(atoms.Variables) == 0 {
		add(mine.Plain, 1, 3)
		add(mine.Costly, 1, 4)
		add(mine.Plain, 1, anyLength)
		add(mine.Costly, 1, anyLength)
		return attempts
	}
	add(mine.Linked, 1, 3, 3)
	add(mine.Shallow, 1, 4, 4, 3)
	add(mine.Linked, 1, 4, 4)
	add(mine.Shallow, 1, 5, 5, 5)
	add(mine.Quantified, 1, 4, 4, 3)
	add(mine.Shallow, 1, 4, 4, 4, 3, 2, 2)
	add(mine.Plain, 1, 4, 4, 3)
	add(mine.Linked, 2, 5, 5, 4, 3)
	add(mine.Costly, 1, 4, 4, 3)
	add(mine.Shallow, 2, anyLength, anyLength, anyLength, anyLength, 4)
	add(mine.Costly, 2, 6, 6, 5, 4, 3)
	if debug > 0 {
		for tier, list := range atoms.Tiers {
			fmt.Println("TIER", tier, len(list))
			for _, atom := range list {
				if debug > 1 {
					fmt.Println("   ", j.text(atom.Term))
				}
			}
		}
	}
	if n := tune("ONLY", -1); n >= 0 {
		return attempts[n : n+1]
	}
	return attempts
}

// variableName names a new index variable after the properties' own, or after its type.
func (j *job) variableName(like logic.Term) string {
	var names []string
	for term := range j.store.Walk(j.Properties...) {
		if j.store.Op(term) == logic.OpBound && j.Classes.Fits(like, term) {
			names = append(names, j.store.Name(term))
		}
	}
	first := byte('i')
	if initial := strings.ToLower(j.store.SortName(j.store.Sort(like)))[0]; initial >= 'a' && initial <= 'x' && j.store.Kind(j.store.Sort(like)) == logic.KindUninterpreted {
		first = initial
	}
	if len(names) > 0 && len(names[0]) == 1 && names[0][0] >= 'a' && names[0][0] <= 'x' {
		first = names[0][0]
	}
	for letter := first; letter <= 'z'; letter++ {
		if letter != 'l' && letter != 'o' {
			names = append(names, string(letter))
		}
	}
	return j.Notation.Fresh(names...)
}
