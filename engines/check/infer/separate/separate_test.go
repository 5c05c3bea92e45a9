package separate

import (
	"math/rand/v2"
	"slices"
	"testing"
)

var testSignature = &Signature{Ordered: []bool{false, true}, Predicates: [][]Sort{{0}, {0, 1}, {0, 0}, {1}}, Background: make([]bool, 4)}

// A structure is the oracle's own form: the facts that hold, by predicate and arguments.
type structure struct {
	sizes []int
	facts map[[3]int]bool
}

func randomStructure(random *rand.Rand, sizes []int) structure {
	s := structure{sizes, map[[3]int]bool{}}
	for predicate, sorts := range testSignature.Predicates {
		density := random.Float64()
		for first := range sizes[sorts[0]] {
			for second := range sizes[sorts[len(sorts)-1]] {
				if len(sorts) == 2 || first == second {
					s.facts[[3]int{predicate, first, second}] = random.Float64() < density
				}
			}
		}
	}
	return s
}

// satisfies evaluates literals by the definition, with further variables of some sorts.
func (s structure) satisfies(literals []Literal, values []int, sorts []Sort) bool {
	if len(sorts) > 0 {
		for element := range s.sizes[sorts[0]] {
			if s.satisfies(literals, append(slices.Clip(values), element), sorts[1:]) {
				return true
			}
		}
		return false
	}
	for _, l := range literals {
		var holds bool
		switch last := len(l.Arguments) - 1; l.Kind {
		case Fact:
			holds = s.facts[[3]int{l.Predicate, values[l.Arguments[0]], values[l.Arguments[last]]}]
		case Equal:
			holds = values[l.Arguments[0]] == values[l.Arguments[1]]
		case Less:
			holds = values[l.Arguments[0]] < values[l.Arguments[1]]
		case Exists:
			holds = s.satisfies(l.Body, values, []Sort{l.Sort})
		}
		if holds == l.Negated {
			return false
		}
	}
	return true
}

func (s structure) has(cube Cube) bool { return s.satisfies(cube.Literals, nil, cube.Sorts) }

func batchOf(structures ...structure) *Batch {
	batch := NewBatch(NewShape(testSignature, structures[0].sizes))
	for lane, s := range structures {
		batch.Present[lane/64] |= 1 << (lane % 64)
		for fact, holds := range s.facts {
			if holds {
				number := batch.Fact(&Atom{Predicate: fact[0], Arguments: []int{0, 1}}, &Assignment{fact[1], fact[2]})
				batch.Holds[number][lane/64] |= 1 << (lane % 64)
			}
		}
	}
	return batch
}

// randomFact returns a fact or its negation, in which one variable occurs.
func randomFact(random *rand.Rand, sorts []Sort, variable int) Literal {
	for {
		atom := &Atom{Predicate: random.IntN(len(testSignature.Predicates))}
		var actual []Sort
		for range testSignature.Predicates[atom.Predicate] {
			atom.Arguments = append(atom.Arguments, random.IntN(len(sorts)))
			actual = append(actual, sorts[atom.Arguments[len(actual)]])
		}
		if slices.Equal(actual, testSignature.Predicates[atom.Predicate]) && slices.Contains(atom.Arguments, variable) {
			return Literal{atom, random.IntN(2) == 0}
		}
	}
}

// randomCube returns one with two variables, a fact about each, and a quantifier with two facts.
func randomCube(random *rand.Rand) Cube {
	sorts := []Sort{0, Sort(random.IntN(2)), Sort(random.IntN(2))}
	inner := &Atom{Kind: Exists, Arguments: []int{2}, Sort: sorts[2]}
	inner.Body = []Literal{randomFact(random, sorts, 2), randomFact(random, sorts, 2)}
	outer := sorts[:2]
	return Cube{outer, append(apart(testSignature, outer), randomFact(random, outer, 0), randomFact(random, outer, 1), Literal{inner, true})}
}

// A hidden cube sorts random structures into positive and negative ones. The search must find one that does as well.
func TestSeparateFindsWhatIsHidden(t *testing.T) {
	separated, quantified := 0, 0
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		hidden, separator := randomCube(random), New(testSignature, 1<<30)
		var positive, negative []structure
		for _, sizes := range [][]int{{2, 2}, {3, 2}, {3, 3}} {
			from := len(positive)
			for range 300 {
				s := randomStructure(random, sizes)
				if separator.Holds(hidden, batchOf(s)) != s.has(hidden) {
					t.Fatalf("seed %d: the matcher and the definition differ on %v", seed, s)
				}
				if s.has(hidden) {
					negative = append(negative, s)
				} else {
					positive = append(positive, s)
				}
			}
			if len(positive) > from {
				separator.Add(batchOf(positive[from:]...))
			}
		}
		for _, s := range negative[max(len(negative)-2, 0):] {
			bounds := Bounds{Size: 11, Cost: 4, AtomCost: 3, Variables: 3}
			cube, found, err := separator.Separate(batchOf(s), nil, bounds, func() error { return nil })
			if err != nil || !found || !s.has(cube) || slices.ContainsFunc(positive, func(p structure) bool { return p.has(cube) }) {
				t.Fatalf("seed %d: found is %v, with %v, and the cube does not separate", seed, found, err)
			}
			separated++
			if slices.ContainsFunc(cube.Literals, func(l Literal) bool { return l.Kind == Exists }) {
				quantified++
			}
		}
	}
	if separated < 40 || quantified < 10 {
		t.Errorf("the cases are too few: %d, of which %d needed a quantifier", separated, quantified)
	}
}

func TestRemovedStructuresAreForgotten(t *testing.T) {
	random, separator := rand.New(rand.NewPCG(1, 0)), New(testSignature, 1<<30)
	s := randomStructure(random, []int{3, 3})
	same, negative := batchOf(s), batchOf(s)
	separator.Add(batchOf(randomStructure(random, []int{3, 3})))
	separator.Add(same)
	for _, want := range []bool{false, true} {
		_, found, err := separator.Separate(negative, nil, Bounds{Size: 9, Cost: 3, AtomCost: 2, Variables: 3}, func() error { return nil })
		if err != nil || found != want {
			t.Errorf("found is %v, with %v; want %v", found, err, want)
		}
		separator.Remove([]*Batch{same})
	}
}
