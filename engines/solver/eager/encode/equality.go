package encode

import (
	"slices"

	"assay/engines/logic"
	"assay/engines/solver/eager/circuit"
)

// equation returns a == b for two encoded terms.
func (e *Encoder) equation(a, b logic.Term) circuit.Bit {
	if a == b {
		return circuit.True
	}
	key := [2]logic.Term{min(a, b), max(a, b)}
	bit, found := e.equal[key]
	if !found {
		e.meter.Enter()
		bit = e.newEquation(a, b)
		e.meter.Leave()
		e.equal[key] = bit
	}
	return bit
}

func (e *Encoder) newEquation(a, b logic.Term) circuit.Bit {
	s, c := e.store, e.circuit
	if x, y := e.words[a], e.words[b]; x != nil {
		if info := s.Info(s.Sort(a)); info.Kind == logic.KindEnum && int(info.Size) <= maxOneHot {
			return e.sameMember(x, y)
		}
		return c.Equal(aligned(x, y))
	}
	// Taking the later term apart first lets the two meet at what they share.
	if s.Op(a) != logic.OpIte || s.Op(b) == logic.OpIte && e.order[b] > e.order[a] {
		a, b = b, a
	}
	if args := s.Args(a); s.Op(a) == logic.OpIte {
		yes, no := b, b
		if s.Op(b) == logic.OpIte && e.words[s.Arg(b, 0)][0] == e.words[args[0]][0] {
			yes, no = s.Arg(b, 1), s.Arg(b, 2)
		}
		return c.Mux(e.words[args[0]][0], e.equation(args[1], yes), e.equation(args[2], no))
	}
	switch i, j := e.leafOf[a], e.leafOf[b]; {
	case s.IsConst(a) && s.IsConst(b):
		return circuit.False
	case e.leaves[i].general && e.leaves[j].general:
		return e.edge(i, j)
	case s.Op(a) == logic.OpApply && s.Op(b) == logic.OpApply && s.Func(a) == s.Func(b):
		return e.sameArguments(a, b)
	}
	return circuit.False
}

// sameMember compares two enums that have one bit for each member.
func (e *Encoder) sameMember(a, b circuit.Word) circuit.Bit {
	c := e.circuit
	same := circuit.False
	for i := range a {
		same = c.Or(same, c.And(a[i], b[i]))
	}
	if !slices.Contains(a, circuit.True) && !slices.Contains(b, circuit.True) {
		// Implied, but they let an equation pass a member from one side to the other.
		for i := range a {
			e.clauses.Require(same.Not(), a[i].Not(), b[i])
			e.clauses.Require(same.Not(), a[i], b[i].Not())
		}
	}
	return same
}

func (e *Encoder) sameArguments(a, b logic.Term) circuit.Bit {
	same := circuit.True
	for i, arg := range e.store.Args(a) {
		if same = e.circuit.And(same, e.equation(arg, e.store.Arg(b, i))); same == circuit.False {
			break
		}
	}
	return same
}

// addConsistency says that an application agrees with each earlier one that
// has the same arguments.
func (e *Encoder) addConsistency(t logic.Term) {
	word, f := e.words[t], e.store.Func(t)
	if word == nil && !e.leaves[e.leafOf[t]].general {
		return
	}
	for _, earlier := range e.applied[f] {
		e.meter.Step()
		differ := e.sameArguments(t, earlier).Not()
		if differ == circuit.True {
			continue
		}
		if word == nil {
			e.clauses.Require(differ, e.equation(t, earlier))
		}
		for i, bit := range e.words[earlier] {
			e.clauses.Require(differ, bit.Not(), word[i])
			e.clauses.Require(differ, bit, word[i].Not())
		}
	}
	e.applied[f] = append(e.applied[f], t)
}
