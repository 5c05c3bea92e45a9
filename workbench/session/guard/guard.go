// Package guard keeps Starlark's own operations within the limits of a cell.
//
// The interpreter looks for an interrupt only between instructions, and Go cannot recover from an allocation that the
// system refuses or from a stack that overflows. Yet one instruction can compare, hash, print or build a value of any
// size. So [Rewrite] sends the operands of such instructions through helpers, and [Guard.Install] replaces the
// functions that do the same. Each helper either refuses work that is too large before it starts, or returns a
// stand-in that does the work in steps, between which it looks for an interrupt:
//
//	a == b, a < b, sorted, min, max     compare.go, functions.go
//	a in b, list.index, list.remove     compare.go, methods.go
//	keys of dicts and sets; %, format   size.go
//	+, *, join, replace, split, extend  arithmetic.go, methods.go
//	list, set, zip and their like       iterate.go, functions.go
//
// The same helpers keep two comparisons from passing by mistake: that of NaN, and that of a result with a word.
package guard

import (
	"context"
	"errors"
	"maps"
	"sync"

	"go.starlark.net/starlark"
)

// maxDepth is how deeply a value may be nested for comparing, hashing and formatting, which all recurse.
const maxDepth = 1000

// A Guard serves one session, which runs one cell at a time.
type Guard struct {
	// OnPart, if set, is told of each summary and each count of failures that a cell takes from a result.
	OnPart func(value starlark.Value)

	maxBytes float64 // of one string or list
	ctx      context.Context
	thread   *starlark.Thread
}

// raiseCompareLimit is needed because, at Starlark's own limit of 10, `key in d` is false for any deeper key.
var raiseCompareLimit = sync.OnceFunc(func() { starlark.CompareLimit = 2 * maxDepth })

// New returns a guard for a session that may use so many bytes in all.
func New(memory int64) *Guard {
	raiseCompareLimit()
	return &Guard{maxBytes: float64(memory / 8)}
}

// Begin tells the guard of the cell that is about to run.
func (g *Guard) Begin(ctx context.Context, thread *starlark.Thread) { g.ctx, g.thread = ctx, thread }

// Poll ends the cell if it was interrupted, or ran out of time or memory.
func (g *Guard) Poll() {
	if err := g.ctx.Err(); err != nil {
		g.abort(err)
	}
}

// abort is for places such as iterators that cannot return an error. It panics with one, which the session recovers.
func (g *Guard) abort(err error) {
	panic(&starlark.EvalError{Msg: err.Error(), CallStack: g.thread.CallStack()})
}

// Install adds the helpers that rewritten code needs to predeclared, and replaces the functions there that need guarding.
func (g *Guard) Install(predeclared starlark.StringDict) {
	for name, apply := range map[string]func(starlark.Value) (starlark.Value, error){
		addendName:   g.addend,
		factorName:   g.factor,
		insertedName: g.inserted,
		receiverName: g.receiver,
		spreadName:   g.spread,
		loopName:     loop,
		keyName:      g.key,
		equatedName:  g.equated,
		orderedName:  g.ordered,
		greaterName:  g.greater,
		numberName:   refuseNaN,
		partName:     g.watched,
		searchedName: g.searched,
		verdictName:  refuseResults,
	} {
		predeclared[installedPrefix+name] = &helper{apply: apply}
	}
	maps.Copy(predeclared, g.functions())
}

// A helper maps helper[x] to a value. That costs far less to evaluate than a call.
type helper struct {
	Hidden
	apply func(starlark.Value) (starlark.Value, error)
}

func (h *helper) Get(value starlark.Value) (starlark.Value, bool, error) {
	value, err := h.apply(value)
	return value, true, err
}

// Hidden is the part of starlark.Value that a value which cells never see has no use for.
type Hidden struct{}

func (Hidden) String() string        { return "<hidden>" }
func (Hidden) Type() string          { return "hidden" }
func (Hidden) Freeze()               {}
func (Hidden) Truth() starlark.Bool  { return true }
func (Hidden) Hash() (uint32, error) { return 0, errors.New("unhashable") }
