package temporal

import (
	"context"
	"slices"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/replay"
)

// A Reading says how the unknown bits of a run count.
type Reading bool

// The readings.
const (
	// AsSimulated takes an unknown antecedent as no match, an unknown disable iff as true, and an unknown consequent as Doubtful.
	AsSimulated Reading = false
	// AsChosen takes the 0 or 1 that the run has for each unknown bit.
	AsChosen Reading = true
)

// Matches returns the matches of the antecedent in a run, by their end and then their start. Of
// those of an unbounded antecedent that end together, it lists the shortest.
func (m *Machine) Matches(ctx context.Context, run *replay.Run, reading Reading) ([]Match, error) {
	nodes := m.Nodes()
	place := map[graph.Node]int{}
	for i, n := range nodes {
		place[n] = i
	}
	t := &matcher{Machine: m, seen: make([]int, max(len(m.antecedent.edges), len(m.consequent.edges)))}
	err := run.Scan(ctx, nodes, func(cycle int, values []bitvec.Value) bool {
		t.cycle, t.value = cycle, func(n graph.Node) bitvec.Value {
			if reading == AsChosen {
				return values[place[n]].Chosen()
			}
			return values[place[n]]
		}
		if m.Disable != graph.None && (t.value(m.Disable).True() || !t.value(m.Disable).Known()) {
			t.closeAll(Disabled)
			return true
		}
		t.advanceAttempts()
		t.advanceObligations()
		return true
	})
	t.closeAll(Pending)
	return t.matches, err
}

type attempt struct {
	start  int
	states []int
}

// An obligation stands for all the matches that have the same future.
type obligation struct {
	matches []int
	states  []int
	doubted bool
}

type matcher struct {
	*Machine
	cycle       int
	value       func(graph.Node) bitvec.Value
	attempts    []attempt // the oldest first
	obligations []obligation
	matches     []Match

	seen  []int // for each state, the last walk that entered it
	walks int
	doubt bool // holds met an unknown bit
}

func (t *matcher) visit(state int) bool {
	first := t.seen[state] != t.walks
	t.seen[state] = t.walks
	return first
}

func (t *matcher) holds(test graph.Node) bool {
	value := t.value(test)
	t.doubt = t.doubt || !value.Known()
	return value.True() && value.Known()
}

func (t *matcher) advanceAttempts() {
	t.attempts = append(t.attempts, attempt{t.cycle, []int{0}})
	t.walks++
	first := len(t.matches)
	for i := range slices.Backward(t.attempts) {
		if t.Lengths != nil { // otherwise a younger attempt takes over from an older, which keeps their number bounded
			t.walks++
		}
		var matched bool
		if t.attempts[i].states, matched = t.antecedent.advance(t.attempts[i].states, t.visit, t.holds); matched {
			t.matches = append(t.matches, Match{Start: t.attempts[i].start, Trigger: t.cycle})
		}
	}
	t.attempts = slices.DeleteFunc(t.attempts, func(a attempt) bool { return len(a.states) == 0 })
	slices.Reverse(t.matches[first:])
	if first < len(t.matches) {
		opened := obligation{states: []int{0}}
		for index := first; index < len(t.matches); index++ {
			opened.matches = append(opened.matches, index)
		}
		t.obligations = append(t.obligations, opened)
	}
}

func (t *matcher) advanceObligations() {
	open := t.obligations[:0]
	for _, o := range t.obligations {
		t.walks, t.doubt = t.walks+1, o.doubted
		var matched bool
		o.states, matched = t.consequent.advance(o.states, t.visit, t.holds)
		o.doubted = t.doubt
		over := len(o.states) == 0 || t.cycle-t.matches[o.matches[0]].Trigger == t.Wait
		switch last := len(open) - 1; {
		case matched:
			t.close(o, Passed)
		case over && o.doubted:
			t.close(o, Doubtful)
		case over:
			t.close(o, Failed)
		case t.Wait == graph.Unbounded && last >= 0 && open[last].doubted == o.doubted && slices.Equal(open[last].states, o.states):
			open[last].matches = append(open[last].matches, o.matches...)
		default:
			open = append(open, o)
		}
	}
	t.obligations = open
}

func (t *matcher) close(o obligation, outcome Outcome) {
	for _, index := range o.matches {
		t.matches[index].End, t.matches[index].Outcome = t.cycle, outcome
	}
}

func (t *matcher) closeAll(outcome Outcome) {
	for _, o := range t.obligations {
		t.close(o, outcome)
	}
	t.attempts, t.obligations = nil, nil
}
