package session

import (
	"slices"

	"go.starlark.net/syntax"
)

// The helpers that the checks of a class call; see checks.go.
const (
	answerName = "$answer" // judges an expression that is not a check's last line
	unusedName = "$unused" // judges what a call returns that is not one of its last steps
	effectName = "$effect" // tells a call that is made for its effect from one that failed to answer
)

// lookUps return None for a missing answer.
var lookUps = []string{"get", "getattr", "pop", "setdefault"}

// judgeEveryExpression makes each expression statement one that can fail the check, since its value would be lost.
// The last line is left for the cell to show and judge.
func (s *Session) judgeEveryExpression(tree *syntax.File) {
	final, last := finalExpression(tree), lastSteps(tree.Stmts)
	syntax.Walk(tree, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.ExprStmt)
		if !ok {
			return true
		}
		if _, isLiteral := statement.X.(*syntax.Literal); isLiteral { // such as a function's documentation
			return false
		}
		_, isCall := statement.X.(*syntax.CallExpr)
		switch {
		case statement == final:
			s.markEffects(&statement.X)
		case isCall && !slices.Contains(last, syntax.Stmt(statement)):
			statement.X = callHelper(unusedName, statement.X)
		default:
			s.markEffects(&statement.X)
			statement.X = callHelper(answerName, statement.X)
		}
		return false
	})
}

// lastSteps returns the last statement or, if that is a loop or a branch, the last ones within it.
func lastSteps(statements []syntax.Stmt) []syntax.Stmt {
	if len(statements) == 0 {
		return nil
	}
	switch last := statements[len(statements)-1].(type) {
	case *syntax.ForStmt:
		return lastSteps(last.Body)
	case *syntax.WhileStmt:
		return lastSteps(last.Body)
	case *syntax.IfStmt:
		return slices.Concat(lastSteps(last.True), lastSteps(last.False))
	}
	return statements[len(statements)-1:]
}

// markEffects sends through $effect each call that may be made for its effect, and whose value is the expression's or a part of it.
func (s *Session) markEffects(expression *syntax.Expr) {
	var parts []syntax.Expr
	switch node := (*expression).(type) {
	case *syntax.CallExpr:
		*expression = s.asEffect(node)
	case *syntax.ParenExpr:
		s.markEffects(&node.X)
	case *syntax.Comprehension:
		s.markEffects(&node.Body)
	case *syntax.DictEntry:
		s.markEffects(&node.Value)
	case *syntax.CondExpr:
		s.markEffects(&node.True)
		s.markEffects(&node.False)
	case *syntax.ListExpr:
		parts = node.List
	case *syntax.TupleExpr:
		parts = node.List
	case *syntax.DictExpr:
		parts = node.List
	}
	for index := range parts {
		s.markEffects(&parts[index])
	}
}

// asEffect knows built-in functions by their names, since a notebook can bind its answer to print.
func (s *Session) asEffect(call *syntax.CallExpr) syntax.Expr {
	switch callee := call.Fn.(type) {
	case *syntax.DotExpr:
		if !slices.Contains(lookUps, callee.Name.Name) {
			return callHelper(effectName, call)
		}
	case *syntax.Ident:
		if !s.builtins.Has(callee.Name) {
			return callHelper(effectName, call, identifier(callee.Name, callee.NamePos))
		}
		if !slices.Contains(lookUps, callee.Name) {
			return callHelper(effectName, call)
		}
	}
	return call
}

func callHelper(name string, arguments ...syntax.Expr) syntax.Expr {
	start, end := arguments[0].Span()
	return &syntax.CallExpr{Fn: identifier(name, start), Lparen: start, Args: arguments, Rparen: end}
}
