package solver_test

import (
	"context"
	"fmt"
	"log"

	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/auto"
)

// A formula is valid if its negation is unsatisfiable. Equal arguments give equal results, but not the other way round.
func Example() {
	store := logic.NewStore()
	word := store.UninterpretedSort("word")
	x, y, f := store.NewVar("x", word), store.NewVar("y", word), store.NewFunc("f", []logic.Sort{word}, word)
	arguments, results := store.Eq(x, y), store.Eq(store.Apply(f, x), store.Apply(f, y))

	s := auto.New(store)
	defer s.Close()
	for _, claim := range []logic.Term{store.Implies(arguments, results), store.Implies(results, arguments)} {
		result, err := s.Check(context.Background(), solver.Query{Assume: []logic.Term{store.Not(claim)}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Status)
	}
	// Output:
	// unsat
	// sat
}
