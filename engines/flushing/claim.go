package flushing

import (
	"fmt"
	"slices"

	"assay/engines/logic"
	"assay/engines/system"
)

// A claim says something of the state in which a run ends.
type claim func(run) statement

// A statement is a claim about one run.
type statement struct {
	holds logic.Term
	// given is the run as far as it really goes. A proof assumes that it is lawful.
	given run
	// supposed are the runs that go on from there by flushing. A proof assumes nothing of them, but a real failure needs lawful ones.
	supposed []run
	// shown is the run that a counterexample shows.
	shown run
	// columns are the shared states that are compared, by the comparisons from 0 on. The last is that in which shown ends.
	columns     []column
	comparisons int
}

type column struct {
	title  string
	values []logic.Term
}

func drains(depth int) claim {
	return func(r run) statement {
		drained, further := r.flushed(depth), r.flushed(depth+1)
		return statement{
			holds: r.equal(drained.shared(), further.shared(), 0), given: r, supposed: []run{further}, shown: further, comparisons: 1,
			columns: []column{{"flushed", drained.shared()}, {"flushed once more", further.shared()}},
		}
	}
}

// starts takes a formula of a start.
func starts(depth int, starting logic.Term) claim {
	return func(r run) statement {
		drained := r.flushed(depth)
		initial := r.specified(r.shared(), nil).Apply(r.lift(starting))
		return statement{
			holds: r.store.And(initial, r.equal(r.shared(), drained.shared(), 0)),
			given: r, supposed: []run{drained}, shown: drained, comparisons: 1,
			columns: []column{{"at the start", r.shared()}, {"flushed", drained.shared()}},
		}
	}
}

// A cycle is one cycle of the pipeline, seen through flushing.
type cycle struct {
	statement
	// outcomes say that it stands for no step of the specification, for one step, and so on.
	outcomes []logic.Term
}

// seen runs one more cycle. Its comparisons are numbered from first.
func (r run) seen(by drive, depth, first int) cycle {
	next := r.advance(by)
	before, after := r.flushed(depth), next.flushed(depth)
	c := cycle{statement: statement{given: next, supposed: []run{before, after}, shown: after, comparisons: max(r.Width, 1) + 1}}
	expected, found := before.shared(), after.shared()
	for steps := range c.comparisons {
		title := "flushed before"
		if steps > 0 {
			expected, title = r.stepped(expected, next.inputs[len(r.inputs)]), fmt.Sprint("specification, step ", steps)
		}
		c.outcomes = append(c.outcomes, r.equal(expected, found, first+steps))
		c.columns = append(c.columns, column{title, expected})
	}
	c.columns = append(c.columns, column{"flushed after", found})
	return c
}

func commutes(depth int) claim {
	return func(r run) statement {
		c := r.seen(running, depth, 0)
		c.holds = r.store.Or(c.outcomes...)
		if r.issue != logic.None {
			c.holds = r.store.Ite(r.now(running).Apply(r.lift(r.issue)), c.outcomes[1], c.outcomes[0])
		}
		return c.statement
	}
}

// progresses may be proved only once commutes is.
func progresses(depth, patience int) claim {
	return func(r run) statement {
		s := statement{holds: logic.False}
		for number := range patience {
			if r.issue != logic.None {
				s.holds = r.store.Or(s.holds, r.now(hurrying).Apply(r.lift(r.issue)))
				r = r.advance(hurrying)
				continue
			}
			first := number * (MaxWidth + 1)
			c := r.seen(hurrying, depth, first)
			// Since the cycle commutes, any change is a step. Saying so spares the solver all that changes the pc.
			stays := r.equal(c.columns[0].values, c.columns[len(c.columns)-1].values, first+1)
			s.holds = r.store.Or(append(c.outcomes[1:], r.store.Not(stays), s.holds)...)
			s.supposed, r = append(s.supposed, c.supposed...), c.given
		}
		s.given, s.shown = r, r
		return s
	}
}

// idles says that some cycles without flushing change nothing. It is meant to fail.
func idles(depth, cycles int) claim {
	return func(r run) statement {
		s := statement{holds: logic.True}
		for range cycles {
			c := r.seen(hurrying, depth, 0)
			s.holds, r = r.store.And(s.holds, c.outcomes[0]), c.given
		}
		s.given, s.shown = r, r
		return s
	}
}

// A query asks whether a statement follows from some hypotheses.
type query struct {
	statement
	hypotheses []logic.Term
	step       int // in which the claim is made
}

// A pose writes a query in the terms of a view.
type pose func(*view) query

// ask returns the query of a claim about a run, in whose last state the invariants are known to hold.
func (r run) ask(c claim) query {
	q := query{statement: c(r), step: len(r.inputs)}
	// An invariant holds with whatever inputs the constraints allow, so it is assumed with those of a running cycle.
	now := r.now(running)
	known := slices.Concat(system.Conditions(r.pipeline.Constraints), each(r.invariants, func(p system.Property) logic.Term {
		return r.lift(p.Condition)
	}))
	q.hypotheses = slices.Concat(each(system.Conditions(r.axioms), r.lift), each(known, now.Apply), []logic.Term{q.given.lawful})
	return q
}

// fromAnywhere is for proving a claim of every state that meets the invariants.
func fromAnywhere(c claim) pose { return func(v *view) query { return v.anywhere().ask(c) } }

// atStart is for proving a claim of the states in which runs leave the reset.
func atStart(c claim) pose { return func(v *view) query { return v.started().ask(c) } }

// fromStart is for finding a real failure of a claim, so many cycles after the reset.
func fromStart(c claim, cycles int) pose {
	return func(v *view) query {
		r := v.started()
		for range cycles {
			r = r.advance(running)
		}
		q := r.ask(c)
		for _, branch := range append(q.supposed, q.given) {
			q.hypotheses = append(q.hypotheses, branch.lawful, branch.real)
		}
		return q
	}
}

// mayHurry says that the assumptions, if they allow some cycles, also allow them when they are ready and do not flush.
func mayHurry(cycles int) claim {
	return func(r run) statement {
		given, hurried := r, r
		for range cycles {
			inputs := r.driven(running, len(given.inputs))
			for index, input := range r.Pipeline.Inputs {
				if value, held := r.held[hurrying][input.Symbol]; held {
					inputs[index] = logic.BoolConst(value)
				}
			}
			given, hurried = given.advance(running), hurried.advanceWith(inputs)
		}
		return statement{holds: hurried.lawful, given: given, shown: r}
	}
}

// deterministic says that a step of the specification has the same outcome with other free choices.
func deterministic(v *view) query {
	others := each(v.choices, func(choice logic.Term) logic.Term {
		return v.lift(v.variable(slot{purpose: "other", of: choice}, v.store.Sort(choice)))
	})
	one := each(v.parts, func(p part) logic.Term { return v.lift(p.next) })
	another := each(one, func(next logic.Term) logic.Term { return v.store.Substitute(next, each(v.choices, v.lift), others) })
	return query{statement: statement{holds: v.equal(one, another, 0), shown: v.anywhere()}}
}
