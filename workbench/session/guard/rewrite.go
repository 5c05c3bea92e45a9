package guard

import (
	"fmt"
	"slices"

	"go.starlark.net/syntax"
)

// The names of the helpers. Names that start with $ cannot be typed, so cells cannot disturb them.
const (
	addendName   = "$addend"
	factorName   = "$factor"
	insertedName = "$inserted"
	receiverName = "$receiver"
	spreadName   = "$spread"
	loopName     = "$loop"
	keyName      = "$key"
	equatedName  = "$equated"
	orderedName  = "$ordered"
	greaterName  = "$greater"
	numberName   = "$number"
	searchedName = "$searched"
	verdictName  = "$verdict"
	partName     = "$part"

	installedPrefix = "$" // before the name under which a helper is predeclared
)

var helperNames = []string{
	addendName, factorName, insertedName, receiverName, spreadName, loopName, keyName,
	equatedName, orderedName, greaterName, numberName, searchedName, verdictName, partName,
}

// maxNesting bounds the recursion of the compiler, which a long chain like 1+1+… drives.
const maxNesting = 10000

// CheckNesting refuses a tree that is too deep for whatever recurses over it.
func CheckNesting(tree *syntax.File) (err error) {
	depth := 0
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch {
		case node == nil: // all children of the innermost node are done
			depth--
		case depth < maxNesting:
			depth++
		default:
			err = fmt.Errorf("an expression chains more than %d operations; use a list and a loop", maxNesting)
			return false
		}
		return true
	})
	return err
}

// Rewrite sends the operands of risky operations through the helpers. The statements that it returns must run first.
// They copy the helpers into the program's own globals, which are found by index where a predeclared name needs a hash.
func Rewrite(tree *syntax.File) (prelude []syntax.Stmt) {
	var enclosing []syntax.Node
	syntax.Walk(tree, func(node syntax.Node) bool {
		if node != nil {
			enclosing = append(enclosing, node)
			return true
		}
		last := len(enclosing) - 1 // whose children are all done
		rewriteNode(enclosing[last])
		enclosing = enclosing[:last]
		return true
	})
	path := tree.Path // a pointer into the tree would keep all of it for as long as a function of the cell lives
	nowhere := syntax.MakePosition(&path, 0, 0)
	for _, name := range helperNames {
		own, installed := &syntax.Ident{NamePos: nowhere, Name: name}, &syntax.Ident{NamePos: nowhere, Name: installedPrefix + name}
		prelude = append(prelude, &syntax.AssignStmt{OpPos: nowhere, Op: syntax.EQ, LHS: own, RHS: installed})
	}
	return prelude
}

func rewriteNode(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.BinaryExpr:
		rewriteVerdict(node)
		rewriteComparison(node)
		rewriteRightOperand(node.Op, &node.Y, node.OpPos)
	case *syntax.AssignStmt:
		rewriteRightOperand(node.Op, &node.RHS, node.OpPos)
	case *syntax.IndexExpr:
		routeVariable(keyName, &node.Y, node.Lbrack)
	case *syntax.DictEntry:
		routeVariable(keyName, &node.Key, node.Colon)
	case *syntax.DotExpr:
		if slices.Contains(guardedMethods, node.Name.Name) {
			route(receiverName, &node.X, node.Dot)
		} else if slices.Contains(verdictParts, node.Name.Name) {
			route(partName, &node.X, node.Dot)
		}
	case *syntax.CallExpr:
		for _, argument := range node.Args {
			if starred, ok := argument.(*syntax.UnaryExpr); ok && starred.Op == syntax.STAR {
				route(spreadName, &starred.X, starred.OpPos)
			}
		}
	case *syntax.ForStmt:
		route(loopName, &node.X, node.For)
	case *syntax.Comprehension:
		// Only a filtered comprehension can go through a long range and stay small.
		if _, filtered := node.Clauses[len(node.Clauses)-1].(*syntax.IfClause); filtered {
			for _, clause := range node.Clauses {
				if loop, ok := clause.(*syntax.ForClause); ok {
					route(loopName, &loop.X, loop.For)
				}
			}
		}
	}
}

// rewriteComparison relies on Starlark's asking the left operand to compare itself with the right one.
func rewriteComparison(node *syntax.BinaryExpr) {
	mayBeContainers := !isConstant(node.X) && !isConstant(node.Y)
	switch node.Op {
	case syntax.EQL, syntax.NEQ:
		if mayBeContainers {
			route(equatedName, &node.X, node.OpPos)
		}
	case syntax.GT, syntax.GE:
		routeVariable(greaterName, &node.X, node.OpPos)
	case syntax.LT, syntax.LE:
		routeVariable(numberName, &node.Y, node.OpPos)
		if mayBeContainers {
			route(orderedName, &node.X, node.OpPos)
		}
	}
}

func rewriteRightOperand(operator syntax.Token, operand *syntax.Expr, position syntax.Position) {
	switch operator {
	case syntax.STAR, syntax.STAR_EQ:
		route(factorName, operand, position)
	case syntax.PLUS, syntax.PLUS_EQ:
		routeVariable(addendName, operand, position)
	case syntax.PERCENT, syntax.PERCENT_EQ:
		routeVariable(insertedName, operand, position)
	case syntax.IN, syntax.NOT_IN:
		routeVariable(searchedName, operand, position)
	}
}

// isConstant recognises a number or string that is written out, and True, False and None.
func isConstant(expression syntax.Expr) bool {
	switch expression := expression.(type) {
	case *syntax.Literal:
		return true
	case *syntax.UnaryExpr:
		return isConstant(expression.X)
	case *syntax.Ident:
		return expression.Name == "True" || expression.Name == "False" || expression.Name == "None"
	}
	return false
}

// route replaces an operand by helper[operand].
func route(helper string, operand *syntax.Expr, position syntax.Position) {
	name := &syntax.Ident{NamePos: position, Name: helper}
	*operand = &syntax.IndexExpr{X: name, Lbrack: position, Y: *operand, Rbrack: position}
}

// routeVariable is route for an operand that is harmless if it is a constant.
func routeVariable(helper string, operand *syntax.Expr, position syntax.Position) {
	if !isConstant(*operand) {
		route(helper, operand, position)
	}
}
