package infer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/engines/check/engine"
	"assay/engines/check/infer/mine"
	"assay/engines/check/infer/search"
	"assay/engines/logic"
)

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
			attempts = append(attempts, attempt{language: language, bounds: bounds, method: engine.GivenPredicates})
		}
	}
	return attempts
}

// minedAttempts lists languages from the small to the large: a small one either has a proof or soon runs out.
func (j *job) minedAttempts(ctx context.Context) (attempts []attempt) {
	atoms := mine.Mine(ctx, j.System, j.explorer, j.variables, j.givenAtoms(), j.variableName)
	languages := map[int]func() *search.Language{}
	tried := map[string]bool{}
	add := func(last mine.Tier, rounds int, lengths ...int) {
		chosen := slices.Concat(atoms.Tiers[:last+1]...)
		key := len(chosen)
		if languages[key] == nil {
			languages[key] = j.language(atoms.Variables, chosen, true)
		}
		bounds := search.Bounds{Lengths: lengths[:min(len(lengths), len(atoms.Variables)+1)], Rounds: rounds}
		if shape := fmt.Sprint(key, bounds); !tried[shape] {
			tried[shape], attempts = true,
				append(attempts, attempt{language: languages[key], bounds: bounds, method: engine.MinedPredicates})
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
	attempts = j.queueAttempts(atoms)
	add(mine.Linked, 1, 3, 3)
	add(mine.Shallow, 1, 4, 4, 3)
	add(mine.Linked, 1, 4, 4)
	add(mine.Shallow, 1, 5, 5, 5)
	add(mine.Shallow, 1, 4, 4, 4, 3, 2, 2)
	add(mine.Plain, 1, 4, 4, 3)
	add(mine.Linked, 2, 5, 5, 4, 3)
	add(mine.Costly, 1, 4, 4, 3)
	add(mine.Shallow, 2, anyLength, anyLength, anyLength, anyLength, 4)
	add(mine.Costly, 2, 6, 6, 5, 4, 3)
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
	initial := strings.ToLower(j.store.SortName(j.store.Sort(like)))[0]
	if initial >= 'a' && initial <= 'x' && j.store.Kind(j.store.Sort(like)) == logic.KindUninterpreted {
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
	return j.notation.Fresh(names...)
}
