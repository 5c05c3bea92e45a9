package flushing_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/flushing"
	"assay/engines/logic"
	"assay/engines/uclid"
)

// The machines have two registers. An instruction comes as inputs, and multiplies or subtracts.
const specification = `module isa {
  input times : boolean;
  input rd, ra, rb : bv1;
  var regs : [bv1]WORD;
  next { regs' = regs[rd -> if (times) then regs[ra] * regs[rb] else regs[ra] - regs[rb]]; }
}`

const pipeline = `module pipeline {
  input flush, times : boolean;
  input rd, ra, rb : bv1;
  var regs : [bv1]WORD;
  var e_valid, e_times, w_valid : boolean;
  var e_rd, w_rd : bv1;
  var e_a, e_b, w_value : WORD;
  define result() : WORD = if (e_times) then e_b * e_a else e_a - e_b;
  define older(r : bv1) : WORD = if (w_valid && w_rd == r) then w_value else regs[r];
  define operand(r : bv1) : WORD = if (e_valid && e_rd == r) then result() else older(r);
  init { e_valid = false; w_valid = false; }
  next {
    e_valid' = !flush; e_times' = times; e_rd' = rd; e_a' = operand(ra); e_b' = operand(rb);
    w_valid' = e_valid; w_rd' = e_rd; w_value' = result();
    if (w_valid) { regs' = regs[w_rd -> w_value]; }
  }
}`

// A fault is one change, both to the text above and to the simulator below. Some are harmless, and some hide others.
type fault int

const (
	noForwardFromE fault = iota
	noForwardFromW
	forwardsBubbles
	writesBubbles
	startsFull
	ignoresFlush
	dropsProducts
	exchangesOperands
	exchangesBack
	faults
)

func (f fault) edit() (old, replacement string) {
	pair := [...][2]string{
		noForwardFromE: {"e_rd == r", "false"}, noForwardFromW: {"w_rd == r", "false"}, forwardsBubbles: {"(e_valid && ", "("},
		writesBubbles: {"if (w_valid) {", "if (true) {"}, startsFull: {"w_valid = false;", ""}, ignoresFlush: {"!flush", "true"},
		dropsProducts: {"w_valid' = e_valid", "w_valid' = e_valid && !e_times"}, exchangesBack: {"e_a - e_b", "e_b - e_a"},
		exchangesOperands: {"operand(ra); e_b' = operand(rb)", "operand(rb); e_b' = operand(ra)"},
	}[f]
	return pair[0], pair[1]
}

type (
	registers   [2]uint8
	instruction struct {
		flush, times bool
		rd, ra, rb   uint8
	}
	latches struct {
		regs                   registers
		eValid, eTimes, wValid bool
		eRd, wRd, a, b, value  uint8
	}
	simulator [faults]bool
)

// compute works on words of two bits.
func compute(times bool, a, b uint8) uint8 {
	if times {
		return a * b & 3
	}
	return (a - b) & 3
}

func (has simulator) step(s latches, i instruction) latches {
	result := compute(s.eTimes, s.a, s.b)
	if has[exchangesBack] {
		result = compute(s.eTimes, s.b, s.a)
	}
	operand := func(r uint8) uint8 {
		switch {
		case (s.eValid || has[forwardsBubbles]) && s.eRd == r && !has[noForwardFromE]:
			return result
		case s.wValid && s.wRd == r && !has[noForwardFromW]:
			return s.value
		}
		return s.regs[r]
	}
	next := latches{
		regs: s.regs, eValid: !i.flush || has[ignoresFlush], eTimes: i.times, eRd: i.rd, a: operand(i.ra), b: operand(i.rb),
		wValid: s.eValid && (!has[dropsProducts] || !s.eTimes), wRd: s.eRd, value: result,
	}
	if has[exchangesOperands] {
		next.a, next.b = next.b, next.a
	}
	if s.wValid || has[writesBubbles] {
		next.regs[s.wRd] = s.value
	}
	return next
}

// isCorrect searches all runs beside the specification. After two cycles of flushing in a row, the registers must agree.
func (has simulator) isCorrect() bool {
	type node struct {
		latches
		expected registers
		flushed  int
	}
	var pending []node
	seen := map[node]bool{}
	reach := func(n node) {
		if !seen[n] {
			seen[n], pending = true, append(pending, n)
		}
	}
	for bits := range 1 << 14 {
		field := func(low, width int) uint8 { return uint8(bits >> low & (1<<width - 1)) }
		s := latches{
			regs: registers{field(0, 2), field(2, 2)}, a: field(4, 2), b: field(6, 2), value: field(8, 2),
			eRd: field(10, 1), wRd: field(11, 1), eTimes: field(12, 1) == 1, wValid: field(13, 1) == 1 && has[startsFull],
		}
		reach(node{latches: s, expected: s.regs})
	}
	for ; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if n.flushed == 2 && n.regs != n.expected {
			return false
		}
		for bits := range uint8(32) {
			i := instruction{bits&1 == 1, bits&2 == 2, bits >> 2 & 1, bits >> 3 & 1, bits >> 4}
			next := node{has.step(n.latches, i), n.expected, min(n.flushed+1, 2)}
			if !i.flush {
				next.expected[i.rd], next.flushed = compute(i.times, n.expected[i.ra], n.expected[i.rb]), 0
			}
			reach(next)
		}
	}
	return true
}

func (has simulator) check(t *testing.T, width int) *flushing.Result {
	t.Helper()
	store, text := logic.NewStore(), pipeline
	for f := range faults {
		if old, replacement := f.edit(); has[f] {
			text = strings.Replace(text, old, replacement, 1)
		}
	}
	load := func(name, text string) flushing.Machine {
		file := source.File{Name: name, Text: strings.ReplaceAll(text, "WORD", fmt.Sprint("bv", width))}
		model, err := uclid.Load(t.Context(), uclid.Options{Main: name, Store: store}, file)
		if err != nil {
			t.Fatal(err)
		}
		return flushing.Machine{System: model.System}
	}
	question := flushing.Question{Pipeline: load("pipeline", text), Specification: load("isa", specification)}
	question.Options = flushing.Options{Flush: "flush", Depth: 2}
	for _, variable := range question.Pipeline.State {
		if store.Name(variable.Symbol) == "regs" {
			question.Shared = []flushing.Pair{{Name: "regs", Pipeline: variable.Symbol}}
		}
	}
	result, err := flushing.Check(t.Context(), question, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// With no fault, each one and each pair, the verdict is that of an exhaustive search. At 32 bits it comes from the term-level model.
func TestVerdictsAgreeWithExhaustiveSearch(t *testing.T) {
	mutants, correct := []simulator{{}}, 0
	for first := range faults {
		for second := range first + 1 {
			var has simulator
			has[first], has[second] = true, true
			mutants = append(mutants, has)
		}
	}
	for _, has := range mutants {
		want := verdict.Refuted
		if has.isCorrect() {
			want = verdict.Proved
			correct++
		}
		for _, width := range []int{2, 32} {
			if result := has.check(t, width); result.Verdict != want {
				t.Errorf("with the faults %v at %d bits: got %+v, want %v", has, width, result.Properties, want)
			}
		}
	}
	if correct != 2 {
		t.Errorf("%d mutants are correct; want the original, and the one that exchanges its operands twice", correct)
	}
}
