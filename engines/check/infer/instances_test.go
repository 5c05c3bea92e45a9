package infer_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/check/infer/firstorder"
	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/sample"
	"assay/engines/check/infer/search"
	"assay/engines/logic"
	"assay/engines/solver/auto"
	"assay/engines/system"
)

// onInstances runs the search on small instances alone.
func onInstances(t *testing.T, text string) (*flat.System, []search.Clause, error) {
	t.Helper()
	flattened, err := flat.New(parse(t, text).System)
	if err != nil {
		t.Fatal(err)
	}
	names := 0
	s := firstorder.New(t.Context(), flattened, auto.New, func(logic.Term) string {
		names++
		return fmt.Sprint("x", names)
	})
	if s == nil {
		t.Fatalf("there is no search for\n%s", text)
	}
	var spent budget.Work
	clauses, err := s.Run(t.Context(), func(work budget.Work) error {
		spent += work
		if spent > 5*budget.Second {
			return errors.New("the search takes too long")
		}
		return nil
	})
	return flattened, clauses, err
}

// requireProof checks by plain induction that some clauses prove a system's properties.
func requireProof(t *testing.T, flattened *flat.System, clauses []search.Clause) {
	t.Helper()
	store, strengthened := flattened.Store, *flattened.Original
	for number, c := range clauses {
		formula := store.Forall(c.Variables, store.Not(flattened.Restore(store.And(c.Never...))))
		strengthened.Properties = append(slices.Clip(strengthened.Properties), system.Property{Name: fmt.Sprint(number), Condition: formula})
	}
	result, err := check.Induction(t.Context(), &strengthened, 1, strengthened.Properties, check.Options{Solver: auto.New})
	if err != nil || result.Verdict != verdict.Proved {
		t.Fatalf("induction gives %v, %v", result, err)
	}
}

// requireViolation checks that an error is a violation, and that the system itself fails with the inputs of its run.
func requireViolation(t *testing.T, flattened *flat.System, err error) (steps int) {
	t.Helper()
	violation, isViolation := errors.AsType[*firstorder.Violation](err)
	if !isViolation {
		t.Fatalf("got %v, want a violation", err)
	}
	run := sample.NewExplorer(flattened).RunOf(violation.Run)
	result, err := check.BMC(t.Context(), run.Pin(flattened.Original), run.Last()+1, check.Options{Solver: auto.New})
	if err != nil || result.Verdict != verdict.Refuted {
		t.Fatalf("with the run's inputs, BMC gives %v, %v", result, err)
	}
	return run.Last()
}

func TestInstancesAgainstExplicitSearch(t *testing.T) {
	for seed := range uint64(protocols) {
		p := randomProtocol(rand.New(rand.NewPCG(seed, 0)))
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			flattened, clauses, err := onInstances(t, p.text())
			if _, unsafe := p.search(); unsafe {
				requireViolation(t, flattened, err)
				return
			}
			if err != nil {
				t.Fatalf("%v, for\n%s", err, p.text())
			}
			requireProof(t, flattened, clauses)
		})
	}
}

// Messages go only upward, so none returns to its origin. That takes an order, which the axioms spell in different ways.
const upward = `module main {
  type node;
  function r(a : node, b : node) : boolean;
  axiom forall (a, b, c : node) :: r(a, b) && r(b, c) ==> r(a, c);
  axiom forall (a, b : node) :: AXIOM;
  var at : [node, node]boolean; var back : boolean;
  input origin, from, to : node;
  init { at = const(false, [node, node]boolean); back = false; }
  next {
    assume (from == origin || at[origin, from]) && r(from, to) && from != to;
    at' = at[origin, to -> true]; back' = back || to == origin;
  }
  invariant never_back : !back;
}`

func TestOrdersHoweverSpelt(t *testing.T) {
	for name, axiom := range map[string]string{
		"total":   "(r(a, b) || r(b, a)) && (r(a, b) && r(b, a) ==> a == b)",
		"strict":  "!r(a, a) && (r(a, b) || r(b, a) || a == b)",
		"partial": "!r(a, a)",
	} {
		t.Run(name, func(t *testing.T) {
			flattened, clauses, err := onInstances(t, strings.Replace(upward, "AXIOM", axiom, 1))
			if err != nil {
				t.Fatal(err)
			}
			requireProof(t, flattened, clauses)
		})
	}
	t.Run("with ties", func(t *testing.T) {
		flattened, _, err := onInstances(t, strings.Replace(upward, "AXIOM", "r(a, b) || r(b, a)", 1))
		if steps := requireViolation(t, flattened, err); steps > 4 {
			t.Errorf("the run has %d steps", steps)
		}
	})
}

func TestInstancesCheckAssertions(t *testing.T) {
	const text = `module main {
  type client;
  var ticket : [client]integer; var issued : [integer]boolean;
  input c : client; input n : integer; input draw : boolean;
  init { ticket = const(0, [client]integer); issued = const(false, [integer]boolean); }
  next {
    if (draw) { assume n > 0; ticket' = ticket[c -> n]; issued' = issued[n -> true]; }
    else { assert ticket[c] == 0 || issued[ticket[c]]; }
  }
}`
	flattened, clauses, err := onInstances(t, text)
	if err != nil {
		t.Fatal(err)
	}
	requireProof(t, flattened, clauses)
	flattened, _, err = onInstances(t, strings.Replace(text, "issued[n -> true]", "issued[n + 1 -> true]", 1))
	requireViolation(t, flattened, err)
}

// Only more clients than any instance has can break the property, so no lemmas may come of it.
func TestWhatHoldsOnlyInSmallInstancesIsNoProof(t *testing.T) {
	_, clauses, err := onInstances(t, `module main {
  type client;
  var member : [client]boolean; var crowded : boolean;
  input a, b, c, d, e, f, g : client;
  init { member = const(false, [client]boolean); crowded = false; }
  next { member' = member[a -> true]; crowded' = distinct(a, b, c, d, e, f, g); }
  invariant roomy : !crowded;
}`)
	if !errors.Is(err, firstorder.ErrNotFound) {
		t.Errorf("got %v, %v", clauses, err)
	}
}
