package check

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check/bmc"
	"assay/engines/check/engine"
	"assay/engines/check/ic3"
	"assay/engines/check/induction"
	"assay/engines/check/infer"
	"assay/engines/check/instance"
	"assay/engines/check/simulation"
	"assay/engines/logic"
	"assay/engines/system"
)

// A drawer makes small random systems: two words of two bits, two flags and two inputs.
type drawer struct {
	*rapid.T
	store        *logic.Store
	words, flags []logic.Term
}

func (d *drawer) choose(count int) int { return rapid.IntRange(0, count-1).Draw(d.T, "choice") }

func (d *drawer) word(depth int) logic.Term {
	switch choice := d.choose(2 + 3*min(depth, 1)); choice {
	case 0:
		return d.words[d.choose(len(d.words))]
	case 1:
		return d.store.BitVec(uint64(d.choose(4)), 2)
	case 2:
		return d.store.Ite(d.flag(depth-1), d.word(depth-1), d.word(depth-1))
	default:
		return d.store.BV([]logic.Op{logic.OpBVAdd, logic.OpBVAnd}[choice-3], d.words[d.choose(len(d.words))], d.word(depth-1))
	}
}

func (d *drawer) flag(depth int) logic.Term {
	switch d.choose(2 + 4*min(depth, 1)) {
	case 0:
		return d.flags[d.choose(len(d.flags))]
	case 1:
		return d.store.Not(d.flags[d.choose(len(d.flags))])
	case 2:
		return d.store.And(d.flag(depth-1), d.flag(depth-1))
	case 3:
		return d.store.Or(d.flag(depth-1), d.flag(depth-1))
	case 4:
		return d.store.Eq(d.words[d.choose(len(d.words))], d.word(depth-1))
	default:
		return d.store.BV(logic.OpBVULess, d.word(depth-1), d.words[d.choose(len(d.words))])
	}
}

// likely returns a condition that holds more often than not.
func (d *drawer) likely() logic.Term { return d.store.Or(d.flag(1), d.flag(1)) }

func drawSystem(t *rapid.T, kinds ...system.Kind) *system.System {
	store := logic.NewStore()
	pair := store.BitVecSort(2)
	d := &drawer{T: t, store: store}
	d.words = []logic.Term{store.NewVar("x", pair), store.NewVar("y", pair)}
	d.flags = []logic.Term{store.NewVar("p", logic.Bool), store.NewVar("q", logic.Bool)}
	s := &system.System{Store: store, Name: "random"}
	for _, symbol := range slices.Concat(d.words, d.flags) {
		first := store.Const(store.ZeroValue(store.Sort(symbol)))
		if d.choose(6) == 5 {
			first = symbol
		}
		s.State = append(s.State, system.Variable{Symbol: symbol, Init: first})
	}
	if d.choose(4) == 3 {
		s.Init.Assumptions = []system.Assumption{{Name: "at first", Condition: d.likely()}}
	}
	s.Inputs = []system.Input{{Symbol: store.NewVar("i", logic.Bool)}, {Symbol: store.NewVar("j", logic.Bool)}}
	d.flags = append(d.flags, s.Inputs[0].Symbol, s.Inputs[1].Symbol)
	for index := range s.State {
		s.State[index].Next = d.flag(2)
		if index < len(d.words) {
			s.State[index].Next = d.word(2)
		}
	}
	for _, assumptions := range []*[]system.Assumption{&s.Constraints, &s.Next.Assumptions, &s.Fairness} {
		if d.choose(3) == 2 {
			*assumptions = []system.Assumption{{Name: "assumed", Condition: d.likely()}}
		}
	}
	if d.choose(3) == 2 {
		after := d.choose(1 + len(s.Next.Assumptions))
		s.Next.Assertions = []system.Assertion{{Name: "assertion", Path: d.flag(0), Condition: d.likely(), After: after}}
	}
	for number := range 1 + d.choose(3) {
		property := system.Property{Name: fmt.Sprint("p", number), Kind: kinds[d.choose(len(kinds))], Condition: d.likely()}
		if property.Kind == system.Cover {
			property.Condition = store.Not(property.Condition)
		}
		s.Properties = append(s.Properties, property)
	}
	return s
}

// A node is a state with inputs that the constraints allow, in the graph that exhaustive search builds.
type node struct {
	depth int // of the shortest run to it
	holds func(logic.Term) bool
	next  []*node
}

// explore returns all the nodes that a system can reach, nearest first. It uses only the evaluator.
func explore(s *system.System) []*node {
	store := s.Store
	var stateValues, inputValues [][]logic.Value
	for _, variable := range s.State {
		stateValues = append(stateValues, store.AllValues(store.Sort(variable.Symbol)))
	}
	for _, input := range s.Inputs {
		inputValues = append(inputValues, store.AllValues(store.Sort(input.Symbol)))
	}
	at := func(state, inputs []logic.Value) func(logic.Term) logic.Value {
		model := logic.NewModel()
		for index, value := range state {
			model.Vars[s.State[index].Symbol] = value
		}
		for index, value := range inputs {
			model.Vars[s.Inputs[index].Symbol] = value
		}
		evaluator := store.NewEvaluator(model)
		return func(term logic.Term) logic.Value { value, _ := evaluator.Eval(term); return value }
	}
	allows := func(value func(logic.Term) logic.Value, assumptions []system.Assumption) bool {
		return value(store.And(system.Conditions(assumptions)...)).Bool()
	}
	var nodes []*node
	values, byState := map[*node]func(logic.Term) logic.Value{}, map[string][]*node{}
	enter := func(before func(logic.Term) logic.Value, term func(system.Variable) logic.Term, depth int) []*node {
		var state []logic.Value
		key := ""
		for _, variable := range s.State {
			state = append(state, before(term(variable)))
			key += state[len(state)-1].Key() + ","
		}
		if _, seen := byState[key]; !seen {
			byState[key] = nil
			for inputs := range logic.Tuples(inputValues) {
				if value := at(state, inputs); allows(value, s.Constraints) {
					n := &node{depth: depth, holds: func(term logic.Term) bool { return value(term).Bool() }}
					nodes, byState[key], values[n] = append(nodes, n), append(byState[key], n), value
				}
			}
		}
		return byState[key]
	}
	for state := range logic.Tuples(stateValues) {
		if value := at(state, nil); allows(value, s.Init.Assumptions) {
			enter(value, func(v system.Variable) logic.Term { return v.Init }, 0)
		}
	}
	for place := 0; place < len(nodes); place++ {
		if n := nodes[place]; allows(values[n], s.Next.Assumptions) {
			n.next = enter(values[n], func(v system.Variable) logic.Term { return v.Next }, n.depth+1)
		}
	}
	return nodes
}

// firstStep returns the first step at which a condition can hold, or -1.
func firstStepOf(nodes []*node, condition logic.Term) int {
	if place := slices.IndexFunc(nodes, func(n *node) bool { return n.holds(condition) }); place >= 0 {
		return nodes[place].depth
	}
	return -1
}

// hasLoop reports whether some loop keeps to one condition and meets another.
func hasLoop(nodes []*node, always, once logic.Term) bool {
	return slices.ContainsFunc(nodes, func(start *node) bool {
		if !start.holds(always) || !start.holds(once) {
			return false
		}
		seen := map[*node]bool{}
		for stack := slices.Clone(start.next); len(stack) > 0; {
			n := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !seen[n] && n.holds(always) {
				seen[n], stack = true, append(stack, n.next...)
			}
		}
		return seen[start]
	})
}

// A truth is what exhaustive search says of one outcome.
type truth struct {
	kind system.Kind
	step int // of the first violation or hit, or -1; for liveness, 0 if there is a lasso
}

func truthsOf(s *system.System) (truths []truth, endless bool) {
	store, nodes := s.Store, explore(s)
	for _, a := range s.Next.Assertions {
		before := store.And(system.Conditions(s.Next.Assumptions[:a.After])...)
		step := firstStepOf(nodes, store.And(before, a.Path, store.Not(a.Condition)))
		if step >= 0 {
			step++
		}
		truths = append(truths, truth{system.Safety, step})
	}
	for _, p := range s.Properties {
		step := -1
		switch {
		case p.Kind == system.Safety:
			step = firstStepOf(nodes, store.Not(p.Condition))
		case p.Kind == system.Cover:
			step = firstStepOf(nodes, p.Condition)
		case hasLoop(nodes, store.Not(p.Condition), store.And(system.Conditions(s.Fairness)...)):
			step = 0
		}
		truths = append(truths, truth{p.Kind, step})
	}
	return truths, hasLoop(nodes, logic.True, logic.True)
}

func (t truth) verdict(endless bool) verdict.Verdict {
	switch {
	case (t.step >= 0) != (t.kind == system.Cover):
		return verdict.Refuted
	case endless || t.kind == system.Cover:
		return verdict.Proved
	}
	return verdict.Vacuous
}

func TestProveAgreesWithExhaustiveSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSystem(t, system.Safety, system.Cover, system.Liveness)
		result, err := Prove(t.Context(), s, Options{})
		if err != nil {
			t.Fatal(err)
		}
		truths, anyEndless := truthsOf(s)
		anyFair := hasLoop(explore(s), logic.True, s.Store.And(system.Conditions(s.Fairness)...))
		for index, want := range truths {
			got := result.Properties[index]
			endless := anyEndless && (anyFair || want.kind != system.Liveness)
			if got.Verdict != want.verdict(endless) {
				t.Fatalf("%s is %v, and should be %v: %s", got.Name, got.Verdict, want.verdict(endless), got.Summary)
			}
			switch {
			case got.Verdict == verdict.Vacuous:
			case want.step < 0 && got.Evidence != ByCertificate, want.step >= 0 && got.Evidence != ByReplay:
				t.Fatalf("%s has the evidence %q", got.Name, got.Evidence)
			case want.step >= 0 && want.kind == system.Liveness && got.Trace().Loop == 0:
				t.Fatalf("the trace of %s has no loop", got.Name)
			case want.step >= 0 && want.kind != system.Liveness && got.Trace().Len() != want.step+1:
				t.Fatalf("the trace of %s has %d steps, and the shortest %d", got.Name, got.Trace().Len(), want.step+1)
			}
		}
	})
}

func TestBoundAgreesWithExhaustiveSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, last := drawSystem(t, system.Safety), rapid.IntRange(0, 3).Draw(t, "last")
		result, err := Bound(t.Context(), s, last, Options{})
		if err != nil {
			t.Fatal(err)
		}
		truths, _ := truthsOf(s)
		for index, want := range truths {
			got := result.Properties[index]
			if fails := want.step >= 0 && want.step <= last; fails != (got.Verdict == verdict.Refuted) || got.Verdict == verdict.Unknown {
				t.Fatalf("%s is %v up to step %d, and first fails at %d: %s", got.Name, got.Verdict, last, want.step, got.Summary)
			}
		}
	})
}

// alone returns a schedule of only some engines, on gates or else on words.
func alone(gates bool, engines ...engine.Engine) func(*search, *task) []entry {
	return func(_ *search, t *task) (entries []entry) {
		if !gates {
			t.problem.Circuit = nil
		}
		for _, run := range engines {
			entries = append(entries, entry{run: run, share: fullShare})
		}
		return entries
	}
}

func TestEachEngineAgreesWithExhaustiveSearch(t *testing.T) {
	for _, c := range []struct {
		name            string
		schedule        func(*search, *task) []entry
		refutes, proves bool // everything that it can within its work
	}{
		{"simulation of gates", alone(true, simulation.Search), false, false},
		{"simulation of words", alone(false, simulation.Search), false, false},
		{"bmc of gates", alone(true, bmc.Search), true, false},
		{"bmc of words", alone(false, bmc.Search), true, false},
		{"small instances", alone(false, instance.Search), false, false},
		{"induction on gates", alone(true, bmc.Search, induction.Between(1, 4)), true, false},
		{"induction on words", alone(false, bmc.Search, induction.Between(1, 4)), true, false},
		{"ic3", alone(true, ic3.FewConstraints.Search), true, true},
		{"ic3 with few latches", alone(true, ic3.FewLatches.Search), true, true},
		{"inference", alone(false, new(infer.Inference).Together), false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			decided := 0
			rapid.Check(t, func(t *rapid.T) {
				s := drawSystem(t, system.Safety)
				q := newQuestion(t.Context(), s, Options{Work: 5 * budget.Millisecond}, engine.NoBound)
				q.restate(t.Context())
				if err := q.run(t.Context(), c.schedule); err != nil {
					t.Fatal(err)
				}
				truths, _ := truthsOf(s)
				for index, g := range q.safety.goals {
					fails := truths[index].step >= 0
					switch {
					case g.doubt != "":
						t.Fatalf("%s: %s", g.Name, g.doubt)
					case fails && (g.isProved() || g.depth > truths[index].step), !fails && g.failure != nil:
						t.Fatalf("%s first fails at step %d, but has %+v", g.Name, truths[index].step, g)
					case g.failure != nil || g.isProved():
						decided++
					case fails && c.refutes, !fails && c.proves:
						t.Fatalf("%s first fails at step %d, and was left open", g.Name, truths[index].step)
					}
				}
			})
			if decided < 50 {
				t.Errorf("it decided only %d goals", decided)
			}
		})
	}
}
