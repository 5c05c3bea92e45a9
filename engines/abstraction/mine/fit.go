package mine

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"assay/engines/abstraction/flat"
	"assay/engines/abstraction/sample"
	"assay/engines/logic"
)

const (
	probeCount = 500
	maxWindows = 4
	// maxTried bounds the applications of one function, and the pairs of numbers, that are evaluated.
	maxTried = 600
)

// A probe is a sampled state with a value for the first variable of each class.
type probe struct {
	state  *sample.State
	values []sample.Number
}

func (m *miner) isFirst(variable logic.Term) bool { return m.variablesFor(variable)[0] == variable }

func (m *miner) takeProbes() {
	m.probes = nil
	clear(m.columns)
	states, random := m.explorer.States, rand.New(rand.NewPCG(5, 6))
	for number := 0; number < probeCount && len(states) > 0; number++ {
		p := probe{state: states[number*len(states)/probeCount]}
		m.explorer.Enter(p.state)
		for _, variable := range m.Variables {
			values := append(m.explorer.Indices(variable), 0)
			p.values = append(p.values, values[random.IntN(max(len(values)-1, 1))])
		}
		m.probes = append(m.probes, p)
	}
}

// column returns a term's value in each probe.
func (m *miner) column(t logic.Term) []sample.Number {
	if m.columns[t] != nil {
		return m.columns[t]
	}
	machine, column := m.explorer.Machine, make([]sample.Number, len(m.probes))
	code := machine.Compile(t)
	for number, p := range m.probes {
		machine.Enter(p.state)
		for _, variable := range m.Store.Loose(t) {
			machine.Bind(machine.Compile(variable), p.values[slices.Index(m.Variables, variable)])
		}
		column[number] = machine.Eval(code)
	}
	m.columns[t] = column
	return column
}

func (m *miner) always(test logic.Term) bool {
	return len(m.probes) > 0 && !slices.Contains(m.column(test), 0)
}

// unary returns the terms with at most one variable, the first of its class, that fit a term's place.
func (m *miner) unary(place logic.Term, keep func(term) bool) (terms []logic.Term) {
	for _, t := range m.terms {
		if loose := m.Store.Loose(t.Term); keep(t) && m.Classes.Fits(place, t.Term) && (len(loose) == 0 || len(loose) == 1 && m.isFirst(loose[0])) {
			terms = append(terms, t.Term)
		}
	}
	return terms
}

func (m *miner) isScalar(t term) bool { return t.depth == 0 && m.Store.Op(t.Term) != logic.OpBound }

// addWindows keeps a range as one atom, which saves a literal in each clause about the entries of a buffer.
func (m *miner) addWindows() {
	store := m.Store
	windows := m.guardedWindows()
	for _, variable := range m.Variables {
		if m.isFirst(variable) && store.Sort(variable) == logic.Int && m.isOrdered(variable) {
			windows = append(windows, m.sampledWindows(variable)...)
		}
	}
	for _, w := range windows {
		for _, t := range m.terms {
			if t.depth <= 1 && !m.isScalar(t) && m.Classes.Fits(w.variable, t.Term) {
				m.add(store.Substitute(w.test, []logic.Term{w.variable}, []logic.Term{t.Term}), -1, Tier(t.depth))
			}
		}
	}
}

// sampledWindows returns the ranges between two pointers that never cross. A third pointer that
// lies inside whenever some flag is set, and only then for certain, may cut a range short.
func (m *miner) sampledWindows(variable logic.Term) (windows []window) {
	store := m.Store
	between := func(low, at, high logic.Term) logic.Term {
		return store.And(store.LessEq(low, at), store.Less(at, high))
	}
	pointers := m.unary(variable, m.isScalar)
	for ends := range logic.Tuples([][]logic.Term{pointers, pointers}) {
		low, high := ends[0], ends[1]
		if len(windows) >= maxWindows || !m.always(store.LessEq(low, high)) || m.always(store.Eq(low, high)) {
			continue
		}
		windows = append(windows, window{variable, between(low, variable, high)})
		for pair := range logic.Tuples([][]logic.Term{m.unary(logic.True, m.isScalar), pointers}) {
			flag, inside := pair[0], between(low, pair[1], high)
			if pair[1] != low && m.always(store.Implies(flag, inside)) && !m.always(inside) && !m.always(store.Not(flag)) {
				windows = append(windows, window{variable, store.And(between(low, variable, high), store.Implies(flag, store.LessEq(variable, pair[1])))})
			}
		}
	}
	return windows
}

// A fit is an equation with how well it fits the probes.
type fit struct {
	left, right logic.Term
	score       int
}

func (m *miner) addBest(fits []fit, count int, tier Tier) {
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.score, a.score) })
	perSide := map[logic.Term]int{}
	for _, f := range fits {
		if perSide[f.left]++; perSide[f.left] <= 2 && count > 0 {
			count--
			m.addInstances(m.Store.Eq(f.left, f.right), -1, tier)
		}
	}
}

// addFunctionEquations says, for each rigid function, which part of the state it computes from which others.
func (m *miner) addFunctionEquations() {
	const kept = 6
	shallow := func(t term) bool { return t.depth <= 1 || t.pointed }
	for _, function := range m.Fields {
		if function.Role != flat.Rigid || function.Idle || len(function.Parameters) == 0 {
			continue
		}
		var fits []fit
		results := m.unary(function.Term, func(t term) bool { return t.depth <= 1 && m.Store.Op(t.Term) != logic.OpBound })
		for _, application := range m.applications(function, shallow) {
			for _, result := range results {
				if result != application && len(m.Store.Loose(m.Store.Eq(result, application))) <= 1 {
					fits = append(fits, fit{result, application, m.excess(result, application)})
				}
			}
		}
		m.addBest(slices.DeleteFunc(fits, func(f fit) bool { return f.score < 8 }), kept, Shallow)
	}
}

// excess is by how many points two terms are equal more often than by chance. It
// looks only at instances in which their sort has many values, if that varies.
func (m *miner) excess(a, b logic.Term) int {
	const many = 16
	left, right := m.column(a), m.column(b)
	same, count := 0, 0
	for number, p := range m.probes {
		if m.explorer.Enter(p.state); m.explorer.Choices(a) < many {
			continue
		}
		if count++; left[number] == right[number] {
			same++
		}
		if left[number] == right[(number+len(right)/2)%len(right)] {
			same--
		}
	}
	return 100 * same / max(count, 1)
}

// applications returns a function at arguments that share their one variable. With several arguments, all are fields of it.
func (m *miner) applications(function *flat.Field, keep func(term) bool) (applications []logic.Term) {
	domains := make([][]logic.Term, len(function.Parameters))
	for index, parameter := range function.Parameters {
		domains[index] = m.unary(parameter, func(t term) bool { return keep(t) && (len(domains) == 1 || !t.pointed) })
	}
	for arguments := range logic.Tuples(domains) {
		if application := m.Read(function, arguments...); len(m.Store.Loose(application)) <= 1 {
			if applications = append(applications, application); len(applications) == maxTried {
				break
			}
		}
	}
	return applications
}

// addEquivalences pairs each flag with the one that it agrees with most, such as its ghost copy.
func (m *miner) addEquivalences() {
	const least, most = 20, 40
	flags := m.unary(logic.True, func(t term) bool { return t.depth <= 1 })
	var fits []fit
	for index, a := range flags[:min(len(flags), most)] {
		for _, b := range flags[:index] {
			if score := m.excess(a, b); score >= least && slices.Equal(m.Store.Loose(a), m.Store.Loose(b)) {
				fits = append(fits, fit{a, b, score})
			}
		}
	}
	m.addBest(fits, len(flags)/2, Linked)
}
