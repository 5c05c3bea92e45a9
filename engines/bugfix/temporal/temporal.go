// Package temporal gives a property its meaning in time.
//
// An attempt starts in every cycle. Each match of its antecedent opens an
// obligation, which passes at the first match of the consequent, fails in the
// cycle in which no match is possible any more, and is dropped if disable iff
// holds in any cycle from the attempt's start to that one.
//
// [Compile] turns both sequences into automata. [Machine.Matches] runs them on a
// trace, [Machine.Encode] writes one obligation as formulas over a window, and
// [Machine.Step] is a monitor for all attempts at once.
package temporal

import (
	"fmt"
	"slices"

	"assay/engines/rtl/graph"
)

// maxStates bounds an automaton, and also a monitor.
const maxStates = 100_000

// An edge stays in its cycle and leads to a higher state, unless it ticks.
type edge struct {
	to   int
	test graph.Node // must hold, unless it is None
	tick bool
}

// An automaton starts in state 0, and is in its last state in each cycle in which a match ends.
type automaton struct {
	edges     [][]edge
	unbounded bool
}

func (a *automaton) accepting() int { return len(a.edges) - 1 }

func (a *automaton) full() bool { return len(a.edges) > maxStates }

// add returns a new state with a copy of the edge from each of some states.
func (a *automaton) add(e edge, from ...int) int {
	e.to = len(a.edges)
	a.edges = append(a.edges, nil)
	for _, state := range from {
		a.edges[state] = append(a.edges[state], e)
	}
	return e.to
}

func (a *automaton) tick(from int) int { return a.add(edge{tick: true}, from) }

func (a *automaton) loop(from, to int) {
	a.edges[from], a.unbounded = append(a.edges[from], edge{to: to, tick: true}), true
}

// build returns the new last state, in which the matches of s that start in from end.
func (a *automaton) build(s *graph.Sequence, from int) int {
	switch {
	case a.full():
		return from
	case s.Kind == graph.Boolean:
		return a.add(edge{test: s.Node}, from)
	case s.Kind == graph.Either:
		return a.add(edge{}, a.build(s.First, from), a.build(s.Second, from))
	case s.Kind == graph.Delay:
		return a.build(s.Second, a.repeat(a.build(s.First, from), s.Min, s.Max, func(state int) int { return state }))
	}
	once := func(state int) int { return a.build(s.First, state) }
	if s.Max == graph.Unbounded {
		return a.repeat(once(from), s.Min-1, s.Max, once)
	}
	return a.repeat(once(from), s.Min-1, s.Max-1, once)
}

// repeat goes through a tick and then body, from least to most times.
func (a *automaton) repeat(from, least, most int, body func(int) int) int {
	for range least {
		from = body(a.tick(from))
	}
	ends := []int{from}
	if most == graph.Unbounded {
		entry := a.tick(from)
		ends = append(ends, body(entry))
		a.loop(ends[1], entry)
	}
	for range most - least {
		from = body(a.tick(from))
		ends = append(ends, from)
	}
	return a.add(edge{}, ends...)
}

// advance returns the states, in rising order, in which the next cycle starts,
// and whether a match ends in this one. It enters only states that visit lets it.
func (a *automaton) advance(states []int, visit func(state int) bool, holds func(graph.Node) bool) (next []int, matched bool) {
	for stack := slices.Clone(states); len(stack) > 0; {
		state := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !visit(state) {
			continue
		}
		matched = matched || state == a.accepting()
		for _, e := range a.edges[state] {
			if e.tick {
				next = append(next, e.to)
			} else if e.test == graph.None || holds(e.test) {
				stack = append(stack, e.to)
			}
		}
	}
	slices.Sort(next)
	return slices.Compact(next), matched
}

// visitor returns a visit function for advance that enters each state once.
func visitor() func(int) bool {
	seen := map[int]bool{}
	return func(state int) bool {
		first := !seen[state]
		seen[state] = true
		return first
	}
}

// A profile is what an automaton can do, cycle by cycle, if its tests may come out either way.
type profile struct {
	states   [][]int            // in which each cycle can start
	lengths  []int              // of matches, as last cycle less first
	earliest map[graph.Node]int // the first cycle in which a test is made
	size     int
}

// survey looks at the cycles up to last, or with graph.Unbounded until nothing new happens.
func (a *automaton) survey(last int) profile {
	p := profile{earliest: map[graph.Node]int{}}
	visit := visitor()
	for cycle, states := 0, []int{0}; len(states) > 0 && p.size <= maxStates && (last == graph.Unbounded || cycle <= last); cycle++ {
		p.states, p.size = append(p.states, states), p.size+len(states)
		if !a.unbounded || last != graph.Unbounded {
			visit = visitor()
		}
		var matched bool
		states, matched = a.advance(states, visit, func(test graph.Node) bool {
			if _, met := p.earliest[test]; !met {
				p.earliest[test] = cycle
			}
			return true
		})
		if matched {
			p.lengths = append(p.lengths, cycle)
		}
	}
	return p
}

// A Machine is a compiled property. It does not change, so goroutines may share it.
type Machine struct {
	*graph.Property
	// Lengths are those that a match of the antecedent can have, as last cycle less first. Nil is unbounded.
	Lengths []int
	// Wait is the most cycles from the end of the antecedent to that of the consequent, or graph.Unbounded.
	Wait int
	// Lookback is how many cycles before an attempt's start $past and its kin can read.
	Lookback int

	antecedent, consequent automaton
	ages                   [][]int // the states in which an obligation can start its first, second, ... cycle
}

// Compile returns the machine of a property. Its error says that the sequences are too long.
func Compile(g *graph.Graph, property *graph.Property) (*Machine, error) {
	m := &Machine{Property: property, Wait: graph.Unbounded}
	m.antecedent.edges, m.consequent.edges = make([][]edge, 1), make([][]edge, 1)
	if property.Antecedent != nil {
		m.antecedent.build(property.Antecedent, 0)
	}
	m.consequent.build(property.Consequent, 0)
	before, after := m.antecedent.survey(graph.Unbounded), m.consequent.survey(graph.Unbounded)
	if m.antecedent.full() || m.consequent.full() || max(before.size, after.size) > maxStates {
		return nil, m.tooLong()
	}
	if !m.antecedent.unbounded {
		m.Lengths = before.lengths
	}
	if !m.consequent.unbounded {
		m.Wait, m.ages = slices.Max(after.lengths), after.states
	}
	if property.Disable != graph.None {
		m.Lookback = g.History(property.Disable)
	}
	for test, cycle := range before.earliest {
		m.Lookback = max(m.Lookback, g.History(test)-cycle)
	}
	for test, cycle := range after.earliest {
		m.Lookback = max(m.Lookback, g.History(test)-cycle-before.lengths[0])
	}
	return m, nil
}

func (m *Machine) tooLong() error {
	return fmt.Errorf("the sequences of %s have more than %d steps; shorten their delays and repetitions", m.Name, maxStates)
}

// Within returns the machine of the stronger property whose consequent must match within so many cycles.
// Encode and Step need a machine with a bounded Wait.
func (m *Machine) Within(wait int) (*Machine, error) {
	after := m.consequent.survey(wait)
	if after.size > maxStates {
		return nil, m.tooLong()
	}
	bounded := *m
	bounded.Wait, bounded.ages = wait, after.states
	return &bounded, nil
}

// Span returns the most cycles from an attempt's start to its end, or graph.Unbounded.
func (m *Machine) Span() int {
	if m.Lengths == nil || m.Wait == graph.Unbounded {
		return graph.Unbounded
	}
	return slices.Max(m.Lengths) + m.Wait
}
