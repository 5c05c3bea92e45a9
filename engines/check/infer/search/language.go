package search

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"assay/engines/base/budget"
	"assay/engines/check/infer/clause"
	"assay/engines/check/infer/sample"
	"assay/engines/check/infer/step"
	"assay/engines/logic"
)

const (
	// maxRows bounds the samples of one scope, and maxTuples those from one state.
	maxRows   = 300000
	maxTuples = 24
	unthinned = 1000 // states that every scope takes
	// MaxVariables is the most index variables of a language that is not symmetric. One that is may have 32.
	MaxVariables = 8
)

// An Atom is a flat Boolean term whose loose variables are index variables.
type Atom struct {
	Term   logic.Term
	Weight int    // of two clauses of one length, the lighter is tried first
	Shape  *Shape // all the atoms of a language have one, or none has
}

// A Language is the clauses that can be made of some atoms, with what the sampled states say of them.
type Language struct {
	quantifiers *step.Quantifiers
	explorer    *sample.Explorer
	variables   []logic.Term
	atoms       []Atom
	symmetric   bool
	groups      []*group
	scopes      []*scope
	random      *rand.Rand
}

// A variableSet has a bit for each of a language's variables.
type variableSet uint32

func (v variableSet) size() int { return bits.OnesCount32(uint32(v)) }

// A group is the atoms that mention exactly some variables. It fills whole words of a vector.
type group struct {
	variables variableSet
	atoms     []Atom
	sampled   []*sample.Code // for reachable states, where quantifiers can be evaluated
	modelled  []*sample.Code // for a solver's models, where their proxies stand
}

func (g *group) words() int { return (len(g.atoms) + 63) / 64 }

// A scope is the clauses over some variables.
type scope struct {
	set       variableSet
	variables []logic.Term
	codes     []*sample.Code
	groups    []*group
	places    []place // of each bit of a vector
	distinct  [][2]int
	table     *clause.Table
	sampled   int // states
	coverage  coverage
}

type place struct {
	*group
	index int
}

func (p place) atom() Atom { return p.atoms[p.index] }

// NewLanguage returns the clauses over any of the variables. It is symmetric if the atoms treat
// all variables of a class alike: a clause then speaks of distinct values, and uses the first variables.
func NewLanguage(quantifiers *step.Quantifiers, explorer *sample.Explorer, variables []logic.Term, atoms []Atom, symmetric bool) *Language {
	const mostScopes, mostSymmetric = 1 << MaxVariables, 5
	l := &Language{quantifiers: quantifiers, explorer: explorer, variables: variables, atoms: atoms, symmetric: symmetric,
		random: rand.New(rand.NewPCG(3, 4))}
	for _, atom := range atoms {
		var set variableSet
		for _, variable := range quantifiers.Store.Loose(atom.Term) {
			set |= 1 << slices.Index(variables, variable)
		}
		index := slices.IndexFunc(l.groups, func(g *group) bool { return g.variables == set })
		if index < 0 {
			index, l.groups = len(l.groups), append(l.groups, &group{variables: set})
		}
		g := l.groups[index]
		g.atoms, g.sampled = append(g.atoms, atom), append(g.sampled, explorer.Compile(atom.Term))
		g.modelled = append(g.modelled, explorer.Compile(quantifiers.Hoist(atom.Term)))
	}
	sets := []variableSet{0}
	for next := 0; next < len(sets) && len(sets) < mostScopes; next++ {
		for _, g := range l.groups {
			if set := sets[next] | g.variables; !slices.Contains(sets, set) &&
				(!symmetric || set.size() <= mostSymmetric && l.canonical(set)) {
				sets = append(sets, set)
			}
		}
	}
	slices.SortStableFunc(sets, func(a, b variableSet) int { return a.size() - b.size() })
	for _, set := range sets {
		if s := l.newScope(set); l.admitsScope(s) {
			l.scopes = append(l.scopes, s)
		}
	}
	return l
}

// Len returns the number of atoms. Of a symmetric language it counts those that clauses of so many variables can use.
func (l *Language) Len(variables int) (count int) {
	for _, g := range l.groups {
		if g.variables.size() <= variables && (!l.symmetric || l.canonical(g.variables)) {
			count += len(g.atoms)
		}
	}
	return count
}

func (l *Language) alike(a, b logic.Term) bool { return l.quantifiers.Classes.Fits(a, b) }

// canonical reports whether a set has the first variables of each class.
func (l *Language) canonical(set variableSet) bool {
	for index, variable := range l.variables {
		for earlier, other := range l.variables[:index] {
			if set>>index&1 == 1 && set>>earlier&1 == 0 && l.alike(variable, other) {
				return false
			}
		}
	}
	return true
}

func (l *Language) newScope(set variableSet) *scope {
	s := &scope{set: set}
	for index, variable := range l.variables {
		if set>>index&1 == 0 {
			continue
		}
		for earlier, other := range s.variables {
			if l.symmetric && l.alike(variable, other) {
				s.distinct = append(s.distinct, [2]int{earlier, len(s.variables)})
			}
		}
		s.variables, s.codes = append(s.variables, variable), append(s.codes, l.explorer.Compile(variable))
	}
	for _, g := range l.groups {
		if g.variables&^set == 0 {
			s.groups = append(s.groups, g)
			for index := range 64 * g.words() {
				s.places = append(s.places, place{g, index})
			}
		}
	}
	s.table = clause.NewTable(len(s.places) / 64)
	return s
}

func (s *scope) admits(values []sample.Number) bool {
	return !slices.ContainsFunc(s.distinct, func(pair [2]int) bool { return values[pair[0]] == values[pair[1]] })
}

// A reader makes the vectors of one state, computing each group once for each values of its variables.
type reader struct {
	*sample.Machine
	codes func(*group) []*sample.Code
	known map[groupKey]int
	words clause.Vector
}

type groupKey struct {
	*group
	values uint64
}

func (l *Language) newReader(codes func(*group) []*sample.Code) *reader {
	return &reader{Machine: l.explorer.Machine, codes: codes, known: map[groupKey]int{}}
}

func (r *reader) enter(state *sample.State) {
	clear(r.known)
	r.words = r.words[:0]
	r.Enter(state)
}

func (r *reader) bind(s *scope, values []sample.Number) {
	for index, code := range s.codes {
		r.Bind(code, values[index])
	}
}

// vector appends the atoms of a scope, at some values of its variables.
func (r *reader) vector(vector clause.Vector, s *scope, values []sample.Number) clause.Vector {
	r.bind(s, values)
	for _, g := range s.groups {
		key := groupKey{group: g}
		for index, rest := 0, s.set; rest != 0; index, rest = index+1, rest&(rest-1) {
			if g.variables&rest&-rest != 0 {
				key.values = key.values*0x9e3779b97f4a7c15 + uint64(values[index])
			}
		}
		start, known := r.known[key]
		if !known {
			start, r.known[key] = len(r.words), len(r.words)
			r.words = append(r.words, make(clause.Vector, g.words())...)
			for index, code := range r.codes(g) {
				r.words[start+index>>6] |= uint64(r.Eval(code)) << (index & 63)
			}
		}
		vector = append(vector, r.words[start:start+g.words()]...)
	}
	return vector
}

// catchUp adds to a scope's table the states that it has not seen.
func (l *Language) catchUp(ctx context.Context, s *scope) {
	if s.sampled == l.explorer.Tabled {
		return
	}
	const mostValues = 4 // of each variable, if there are more variables than that
	r := l.newReader(func(g *group) []*sample.Code { return g.sampled })
	var vector clause.Vector
	var tuples []sample.Number // one after another
	domains := make([][]sample.Number, len(s.variables))
	for ; s.sampled < l.explorer.Tabled && ctx.Err() == nil; s.sampled++ {
		// A scope of many variables costs more for each state, and its clauses are short.
		thinning := 1 << max(2*len(s.variables)-4, 0)
		if s.table.Len() >= maxRows/thinning || s.sampled > unthinned && s.sampled%thinning != 0 {
			continue
		}
		r.enter(l.explorer.States[s.sampled])
		for index, variable := range s.variables {
			domains[index] = r.Indices(variable)
			if count := len(domains[index]); count > mostValues && len(domains) > mostValues {
				domains[index] = domains[index][l.random.IntN(count-mostValues+1):][:mostValues]
			}
		}
		tuples = tuples[:0]
		for values := range logic.Tuples(domains) {
			if s.admits(values) {
				tuples = append(tuples, values...)
			}
		}
		width := len(s.variables)
		count := max(len(tuples), 1-width) / max(width, 1)
		for number := range count {
			if count <= maxTuples || l.random.IntN(count) < maxTuples {
				vector = r.vector(vector[:0], s, tuples[number*width:(number+1)*width])
				if isNew := s.table.Add(vector); isNew && l.isShaped() {
					s.coverage.note(vector, l.explorer, l.explorer.States[s.sampled])
				}
			}
		}
	}
}

// TakeWork returns the work spent on the tables since it was last called.
func (l *Language) TakeWork() (work budget.Work) {
	for _, s := range l.scopes {
		work += s.table.TakeWork()
	}
	return work + l.explorer.TakeWork()
}

// Sample adds the explorer's new states to the tables that are in use.
func (l *Language) Sample(ctx context.Context) {
	for _, s := range l.scopes {
		if s.sampled > 0 {
			l.catchUp(ctx, s)
		}
	}
}
