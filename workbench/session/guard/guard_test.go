package guard_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
	"pgregory.net/rapid"

	"assay/workbench/session/guard"
)

// value generates the text of a small value. Few different leaves make equal values common.
func value(t *rapid.T, depth int) string {
	brackets := rapid.SampledFrom([]string{"", "", "[%s]", "[%s]", "tuple([%s])", "set([%s])", "dict(enumerate([%s]))"}).Draw(t, "kind")
	if depth == 0 || brackets == "" {
		return rapid.SampledFrom([]string{"0", "1", "1.0", "-2", `"a"`, `"%s a,b {}"`, "None"}).Draw(t, "leaf")
	}
	parts := make([]string, rapid.IntRange(0, 3).Draw(t, "length"))
	for index := range parts {
		parts[index] = value(t, depth-1)
	}
	return fmt.Sprintf(brackets, strings.Join(parts, ", "))
}

// outcome runs code that sets a, b and result, and returns them as text, or "error".
func outcome(t *rapid.T, code string, guarded bool) (text string) {
	options := &syntax.FileOptions{Set: true, GlobalReassign: true}
	tree, err := options.Parse("", code, 0)
	if err != nil {
		t.Fatal(err)
	}
	thread, predeclared := &starlark.Thread{}, maps.Clone(starlark.Universe)
	if guarded {
		g := guard.New(1 << 30)
		g.Install(predeclared)
		g.Begin(t.Context(), thread)
		tree.Stmts = append(guard.Rewrite(tree), tree.Stmts...)
	}
	program, err := starlark.FileProgram(tree, predeclared.Has)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if cause := recover(); cause != nil {
			_ = cause.(*starlark.EvalError)
			text = "error"
		}
	}()
	globals, err := program.Init(thread, predeclared)
	if err != nil {
		return "error"
	}
	return fmt.Sprint(globals["a"], globals["b"], globals["result"])
}

func TestGuardedOperationsAgreeWithStarlarksOwn(t *testing.T) {
	operations := strings.Split(`a == b; a != b; a < b; a <= b; a > b; a >= b; a in b; a not in b; a + b; a * b; a % b; a[b]; {a: b}; `+
		`sorted(a); sorted(a, reverse=True); sorted(a, key=str); min(a); max(a); max(a, b); min(a, key=type); max(*a); `+
		`a.index(b); a.index(b, 1); a.index(b, -2, -1); a.remove(b); a.extend(b); a.get(b); a.pop(b); a.update(b); a.union(b); `+
		`a.issubset(b); a.join(b); a.format(b); a.split(b); getattr(a, "index")(b); dict(a); set(a); zip(a, b); reversed(a)`, "; ")
	for _, operation := range operations {
		rapid.Check(t, func(t *rapid.T) {
			code := fmt.Sprintf("a = %s\nb = %s\nresult = %s", value(t, 2), value(t, 2), operation)
			if got, want := outcome(t, code, true), outcome(t, code, false); got != want {
				t.Fatalf("%s\ngives %s, want %s", code, got, want)
			}
		})
	}
}
