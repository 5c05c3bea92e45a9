package session

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"go.starlark.net/starlark"

	"assay/workbench/builtins"
	"assay/workbench/cell"
	"assay/workbench/session/guard"
)

// folderName is the global that holds the folder in which relative paths start, where that is not the working folder.
const folderName = "$folder"

// StartChecks makes all later cells checks of the earlier ones, as in grading.
//
// A check sees the notebook's variables, but each built-in name has its built-in value, and a relative
// path starts in folder. The notebook's own functions still see the notebook's names and folder.
func (s *Session) StartChecks(folder, notebookFolder string) {
	s.checking = true
	s.globals = maps.Clone(s.globals)
	maps.Copy(s.globals, s.builtins)
	maps.Copy(s.globals, s.checkHelpers())
	s.globals[globalsName] = liveGlobals{globals: s.globals}
	s.globals[folderName] = starlark.String(folder)
	s.globals["notebook_folder"] = starlark.String(notebookFolder)
}

// An effect takes the place of None where that is no missing answer: expect, print or a check's own function returned it.
type effect struct{ guard.Hidden }

func (effect) String() string { return "None" }

// checkHelpers returns the functions that judgeEveryExpression calls.
func (s *Session) checkHelpers() starlark.StringDict {
	helpers := starlark.StringDict{}
	define := func(name string, run func(arguments starlark.Tuple) (starlark.Value, error)) {
		helpers[name] = starlark.NewBuiltin(name,
			func(_ *starlark.Thread, _ *starlark.Builtin, arguments starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
				return run(arguments)
			})
	}
	define(answerName, func(arguments starlark.Tuple) (starlark.Value, error) {
		return starlark.None, s.judge(arguments[0])
	})
	define(unusedName, func(arguments starlark.Tuple) (starlark.Value, error) {
		return starlark.None, s.judgeParts(arguments[0], isFailure)
	})
	define(effectName, func(arguments starlark.Tuple) (starlark.Value, error) {
		if arguments[0] == starlark.None && (len(arguments) == 1 || belongsToChecks(arguments[1])) {
			return effect{}, nil
		}
		return arguments[0], nil
	})
	return helpers
}

func belongsToChecks(callee starlark.Value) bool {
	function, ok := callee.(*starlark.Function)
	return ok && function.Module().Predeclared().Has(folderName)
}

// judge fails a check on a value that is false, or that has a failure or None among its parts.
func (s *Session) judge(value starlark.Value) error {
	if !s.checking {
		return nil
	}
	if !value.Truth() {
		return errCheck(value)
	}
	return s.judgeParts(value, func(part starlark.Value) bool { return part == starlark.None || isFailure(part) })
}

// judgeParts looks at a value and at all that its containers hold.
func (s *Session) judgeParts(value starlark.Value, fails func(starlark.Value) bool) error {
	for part := range partsOf(value, false, s.guard.Poll) {
		if fails(part) {
			return errCheck(part)
		}
	}
	return nil
}

func errCheck(value starlark.Value) error {
	return fmt.Errorf("the check gives %s (if that is the right answer, use expect)", cell.Brief(value))
}

// isFailure recognizes False, NaN, a result that does not hold, and the verdict or status of one.
func isFailure(value starlark.Value) bool {
	switch value := value.(type) {
	case starlark.String:
		holds := slices.Contains([]starlark.String{"proved", "bounded", "sat", "reproducible"}, value)
		return !holds && slices.Contains(builtins.VerdictWords(), string(value))
	case starlark.Float:
		return math.IsNaN(float64(value))
	case cell.Object:
		outcome, isResult := value.Outcome()
		return isResult && !outcome.Holds
	}
	return value == starlark.False
}

// callerFolder returns the value of $folder for the innermost Starlark function on the stack, or nil.
func callerFolder(thread *starlark.Thread) starlark.Value {
	for depth := range thread.CallStackDepth() {
		if function, ok := thread.DebugFrame(depth).Callable().(*starlark.Function); ok {
			return function.Module().Predeclared()[folderName]
		}
	}
	return nil
}

// resolve implements cell.Host.Resolve.
func (e *execution) resolve(path string) string {
	if folder, ok := callerFolder(e.thread).(starlark.String); ok && !filepath.IsAbs(path) {
		return filepath.Join(string(folder), path)
	}
	return path
}
