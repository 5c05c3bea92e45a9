package rtltest

import (
	"fmt"
	"strings"
)

func (g *generator) literal(width int) string {
	digits := make([]byte, width)
	fill := pick(g, "01", "01", "0", "1", "0001")
	for i := range digits {
		digits[i] = fill[g.IntN(len(fill))]
	}
	return fmt.Sprintf("%d'%sb%s", width, pick(g, "", "", "s"), digits)
}

// bit returns one bit of some signal.
func (g *generator) bit() string {
	s := pick(g, g.readable...)
	return fmt.Sprintf("%s[%d]", s.Name, s.left+s.step*g.IntN(s.Width))
}

// index returns a value from 0 to 1 or, in a rich design, to 3 and sometimes from -2.
func (g *generator) index() string {
	switch {
	case !g.rich:
		return pick(g, g.bit(), g.bit(), g.bit(), "0", "1")
	case g.chance(12):
		return fmt.Sprintf("$signed({%s, %s})", g.bit(), g.bit())
	}
	return fmt.Sprintf("{%s, %s}", g.bit(), g.bit())
}

func (g *generator) wholeOf(s signal) string {
	if s.Name == "mem" {
		return "mem[" + g.index() + "]"
	}
	return s.Name
}

// partOf returns all of a signal or some of its bits.
func (g *generator) partOf(s signal, written bool) string {
	whole, first := g.wholeOf(s), g.IntN(s.Width)
	count := 1 + g.IntN(s.Width-first)
	lowest := min(s.left, s.left+s.step*(s.Width-1))
	switch choice := g.IntN(9); {
	case choice == 0:
		return fmt.Sprintf("%s[%d:%d]", whole, s.left+s.step*first, s.left+s.step*(first+count-1))
	case choice == 1 && !g.rich && s.Width > 1:
		return whole + "[" + g.bit() + "]"
	case choice == 1 && g.rich && (written || s.Width > 3):
		return fmt.Sprintf("%s[%s + %d]", whole, g.index(), lowest)
	case choice == 2 && g.rich && s.Width > 4:
		return fmt.Sprintf("%s[%s + %d %s: 2]", whole, g.index(), lowest+g.IntN(2), pick(g, "+", "-"))
	}
	return whole
}

func (g *generator) condition() string {
	if g.chance(2) {
		return pick(g, "", "!") + g.bit()
	}
	return fmt.Sprintf("%s %s %s", g.expression(1), pick(g, "==", "!=", "<", ">=", "&&", "||"), g.expression(0))
}

func (g *generator) expression(depth int) string {
	if depth == 0 {
		switch choice := g.IntN(10); {
		case choice == 0:
			return g.literal(g.newSignal("", 1+g.IntN(2)).Width)
		case choice == 1 && g.rich:
			return pick(g, "1", "3", "(-2)")
		case choice < 4 && g.word.Width > 0:
			return g.partOf(g.word, false)
		}
		return g.partOf(pick(g, g.readable...), false)
	}
	operand := func() string { return g.expression(g.IntN(depth)) }
	sized := func() string { return g.partOf(pick(g, g.readable...), false) }
	switch choice := g.IntN(16); {
	case choice < 2:
		return fmt.Sprintf("(%s(%s))", pick(g, "~", "-", "!", "&", "|", "^", "~^", "~&", "~|"), operand())
	case choice < 4:
		return fmt.Sprintf("(%s ? %s : %s)", g.bit(), operand(), operand())
	case choice == 4:
		return fmt.Sprintf("{%s, {%d{%s}}}", sized(), 1+g.IntN(2), sized())
	case choice == 5:
		return fmt.Sprintf("%s(%s)", pick(g, "$signed", "$unsigned"), operand())
	case choice == 6 && g.function:
		return fmt.Sprintf("f(%s, %s)", operand(), operand())
	case choice == 7:
		amount := pick(g, g.index(), sized(), "2")
		if !g.function { // Icarus 13 cannot shift by a function's own result
			amount = g.index()
		}
		return fmt.Sprintf("(%s %s %s)", operand(), pick(g, "<<", ">>", ">>>", "<<<"), amount)
	case choice == 8 && g.rich:
		return fmt.Sprintf("(%s %s (%s | 4'sd2))", operand(), pick(g, "/", "%"), operand())
	}
	return fmt.Sprintf("(%s %s %s)", operand(), pick(g, strings.Fields("+ + - * & | ^ ~^ == != < <= > >= && ||")...), operand())
}
