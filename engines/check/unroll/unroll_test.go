package unroll

import (
	"errors"
	"testing"

	"assay/engines/base/budget"
	"assay/engines/base/verdict"
	"assay/engines/check/engine"
	"assay/engines/logic"
	"assay/engines/system"
)

func TestSolversOfOneEngineShareItsMemory(t *testing.T) {
	store := logic.NewStore()
	sum, term := store.NewVar("sum", store.BitVecSort(16)), store.NewVar("term", store.BitVecSort(16))
	adder := &system.System{
		Store: store, Inputs: []system.Input{{Symbol: term}},
		State:      []system.Variable{{Symbol: sum, Init: store.BitVec(0, 16), Next: store.BV(logic.OpBVAdd, sum, term)}},
		Properties: []system.Property{{Condition: store.BV(logic.OpBVULess, sum, store.BitVec(9, 16))}},
	}
	ctx := verdict.WithLimits(t.Context(), verdict.Limits{Jobs: 1, Memory: 16 << 20})
	circuit, err := engine.NewCircuit(ctx, adder)
	if err != nil {
		t.Fatal(err)
	}
	deepest := func(siblings int) int {
		runs := New(&engine.Problem{System: adder, Circuit: circuit, Last: engine.NoBound}, system.Initial)
		defer runs.Close()
		for step := range system.MaxSteps {
			_, err := runs.Ask(ctx, Query{Step: step, Goals: []int{0}, Siblings: siblings}, budget.Second)
			if limit := new(engine.Limit); errors.As(err, &limit) {
				return step
			}
		}
		return system.MaxSteps
	}
	if alone, amongFour := deepest(0), deepest(3); amongFour == 0 || 2*amongFour > alone {
		t.Errorf("a solver reaches step %d alone, and step %d as one of four", alone, amongFour)
	}
}
