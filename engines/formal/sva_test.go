package formal_test

import (
	"path/filepath"
	"strings"
	"testing"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/formal"
	"assay/engines/rtl"
	"assay/engines/system"
)

// Each label in testdata/sva begins with the verdict that it must get.
func TestOperatorsOfSVA(t *testing.T) {
	files, _ := filepath.Glob("testdata/sva/*.sv")
	if len(files) == 0 {
		t.Fatal("no designs")
	}
	for _, name := range files {
		t.Run(filepath.Base(name), func(t *testing.T) {
			r := prove(t, formal.Question{Sources: rtl.Sources{Files: []string{name}}, Options: formal.Options{NoSimulator: true}})
			for i, outcome := range r.Properties {
				label := outcome.Name[strings.LastIndex(outcome.Name, ".")+1:]
				if !strings.HasPrefix(label, outcome.Verdict.String()+"_") {
					t.Errorf("%s is %s: %s", outcome.Name, outcome.Verdict, outcome.Summary)
				}
				if witness := r.Details[i].Witness; witness != nil {
					witness.Replay() // it panics unless the standard's semantics agree
				}
			}
		})
	}
}

func TestATopModuleCountsEvenIfNoneOfItsAssertionsIsModelled(t *testing.T) {
	r := prove(t, formal.Question{Options: formal.Options{NoSimulator: true}, Sources: rtl.Sources{Texts: []source.File{{Name: "m.sv", Text: `
		module a(input x); always @* assert (x || !x); endmodule
		module b(input x); final assert (x); endmodule`}}}})
	if r.Verdict != verdict.Unknown {
		t.Errorf("want unknown, got:\n%s", told(r))
	}
}

func TestLivenessFailsByALoopOnlyIfItMust(t *testing.T) {
	r := prove(t, formal.Question{Sources: module(`
		reg [31:0] n = 0; always @(posedge clk) n <= n + 1;
		early: assert property (n == 2 |-> n < 4 s_until n == 5);`)})
	if found := r.Details[0].Witness.Replay(); r.Properties[0].Kind != system.Liveness || found.Loop != 0 || found.Match.End != 4 {
		t.Errorf("a count of 32 bits has no short loop, but got %+v:\n%s", found.Match, told(r))
	}
	r = prove(t, formal.Question{Sources: module("starved: assert property (a ##1 b |-> s_eventually c);")})
	found := r.Details[0].Witness.Replay()
	if found.Loop == 0 || found.Match.Trigger != found.Match.Start+1 || !strings.Contains(told(r), "for ever") {
		t.Errorf("got %+v with a loop of %d:\n%s", found.Match, found.Loop, told(r))
	}
}

func TestWhatCannotBeExactIsRefusedWithItsPlace(t *testing.T) {
	for body, want := range map[string]string{
		"checker k(x); assume property (x); endchecker always @(posedge clk) if (b) k u(a); assert property (a);":   "procedural code",
		"property r; a and nexttime r; endproperty assert property (r);":                                            "recursive",
		"sequence s(local input logic v); ##1 v == b; endsequence assert property (s(a));":                          "local argument",
		"assert property (always (a |-> ##[1:40] b ##40 c));":                                                       "shorten its delays",
		"sequence s; logic v; (a, v = b) ##1 v; endsequence assert property (s.triggered);":                         "local variable",
		"property p; logic v; (a, v = b) |=> c until d == v; endproperty assume property (p); assert property (a);": "several threads",
	} {
		r, err := formal.Prove(t.Context(), formal.Question{Sources: module(body), Options: formal.Options{NoSimulator: true}})
		var got string
		if err != nil {
			got = err.Error()
		} else {
			got = told(r)
		}
		if !strings.Contains(got, want) || !strings.Contains(got, "design.sv:3:") {
			t.Errorf("%s: got %s, want %q with its place", body, got, want)
		}
	}
}

func TestEqualLabelsAreToldApartByTheirBlocks(t *testing.T) {
	r := prove(t, formal.Question{Options: formal.Options{NoSimulator: true}, Sources: module(`
		always @(posedge clk) begin : one ok: assert (a || !a); end
		always @(posedge clk) begin : two ok: assert (b || !b); only: assert (1); end`)})
	for _, want := range []string{"one.ok proved", "two.ok proved", "\nonly proved"} {
		if !strings.Contains(told(r), want) {
			t.Errorf("want %q in:\n%s", want, told(r))
		}
	}
}
