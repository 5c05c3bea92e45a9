package notebook

import (
	"regexp"
	"strings"

	"go.starlark.net/syntax"

	"assay/workbench/session"
)

// statements returns those that the cell runs. It returns false for a magic, and for a fault that running the cell will report.
func (c *Cell) statements() ([]syntax.Stmt, bool) {
	if c.Type != Code || c.Skipped() {
		return nil, true
	}
	code := string(c.Source)
	if strings.HasPrefix(strings.TrimSpace(code), "%%time") {
		code = strings.Replace(code, "%%time", "", 1)
	}
	tree, err := session.Parse(code)
	if err != nil {
		return nil, false
	}
	return tree.Stmts, true
}

// uses says what cells do with one variable.
type uses struct {
	name       string
	bound      bool // outside any function
	read       bool
	readAtOnce bool // outside any function
}

func usesOf(name string, cells []*Cell) uses {
	found := uses{name: name}
	mention := regexp.MustCompile(`(^|[^\pL\d_])` + name + `($|[^\pL\d_])`)
	for _, cell := range cells {
		statements, parsed := cell.statements()
		found.read = found.read || !parsed && mention.MatchString(string(cell.Source))
		for _, statement := range statements {
			found.walk(statement, true)
		}
	}
	return found
}

func (u *uses) walk(root syntax.Node, atOnce bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Ident:
			if node.Name == u.name {
				u.read, u.readAtOnce = true, u.readAtOnce || atOnce
			}
		case *syntax.DefStmt, *syntax.LambdaExpr:
			if atOnce {
				u.walk(node, false)
				return false
			}
		case *syntax.DotExpr:
			u.walk(node.X, atOnce)
			return false
		case *syntax.BinaryExpr:
			if node.Op == syntax.EQ { // a keyword argument
				u.walk(node.Y, atOnce)
				return false
			}
		case *syntax.ForStmt:
			u.bound = u.bound || atOnce && binds(node.Vars, u.name)
		case *syntax.AssignStmt:
			if node.Op == syntax.EQ && binds(node.LHS, u.name) {
				u.bound = u.bound || atOnce
				u.walk(node.RHS, atOnce)
				return false
			}
		}
		return true
	})
}

func binds(target syntax.Expr, name string) (found bool) {
	syntax.Walk(target, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Ident:
			found = found || node.Name == name
		case *syntax.IndexExpr, *syntax.DotExpr:
			return false
		}
		return true
	})
	return found
}
