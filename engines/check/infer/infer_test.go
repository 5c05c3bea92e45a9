package infer_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/check/engine"
	"assay/engines/solver/auto"
	"assay/engines/system/predicate"
	"assay/engines/uclid"
)

func parse(t *testing.T, texts ...string) *uclid.Model {
	t.Helper()
	var files []source.File
	for _, text := range texts {
		files = append(files, source.File{Name: "model", Text: text})
	}
	model, err := uclid.Load(t.Context(), uclid.Options{}, files...)
	if err != nil {
		t.Fatalf("%v in\n%s", err, strings.Join(texts, "\n"))
	}
	return model
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func options(t *testing.T, model *uclid.Model, set predicate.Set) check.Options {
	notation := model.Notation(t.Context())
	return check.Options{Predicates: set, Notation: &notation}
}

func prove(t *testing.T, model *uclid.Model, set predicate.Set) *check.Result {
	t.Helper()
	result, err := check.Prove(t.Context(), model.System, options(t, model, set))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func abstract(t *testing.T, model *uclid.Model) *check.Abstraction {
	t.Helper()
	set, err := model.Predicates(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	result, err := check.Abstract(t.Context(), model.System, options(t, model, set))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// requireInductive pastes a result's source into the model, and proves that by plain induction.
func requireInductive(t *testing.T, result *check.Result, text string) {
	t.Helper()
	pasted := parse(t, text, "module main {\n"+result.Source()+"}")
	checked, err := check.Induction(t.Context(), pasted.System, 1, pasted.System.Properties, check.Options{Solver: auto.New})
	if err != nil || checked.Verdict != verdict.Proved || len(pasted.Warnings) > 0 {
		t.Fatalf("induction gives %v, %v, %v for\n%s\n%s", checked.Verdict, err, pasted.Warnings, text, result.Source())
	}
}

// Each model is proved with no hints. A comment "// twin: OLD => NEW" in it gives a bug that must be found.
func TestMining(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.ucl")
	if err != nil || len(paths) == 0 {
		t.Fatal("no models", err)
	}
	for _, name := range []string{"consensus_epr", "ring_leader", "sharded_kv_no_lost"} {
		paths = append(paths, "../../../bench/protocols/known/"+name+".ucl")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text := read(t, path)
			result := prove(t, parse(t, text), predicate.Set{})
			if result.Verdict != verdict.Proved || result.Method() != engine.MinedPredicates {
				t.Fatalf("got %v by %q: %v", result.Verdict, result.Method(), result.Properties)
			}
			requireInductive(t, result, text)
			twins := regexp.MustCompile(`// twin: (.*) => (.*)`).FindAllStringSubmatch(text, -1)
			if len(twins) == 0 {
				t.Fatal("it has no twin")
			}
			for _, twin := range twins {
				broken := prove(t, parse(t, strings.ReplaceAll(text, twin[1], twin[2])), predicate.Set{})
				if broken.Verdict != verdict.Refuted || broken.Counterexample().Trace == nil || len(broken.Invariants) > 0 {
					t.Errorf("with %s, got %v: %v", twin[2], broken.Verdict, broken.Properties)
				}
			}
		})
	}
}

func TestSameInputSameInvariant(t *testing.T) {
	text := read(t, "testdata/directory.ucl")
	first, second := prove(t, parse(t, text), predicate.Set{}), prove(t, parse(t, text), predicate.Set{})
	if first.Source() != second.Source() || first.Inference.Queries != second.Inference.Queries {
		t.Errorf("one run gives\n%s\nand another\n%s", first.Source(), second.Source())
	}
}

func TestVerdictsAtTheEdges(t *testing.T) {
	for _, c := range []struct {
		name, body string
		want       verdict.Verdict
		method     engine.Method
	}{
		{"nothing to check", `var x : integer; next { x' = x + 1; }`, verdict.Vacuous, engine.Induction},
		{"no first state", `var x : integer; init { assume x > 0 && x < 0; } next { x' = x + 1; } invariant low : x < 5;`, verdict.Vacuous,
			engine.MinedPredicates},
		{"inductive", `var x : integer; init { x = 0; } next { x' = x + 1; } invariant natural : x >= 0;`, verdict.Proved,
			engine.Induction},
		{"assertion in init", `var x : integer; init { assert x != 123456; x = 0; } invariant zero : x == 0;`, verdict.Refuted, engine.BMC},
		{"a rare input", `var c : bv16; var on : boolean; input k : bv32; init { c = 0bv16; on = false; }
			next { if (k * 3bv32 == 123456789bv32) { on' = true; } if (on) { c' = c + 1bv16; } } invariant low : c != 12bv16;`,
			verdict.Refuted, engine.BMC},
		{"a deep bug", `var x : integer; init { x = 0; } next { x' = x + 1; } invariant low : x != 100;`, verdict.Refuted,
			engine.Simulation},
		{"past", `var x, y : integer; init { x = 0; y = 0; } next { x' = x + 1; y' = y + 1; } invariant lag : x > 0 ==> past(y) == x - 1;`,
			verdict.Proved, engine.MinedPredicates},
		{"an input in a property", `var a, b, c : boolean; input i : boolean; init { a = false; b = false; c = false; }
			next { a' = !a; b' = !b; c' = i && a != b; } invariant quiet : i ==> !c;`, verdict.Proved, engine.MinedPredicates},
		{"reals and a datatype", `datatype slot = Empty() | Full(amount : real); var s : slot; var open : boolean; var out : real; init { s = Empty(); open = false; out = 0.5; }
			next { open' = !open; if (is_Empty(s)) { s' = Full(1.0); } else { s' = Empty(); if (!open) { out' = s.amount; } } } invariant half : out == 0.5;`, verdict.Proved, engine.MinedPredicates},
		{"an array as an argument", `function sum(a : [integer]integer) : integer; var m : [integer]integer; var s : integer; init { s = sum(m); } invariant kept : s == sum(m);`, verdict.Proved, engine.Induction},
		{"many bound variables", `var m : [integer]boolean; input k : integer; init { m = const(false, [integer]boolean); } next { m' = m[k -> false]; }
			invariant none : forall (a, b, c, d, e, f, g, h : integer) :: !(m[a] && m[b] && m[c] && m[d] && m[e] && m[f] && m[g] && m[h] && a < b);`, verdict.Proved, engine.MinedPredicates},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := "module main { " + c.body + " }"
			result := prove(t, parse(t, text), predicate.Set{})
			if result.Verdict != c.want || result.Method() != c.method && c.want != verdict.Vacuous {
				t.Fatalf("got %v by %q, want %v by %q: %v", result.Verdict, result.Method(), c.want, c.method, result.Properties)
			}
			if c.want == verdict.Proved {
				requireInductive(t, result, text)
			}
		})
	}
}

func TestTypesOfOtherModulesPasteBack(t *testing.T) {
	text := `module common { type thread; type mode = enum { out, within }; }
module lock { var held : boolean; input take, give : boolean; init { held = false; } next { held' = take || (held && !give); } }
module main {
  var at : [common.thread]common.mode; input t : common.thread;
  instance door : lock(take : (at[t] == out), give : (at[t] == within));
  init { at = const(out, [common.thread]common.mode); }
  next { if (at[t] == within) { at' = at[t -> out]; } else { if (!door.held) { at' = at[t -> within]; } } next (door); }
  invariant alone : forall (a, b : common.thread) :: (at[a] == within && at[b] == within) ==> a == b;
}`
	result := prove(t, parse(t, text), predicate.Set{})
	if !strings.Contains(result.Source(), "common.thread") {
		t.Errorf("the invariant is\n%s", result.Source())
	}
	requireInductive(t, result, text)
}

func TestTimeLimitAndInterrupt(t *testing.T) {
	model := parse(t, read(t, "testdata/processor.ucl"))
	expired, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	result, err := check.Prove(expired, model.System, options(t, model, predicate.Set{}))
	if err != nil || result.Verdict != verdict.Unknown || !strings.Contains(result.Properties[0].Summary, "time limit") {
		t.Errorf("after the deadline, got %v, %v", result, err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ctx = verdict.WithProgress(ctx, func(progress verdict.Progress) {
		if strings.HasPrefix(progress.Task, "searching") {
			interrupt()
		}
	})
	if _, err := check.Prove(ctx, model.System, options(t, model, predicate.Set{})); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt, got %v", err)
	}
}
