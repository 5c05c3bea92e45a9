package session

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"assay/workbench/builtins"
)

// Go cannot recover from an allocation that the system refuses, and the memory
// guard cannot stop a single operation. So the operations that can build something
// huge at one stroke (+, *, %, join, replace, format) are routed through a check of its size.
const (
	addendName   = "$addend"
	factorName   = "$factor"
	insertedName = "$inserted"
	receiverName = "$receiver"
	loopName     = "$loop"
	// maxNesting bounds the recursion of the compiler, which a long chain like 1+1+… drives.
	maxNesting = 10000
)

func guardSizes(tree *syntax.File) (err error) {
	var enclosing []syntax.Node
	syntax.Walk(tree, func(node syntax.Node) bool {
		if node == nil { // all children of the innermost node are done
			last := len(enclosing) - 1
			guardNode(enclosing[last])
			enclosing = enclosing[:last]
			return true
		}
		if len(enclosing) >= maxNesting {
			err = fmt.Errorf("an expression chains more than %d operations; use a list and a loop", maxNesting)
			return false
		}
		enclosing = append(enclosing, node)
		return true
	})
	return err
}

func guardNode(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.BinaryExpr:
		node.Y = guardOperand(node.Op, node.Y, node.OpPos)
		guardVerdict(node)
	case *syntax.AssignStmt:
		node.RHS = guardOperand(node.Op, node.RHS, node.OpPos)
	case *syntax.DotExpr:
		if node.Name.Name == "join" || node.Name.Name == "replace" || node.Name.Name == "format" {
			node.X = subscript(receiverName, node.X, node.Dot)
		}
	case *syntax.ForStmt:
		node.X = subscript(loopName, node.X, node.For)
	case *syntax.Comprehension:
		// Only a filtered comprehension can go through a long range and stay small.
		if _, filtered := node.Clauses[len(node.Clauses)-1].(*syntax.IfClause); filtered {
			for _, clause := range node.Clauses {
				if loop, ok := clause.(*syntax.ForClause); ok {
					loop.X = subscript(loopName, loop.X, loop.For)
				}
			}
		}
	}
}

func guardOperand(operator syntax.Token, operand syntax.Expr, position syntax.Position) syntax.Expr {
	_, literal := operand.(*syntax.Literal)
	switch {
	case operator == syntax.STAR || operator == syntax.STAR_EQ:
		return subscript(factorName, operand, position)
	case !literal && (operator == syntax.PLUS || operator == syntax.PLUS_EQ):
		return subscript(addendName, operand, position)
	case !literal && (operator == syntax.PERCENT || operator == syntax.PERCENT_EQ):
		return subscript(insertedName, operand, position)
	}
	return operand
}

// A filter is a helper that maps helper[x] to a value.
type filter struct {
	hidden
	apply func(starlark.Value) (starlark.Value, error)
}

func (f *filter) Get(value starlark.Value) (starlark.Value, bool, error) {
	value, err := f.apply(value)
	return value, true, err
}

// A sizeLimit is the most bytes that one string or list may take.
type sizeLimit float64

func sizeGuards(memory int64) starlark.StringDict {
	limit := sizeLimit(memory / 8)
	return starlark.StringDict{
		addendName: &filter{apply: func(value starlark.Value) (starlark.Value, error) {
			return value, limit.check(bytesOf(value))
		}},
		factorName: &filter{apply: func(value starlark.Value) (starlark.Value, error) {
			if _, harmless := value.(starlark.Float); harmless {
				return value, nil
			}
			return factor{value: value, limit: limit}, nil
		}},
		insertedName: &filter{apply: func(value starlark.Value) (starlark.Value, error) {
			if values, several := value.(starlark.Tuple); several {
				return value, builtins.CheckText(values...)
			}
			return value, builtins.CheckText(value)
		}},
		receiverName: &filter{apply: func(value starlark.Value) (starlark.Value, error) {
			if text, ok := value.(starlark.String); ok {
				return receiver{text, limit}, nil
			}
			return value, nil
		}},
		comparedName: &filter{apply: refuseResults},
		loopName: &filter{apply: func(value starlark.Value) (starlark.Value, error) {
			return builtins.Loopable(value), nil
		}},
	}
}

func (limit sizeLimit) check(bytes float64) error {
	if bytes > float64(limit) {
		return fmt.Errorf("the result would take %.4g MiB or more; the limit for one value is %.4g MiB, an eighth of ASSAY_MEMORY", bytes/(1<<20), limit/(1<<20))
	}
	return nil
}

func bytesOf(value starlark.Value) float64 {
	switch value.(type) {
	case starlark.String, starlark.Bytes:
		return float64(starlark.Len(value))
	case *starlark.List, starlark.Tuple:
		return 16 * float64(starlark.Len(value))
	}
	return 0
}

// A factor is the right operand of *. Starlark asks it to do the multiplication.
type factor struct {
	hidden
	value starlark.Value
	limit sizeLimit
}

func (f factor) Binary(operator syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	leftCount, leftIsInt := left.(starlark.Int)
	rightCount, rightIsInt := f.value.(starlark.Int)
	var err error
	switch {
	case leftIsInt && rightIsInt:
		err = builtins.CheckProduct(leftCount, rightCount)
	case leftIsInt:
		err = f.limit.check(float64(leftCount.Float()) * bytesOf(f.value))
	case rightIsInt:
		err = f.limit.check(float64(rightCount.Float()) * bytesOf(left))
	}
	if err != nil {
		return nil, err
	}
	return starlark.Binary(operator, left, f.value)
}

// A receiver is a string whose join, replace or format is about to be called.
type receiver struct {
	starlark.Value
	limit sizeLimit
}

func (r receiver) AttrNames() []string { return nil }

func (r receiver) Attr(name string) (starlark.Value, error) {
	text := r.Value.(starlark.String)
	method, err := text.Attr(name)
	return starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		var bytes float64
		if name == "format" {
			if err := builtins.CheckText(slices.Concat(positional, slices.Concat(named...))...); err != nil {
				return nil, err
			}
		} else if len(positional) == 1 {
			if parts, ok := positional[0].(starlark.Iterable); ok {
				for part := range starlark.Elements(parts) {
					bytes += bytesOf(text) + bytesOf(part)
				}
			}
		} else if len(positional) > 1 {
			old, _ := starlark.AsString(positional[0])
			bytes = float64(strings.Count(string(text), old)) * bytesOf(positional[1])
		}
		if err := r.limit.check(bytes); err != nil {
			return nil, err
		}
		return method.(starlark.Callable).CallInternal(thread, positional, named)
	}), err
}
