package lower

import (
	"fmt"
	"strconv"

	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
	"assay/engines/temporal"
)

// sequence lowers a condition, a name, a chain of delays or a first_match, with its match items and its repetition.
func (p *process) sequence(n *slang.Node) *graph.Formula {
	switch operand := n.Child("expr"); {
	case n.Kind() == "SequenceConcat":
		var joined *graph.Formula
		for _, element := range n.List("elements") {
			least, most := bounds(element, n)
			joined = p.join(joined, least, most, p.formula(element.Child("sequence")))
		}
		return joined
	case n.Kind() == "FirstMatch":
		return &graph.Formula{Kind: temporal.FirstMatch, First: p.withMatchItems(p.formula(n.Child("seq")), n), Text: p.text(n)}
	case n.Kind() == "SequenceWithMatch":
		return p.repeated(p.withMatchItems(p.formula(operand), n), n)
	case operand.Kind() == "AssertionInstance":
		return p.repeated(p.named(operand), n)
	default:
		return p.repeated(p.boolean(operand), n)
	}
}

func (p *process) boolean(expression *slang.Node) *graph.Formula {
	if expression.Kind() == "Dist" {
		return temporal.Test(p.distribution(expression), p.text(expression))
	}
	return temporal.Test(p.truth(p.expression(expression)), p.text(expression))
}

// distribution lowers dist, which in an assertion means inside (16.14.2).
func (p *process) distribution(n *slang.Node) node {
	if n.Child("defaultWeight") != nil {
		panic(refusal{n, "a default in dist is not supported"})
	}
	value, inside := p.expression(n.Child("left")), p.bit(false)
	for _, item := range n.List("items") {
		if weight := item.Child("weight"); weight != nil && p.integer(weight) == 0 {
			panic(refusal{weight, "tools differ on whether a weight of 0 rules a value out; leave the value out"})
		}
		inside = p.or(inside, p.matches(value, item.Child("value"), "Inside"))
	}
	return inside
}

func (p *process) anyCycle() *graph.Formula { return temporal.Test(p.bit(true), "1") }

// join returns first ##[least:most] second, where first may be missing.
func (p *process) join(first *graph.Formula, least, most int, second *graph.Formula) *graph.Formula {
	delay := fmt.Sprintf("##[%d:%d] ", least, most)
	if most == temporal.Unbounded {
		delay = fmt.Sprintf("##[%d:$] ", least)
	} else if least == most {
		delay = fmt.Sprintf("##%d ", least)
	}
	switch {
	case first != nil:
		delay = first.Text + " " + delay
	case most == 0:
		return second
	case least == 0 && second.MatchesEmpty(): // a leading delay of 0 keeps the empty match, which 1 ##0 would lose
		return &graph.Formula{Kind: temporal.Or, Text: delay + second.Text, First: second, Second: p.join(nil, 1, most, second)}
	default:
		first = p.anyCycle()
	}
	return &graph.Formula{Kind: temporal.Delay, Text: delay + second.Text, First: first, Second: second, Min: least, Max: most}
}

func bounds(n, at *slang.Node) (least, most int) {
	least, _ = strconv.Atoi(n.Text("min"))
	most, err := strconv.Atoi(n.Text("max"))
	if err != nil {
		most = temporal.Unbounded
	}
	if max(least, most) > maxDelay {
		panic(refusal{at, fmt.Sprintf("a delay or a repetition may be at most %d", maxDelay)})
	}
	return least, most
}

func (p *process) repeated(s *graph.Formula, n *slang.Node) *graph.Formula {
	repetition := n.Child("repetition")
	if repetition == nil {
		return s
	}
	f := &graph.Formula{Kind: temporal.Nonconsecutive, Atom: s.Atom, Text: p.text(n)}
	f.Min, f.Max = bounds(repetition, n)
	switch {
	case repetition.Kind() == "Consecutive":
		f.Kind, f.Atom, f.First = temporal.Repeat, graph.None, s
	case s.Kind != temporal.Boolean:
		panic(refusal{n, "only a condition can be repeated with [->] or [=]"})
	case repetition.Kind() == "GoTo":
		f.Kind = temporal.Goto
	}
	return f
}

// triggered lowers the method of that name: whether a match of a sequence, from any start, ends in this cycle.
// The sequence's automaton becomes registers.
func (p *process) triggered(call *slang.Node) node {
	instance := call.List("arguments")[0]
	if instance.Kind() != "AssertionInstance" || p.property == nil || p.current.Kind() != "ConcurrentAssertion" {
		return p.refuse(call, "triggered is supported only on a sequence, and within a concurrent assertion")
	}
	sequence := p.named(instance)
	recognizer, err := temporal.Recognize("this sequence", sequence)
	if err != nil {
		panic(refusal{call, err.Error()})
	}
	clock, gate := p.inferredClock()
	if gate != graph.None {
		panic(refusal{call, "triggered is not supported on a clock with iff"})
	}
	if clock.Node == graph.None && p.options.Timing == graph.Steps {
		panic(refusal{call, "this sequence has no clock, and needs one in a design with several clocks or a latch"})
	}
	active, registers := []node{p.bit(true)}, []int{-1}
	for state := 1; state < len(recognizer.States); state++ {
		index := p.addRegister(graph.Register{
			Name: fmt.Sprintf("$matching%d(%s)", state, p.text(instance)), Position: p.tree.Position(call), Signal: -1,
			Past: true, Internal: true, Initial: bitvec.Bool(false), Next: p.bit(false),
		}, 1, clock)
		active, registers = append(active, p.graph.Registers[index].Node), append(registers, index)
	}
	matched := p.bit(false)
	for state, transitions := range recognizer.States {
		for _, t := range transitions {
			taken := active[state]
			for _, literal := range t.Guard {
				if literal.Negated {
					literal.Atom = p.not(literal.Atom)
				}
				taken = p.and(taken, literal.Atom)
			}
			if t.Matches {
				matched = p.or(matched, taken)
			}
			if t.To != 0 {
				register := &p.graph.Registers[registers[t.To]]
				register.Next = p.or(register.Next, taken)
			}
		}
	}
	return matched
}
