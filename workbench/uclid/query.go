package uclid

import (
	"context"
	"errors"
	"io"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/logic"
	"assay/engines/solver/eager"
	"assay/engines/solver/smtlib"
	"assay/workbench/cell"
)

func pathParameter() cell.Parameter {
	return cell.Parameter{Name: "path", Default: "None", Doc: "the file to write; None returns the text"}
}

func export(call *cell.Call, write func(io.Writer) error) (starlark.Value, error) {
	var text strings.Builder
	if err := write(&text); err != nil {
		return nil, err
	}
	return call.TextOrFile("path", text.String())
}

// queryMethods are those of anything that asks whether some formulas can hold
// together. For a check or a claim of validity, they can exactly if it fails.
func queryMethods[T any](query func(T) (*logic.Store, []logic.Term)) []cell.Method[T] {
	with := func(run func(*cell.Call, *logic.Store, []logic.Term) (starlark.Value, error)) func(T, *cell.Call) (starlark.Value, error) {
		return func(value T, call *cell.Call) (starlark.Value, error) {
			store, formulas := query(value)
			if formulas == nil {
				return nil, errors.New("there is no query, since time or memory ran out before it was built")
			}
			return run(call, store, formulas)
		}
	}
	limit := cell.FailingTimeout()
	return []cell.Method[T]{{
		Name: "explain", Summary: "Reduces the query to SAT stage by stage, as UCLID does, and shows each stage.",
		Parameters: []cell.Parameter{limit}, Returns: "an explanation",
		Run: with(func(call *cell.Call, store *logic.Store, formulas []logic.Term) (starlark.Value, error) {
			result, err := explain(call.Context, store, formulas)
			return wrapped(explanationClass(), result, err)
		}),
	}, {
		Name: "smt2", Summary: "Exports the query as an SMT-LIB script. A counterexample is a model of it.", Parameters: []cell.Parameter{pathParameter()},
		Run: with(func(call *cell.Call, store *logic.Store, formulas []logic.Term) (starlark.Value, error) {
			return export(call, func(w io.Writer) error { return smtlib.Export(w, store, formulas...) })
		}),
	}, {
		Name: "dimacs", Summary: "Exports the query as DIMACS clauses, if it is in the embedded solver's logic.", Parameters: []cell.Parameter{pathParameter(), limit},
		Run: with(func(call *cell.Call, store *logic.Store, formulas []logic.Term) (starlark.Value, error) {
			return export(call, func(w io.Writer) error { return inTime(eager.ExportDIMACS(call.Context, w, store, formulas...)) })
		}),
	}}
}

// inTime words a missed deadline, for work that has no verdict to give instead.
func inTime(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the time limit was reached")
	}
	return err
}
