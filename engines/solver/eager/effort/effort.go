// Package effort stops the stages of the embedded solver when they are
// interrupted, grow too large or meet something outside their logic. The
// stages recurse, so they stop by a panic that Run turns into an error.
package effort

import (
	"context"
	"errors"
	"fmt"
)

// maxDepth keeps recursion well inside Go's limit on stacks.
const maxDepth = 200_000

// ErrTooLarge says that a formula needs more steps or depth than allowed.
var ErrTooLarge = errors.New("the formula is too large for the embedded solver")

// ErrSteps says that the steps given by Meter.Allow ran out.
var ErrSteps = errors.New("the embedded solver used up its steps")

// An OutsideError names something that the embedded solver does not decide.
type OutsideError struct {
	What       string
	Arithmetic bool // it is an operator on integers
}

func (e *OutsideError) Error() string { return e.What + " is outside the embedded solver's logic" }

type stop struct{ err error }

// Outside stops the stages with an *OutsideError.
func Outside(format string, arguments ...any) {
	panic(stop{&OutsideError{What: fmt.Sprintf(format, arguments...)}})
}

// OutsideArithmetic is Outside for an operator on integers.
func OutsideArithmetic(term string) {
	panic(stop{&OutsideError{"the integer arithmetic in " + term, true}})
}

// A Meter counts steps, each of which may keep a small, fixed amount of memory.
// Counts do not depend on time, so neither does running out.
type Meter struct {
	ended        func() error
	steps, limit int64
	allowed      int64
	depth        int
}

// Run calls work, allowing the meter to count up to limit over its life. After
// an error, whatever work was changing is unusable.
func (m *Meter) Run(ctx context.Context, limit int64, work func()) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			stopped, ours := failure.(stop)
			if !ours {
				panic(failure)
			}
			err = stopped.err
		}
	}()
	m.ended, m.limit, m.allowed, m.depth = ctx.Err, limit, limit, 0
	work()
	return nil
}

// Step counts one step.
func (m *Meter) Step() {
	if m.steps++; m.steps > m.limit {
		panic(stop{ErrTooLarge})
	}
	if m.steps > m.allowed {
		panic(stop{ErrSteps})
	}
	if m.steps%1024 == 0 {
		if err := m.ended(); err != nil {
			panic(stop{err})
		}
	}
}

// Allow limits this Run to so many more steps. Zero leaves the limit as it is.
func (m *Meter) Allow(steps int64) {
	if steps > 0 {
		m.allowed = min(m.allowed, m.steps+steps)
	}
}

// Enter counts a step that recurses, until Leave.
func (m *Meter) Enter() {
	if m.depth++; m.depth > maxDepth {
		panic(stop{ErrTooLarge})
	}
	m.Step()
}

// Leave ends the latest Enter.
func (m *Meter) Leave() { m.depth-- }
