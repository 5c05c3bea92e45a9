package guard

import (
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"assay/workbench/builtins"
	"assay/workbench/cell"
)

// rewriteVerdict is needed because a result never equals a string, so that `r != "refuted"` would pass whatever the
// verdict. Starlark has no way to overload that comparison, so what is compared with a verdict's word is checked first.
func rewriteVerdict(node *syntax.BinaryExpr) {
	if !slices.Contains([]syntax.Token{syntax.EQL, syntax.NEQ, syntax.IN, syntax.NOT_IN}, node.Op) {
		return
	}
	if namesVerdict(node.Y) {
		route(verdictName, &node.X, node.OpPos)
	} else if namesVerdict(node.X) {
		route(verdictName, &node.Y, node.OpPos)
	}
}

// namesVerdict recognizes a verdict or status, alone or in a list or tuple.
func namesVerdict(expression syntax.Expr) bool {
	switch expression := expression.(type) {
	case *syntax.Literal:
		word, _ := expression.Value.(string)
		return slices.Contains(builtins.VerdictWords(), word)
	case *syntax.ParenExpr:
		return namesVerdict(expression.X)
	case *syntax.ListExpr:
		return slices.ContainsFunc(expression.List, namesVerdict)
	case *syntax.TupleExpr:
		return slices.ContainsFunc(expression.List, namesVerdict)
	}
	return false
}

// refuseResults also looks among the elements of a list, for `"refuted" not in results`.
func refuseResults(value starlark.Value) (starlark.Value, error) {
	switch value.(type) {
	case *starlark.List, starlark.Tuple:
		for element := range starlark.Elements(value.(starlark.Iterable)) {
			if err := refuseResult(element); err != nil {
				return nil, err
			}
		}
	}
	return value, refuseResult(value)
}

func refuseResult(value starlark.Value) error {
	object, isObject := value.(cell.Object)
	if !isObject {
		return nil
	}
	if _, isResult := object.Outcome(); !isResult {
		return nil
	}
	attribute := "verdict"
	if !slices.Contains(object.AttrNames(), attribute) {
		attribute = "status"
	}
	return fmt.Errorf("a result never equals a string; compare its .%s, or use expect", attribute)
}

// verdictParts are the attributes of a result that tell its verdict without the word for it.
var verdictParts = []string{"summary", "failed"}

// A watched stands for a result of which one of the verdictParts is about to be taken.
type watched struct {
	cell.Object
	guard *Guard
}

func (g *Guard) watched(value starlark.Value) (starlark.Value, error) {
	if object, ok := value.(cell.Object); ok && g.OnPart != nil {
		if _, isResult := object.Outcome(); isResult {
			return watched{object, g}, nil
		}
	}
	return value, nil
}

func (w watched) Attr(name string) (starlark.Value, error) {
	part, err := w.Object.Attr(name)
	if err == nil {
		w.guard.OnPart(part)
	}
	return part, err
}
