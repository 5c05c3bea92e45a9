// Package separate finds a simplest first-order formula that holds in one finite structure and in none of many others.
//
// The formulas are cubes: "there are x1 ... xn such that some literals all hold". A literal's atom is a fact, or again says
// that there is a y such that some literals hold. So the negation of a cube is a clause with any alternation of quantifiers.
// The problem is that of Koenig and others, "First-Order Quantified Separators" (PLDI 2020).
//
// It is solved here without a SAT solver. A structure with values for the variables is a row of bits, one for each literal
// of a vocabulary, and a separating cube is a hitting set for the differences between rows. Only a few rows are ever built:
// a cube that they allow is evaluated on all the structures, 1,024 at a time, and a structure that refutes it gives the next row.
//
// The package knows nothing of terms or of transition systems.
package separate

import (
	"slices"

	"assay/engines/logic"
)

// A Sort is a place in [Signature.Ordered].
type Sort int

// A Signature says what structures are made of.
type Signature struct {
	// Ordered says of each sort whether formulas may compare its elements by their numbers.
	Ordered []bool
	// Predicates holds the sorts of each predicate's arguments.
	Predicates [][]Sort
	// Background says of each predicate that it only tells what instance a structure is of. No quantified atom reads such ones alone.
	Background []bool
}

// A Kind is a kind of atom.
type Kind uint8

// The kinds.
const (
	Fact   Kind = iota // a predicate holds of the arguments
	Equal              // the two arguments are the same element
	Less               // the first argument is below the second
	Exists             // the body holds at some value of the only argument, which this atom binds
)

// An Atom is a formula over variables, which are numbered. It is not changed once it is made.
type Atom struct {
	Kind      Kind
	Arguments []int
	Predicate int       // of a Fact
	Sort      Sort      // of the variable that an Exists binds
	Body      []Literal // of an Exists
}

// A Literal is an atom or its negation.
type Literal struct {
	*Atom
	Negated bool
}

// A Cube says that its literals hold together at some values of the first variables, which have the given sorts.
type Cube struct {
	Sorts    []Sort
	Literals []Literal
}

// MaxVariables bounds the numbers of variables, the inner ones included.
const MaxVariables = 10

// An Assignment gives each variable an element.
type Assignment [MaxVariables]int

// Cost counts the facts, comparisons and quantifiers in an atom.
func (a *Atom) Cost() int {
	cost := 1
	for _, l := range a.Body {
		cost += l.Cost()
	}
	return cost
}

// Cost counts the variables of a cube, and the cost of its atoms.
func (c Cube) Cost() int {
	cost := len(c.Sorts)
	for _, l := range c.Literals {
		cost += l.Cost()
	}
	return cost
}

// free returns the variables that an atom depends on, as bits.
func (a *Atom) free() (variables uint) {
	if a.Kind == Exists {
		return freeIn(a.Body) &^ (1 << a.Arguments[0])
	}
	for _, variable := range a.Arguments {
		variables |= 1 << variable
	}
	return variables
}

func freeIn(literals []Literal) (variables uint) {
	for _, l := range literals {
		variables |= l.free()
	}
	return variables
}

// Compares returns the value of an atom of the kind Equal or Less.
func (a *Atom) Compares(at *Assignment) bool {
	if a.Kind == Equal {
		return at[a.Arguments[0]] == at[a.Arguments[1]]
	}
	return at[a.Arguments[0]] < at[a.Arguments[1]]
}

// A Shape is the sizes of a structure's sorts. It numbers the facts: by predicate, and then by arguments, the last running fastest.
type Shape struct {
	*Signature
	Sizes []int
	Facts int // how many there are

	first []int // fact of each predicate
}

// NewShape returns the shape with so many elements of each sort, at most 64.
func NewShape(signature *Signature, sizes []int) *Shape {
	s := &Shape{Signature: signature, Sizes: sizes}
	for _, sorts := range signature.Predicates {
		s.first = append(s.first, s.Facts)
		s.Facts += s.tuples(sorts)
	}
	return s
}

// tuples counts the lists of elements of some sorts.
func (s *Shape) tuples(sorts []Sort) int {
	count := 1
	for _, sort := range sorts {
		count *= s.Sizes[sort]
	}
	return count
}

// Fact returns the number of the fact that an atom of the kind Fact reads.
func (s *Shape) Fact(a *Atom, at *Assignment) int {
	number := 0
	for place, sort := range s.Predicates[a.Predicate] {
		number = number*s.Sizes[sort] + at[a.Arguments[place]]
	}
	return s.first[a.Predicate] + number
}

// Assignments lists the values of variables of some sorts at which some comparisons hold. Other literals are passed over.
func (s *Shape) Assignments(sorts []Sort, literals []Literal) (assignments []Assignment) {
	domains := make([][]int, len(sorts))
	for variable, sort := range sorts {
		for element := range s.Sizes[sort] {
			domains[variable] = append(domains[variable], element)
		}
	}
	var at Assignment
	fails := func(l Literal) bool { return (l.Kind == Equal || l.Kind == Less) && l.Compares(&at) == l.Negated }
	for tuple := range logic.Tuples(domains) {
		copy(at[:], tuple)
		if !slices.ContainsFunc(literals, fails) {
			assignments = append(assignments, at)
		}
	}
	return assignments
}
