package session

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"assay/engines/base/source"
	"assay/workbench/farm/inputs"
	"assay/workbench/session/guard"
)

// maxCode is the most Starlark text that a cell or a loaded file may hold, in bytes.
const maxCode = 16 << 20

// Dialect returns the Starlark options that cells are written in.
func Dialect() *syntax.FileOptions {
	return &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
}

// loadStandIn takes the place of the keyword in an attribute such as uclid.load
// while the text is parsed. It is as wide, so that columns hold.
const loadStandIn = "ʟoad"

// parse also takes the line magics, and load as an attribute. Text counts as
// either only if the parser stops there: it might be inside a string or brackets.
func parse(file source.File) (tree *syntax.File, timedLines map[int32]bool, err error) {
	if len(file.Text) > maxCode {
		return nil, nil, fmt.Errorf("the code is longer than the limit of %d MiB; read data from a file", maxCode>>20)
	}
	timedLines = map[int32]bool{}
	for {
		tree, err = Dialect().Parse(file.Name, file.Text, 0)
		fault, ok := errors.AsType[syntax.Error](err)
		if !ok {
			if err == nil && strings.Contains(file.Text, loadStandIn) {
				restoreLoads(tree)
			}
			return tree, timedLines, err
		}
		lines := strings.Split(file.Text, "\n")
		if fault.Pos.Line < 1 || int(fault.Pos.Line) > len(lines) {
			return nil, nil, err
		}
		line := &lines[fault.Pos.Line-1]
		runes := []rune(*line)
		column := min(max(int(fault.Pos.Col)-1, 0), len(runes))
		if before, found := strings.CutSuffix(string(runes[:column]), ".load"); found {
			*line = before + "." + loadStandIn + string(runes[column:])
		} else if rest, found := strings.CutPrefix(*line, "%time "); found {
			*line, timedLines[fault.Pos.Line] = "pass; "+rest, true // of the same width, so that columns hold
		} else if strings.TrimRight(*line, " \r") == "%version" {
			*line = "builtins.display(builtins.version())"
		} else {
			return nil, nil, err
		}
		file.Text = strings.Join(lines, "\n")
	}
}

func restoreLoads(tree *syntax.File) {
	syntax.Walk(tree, func(node syntax.Node) bool {
		if dot, ok := node.(*syntax.DotExpr); ok && dot.Name.Name == loadStandIn {
			dot.Name.Name = "load"
		}
		return true
	})
}

// run executes Starlark against globals, and returns the value of a final expression or None.
func (e *execution) run(file source.File, globals starlark.StringDict) (starlark.Value, error) {
	tree, timedLines, err := parse(file)
	if err != nil {
		return nil, err
	}
	if err := guard.CheckNesting(tree); err != nil {
		return nil, err
	}
	if e.session.checking {
		e.session.judgeEveryExpression(tree)
	}
	needsAnswer := e.session.checking && finalExpression(tree) != nil
	for _, note := range surprises(tree) {
		e.output.Stream("stderr", note+"\n")
	}
	if e.session.checking || !endsInSemicolon(file.Text, tree) { // a check must not pass because its value is hidden
		keepFinalValue(tree)
	}
	if len(timedLines) > 0 {
		globals[timerName] = e.lineTimer()
		tree.Stmts = timeStatements(tree.Stmts, timedLines)
	}
	value, err := e.runTree(tree, file.Text, globals)
	if err == nil && needsAnswer && value == starlark.None {
		return nil, errCheck(value)
	}
	if _, isEffect := value.(effect); isEffect {
		return starlark.None, err
	}
	return value, err
}

func (e *execution) runTree(tree *syntax.File, text string, globals starlark.StringDict) (starlark.Value, error) {
	prelude := guard.Rewrite(tree)
	tree.Stmts = append(prelude, bindLive(tree.Stmts)...)
	program, err := starlark.FileProgram(tree, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	if makesFunctions(text) {
		e.session.sources.keepProgram(program, text)
	}
	own, err := program.Init(e.thread, globals)
	if value, ok := own[resultName]; ok {
		return value, err
	}
	return starlark.None, err
}

// endsInSemicolon reports whether one follows the last statement, outside any comment.
func endsInSemicolon(text string, tree *syntax.File) bool {
	if len(tree.Stmts) == 0 {
		return false
	}
	end := syntax.End(tree.Stmts[len(tree.Stmts)-1])
	lines := strings.Split(text, "\n")
	if end.Line < 1 || int(end.Line) > len(lines) {
		return false
	}
	line := []rune(lines[end.Line-1])
	code, _, _ := strings.Cut(string(line[min(max(0, int(end.Col)-1), len(line)):]), "#")
	return strings.Contains(code, ";")
}

// lineTimer returns the function that is called before and after a timed line.
func (e *execution) lineTimer() starlark.Value {
	var stop func()
	return starlark.NewBuiltin(timerName,
		func(*starlark.Thread, *starlark.Builtin, starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
			if stop == nil {
				stop = e.startTimer()
			} else {
				stop()
				stop = nil
			}
			return starlark.None, nil
		})
}

func (e *execution) startTimer() (stop func()) {
	start := time.Now()
	return func() {
		elapsed, unit := time.Since(start), time.Nanosecond
		for elapsed/unit >= 1000 {
			unit *= 10
		}
		e.output.Stream("stdout", "Wall time: "+elapsed.Round(unit).String()+"\n")
	}
}

// load serves the load statement. A file runs once in each cell that loads it,
// so that an edit to it takes effect.
func (e *execution) load(thread *starlark.Thread, path string) (starlark.StringDict, error) {
	if !filepath.IsAbs(path) {
		path = e.resolve(filepath.Join(filepath.Dir(thread.CallFrame(0).Pos.Filename()), path))
	}
	key, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if globals, seen := e.loaded[key]; seen && globals == nil {
		return nil, errors.New("the files load each other in a circle")
	} else if seen {
		return globals, nil
	}
	inputs.Of(e.ctx).Note(path)
	file, err := source.Read(path, maxCode)
	if err != nil {
		return nil, err
	}
	e.session.ledger.NoteRead(path)
	if read := e.session.options.Read; read != nil {
		read(path)
	}
	e.session.sources.keep(file)
	e.loaded[key] = nil
	globals := e.session.newGlobals()
	if folder := callerFolder(thread); folder != nil {
		globals[folderName] = folder
		maps.Copy(globals, e.session.checkHelpers())
	}
	if _, err := e.run(file, globals); err != nil {
		return nil, err
	}
	e.loaded[key] = globals
	return globals, nil
}

// Parse returns the syntax of a cell that is Starlark, perhaps with line magics.
func Parse(code string) (*syntax.File, error) {
	tree, _, err := parse(source.File{Text: code})
	return tree, err
}
