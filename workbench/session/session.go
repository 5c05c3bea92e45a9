// Package session runs cells: Starlark with live globals, magics, completion and help.
//
// A cell is parsed, rewritten (see rewrite.go) and run on a thread of its own
// against one map of globals, so that a function sees the latest value of every
// global, as in Python. Whatever goes wrong, the cell fails and the map survives.
package session

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/kernel"
	"assay/workbench/cell"
	"assay/workbench/session/guard"
)

// Options say what a session offers.
type Options struct {
	Version string
	Modules []cell.Module
	Limits  verdict.Limits
	// Progress shows how far long checks have come. It suits a person who is waiting, not a stored notebook.
	Progress bool
	// Read, if set, is told of each file or folder that a cell has just read.
	Read func(path string)
}

// A Session holds the variables of one notebook. It implements kernel.Evaluator.
type Session struct {
	options  Options
	builtins starlark.StringDict
	magics   map[string]*cell.Builtin
	globals  starlark.StringDict
	sources  sources
	memory   memoryGuard
	guard    *guard.Guard
	ledger   cell.Ledger
	panels   []*panel        // the calls of interact that are live, oldest first
	unbound  map[string]bool // the names that magics have unbound, for the hint when one is missing

	checking bool // since StartChecks
}

// New returns a session with no variables.
func New(options Options) *Session {
	s := &Session{
		options:  options,
		builtins: maps.Clone(starlark.Universe),
		magics:   map[string]*cell.Builtin{},
		unbound:  map[string]bool{},
		sources:  sources{byName: map[string]source.File{}},
		guard:    guard.New(options.Limits.Memory),
		memory:   memoryGuard{limit: options.Limits.Memory},
	}
	for _, module := range options.Modules {
		if module.Global {
			maps.Copy(s.builtins, module.Members())
		} else {
			s.builtins[module.Name] = module.Value()
		}
		for _, magic := range module.Magics {
			s.magics[magic.Name] = magic.Value(cell.MagicPrefix)
		}
	}
	s.builtins["help"] = s.helpFunction().Value("")
	s.builtins["builtins"] = &starlarkstruct.Module{Name: "builtins", Members: s.builtins}
	s.guard.Install(s.builtins)
	s.globals = s.newGlobals()
	return s
}

func (s *Session) newGlobals() starlark.StringDict {
	globals := maps.Clone(s.builtins)
	globals[globalsName] = liveGlobals{globals: globals}
	return globals
}

// Ledger returns the record of the files that cells have read as sources.
func (s *Session) Ledger() *cell.Ledger { return &s.ledger }

// OnPart has note called with each summary and each count of failures that a cell takes from a result.
func (s *Session) OnPart(note func(value starlark.Value)) { s.guard.OnPart = note }

// Summary returns a variable in one line, and a result as its verdict. The name may be dotted, as in r.depth.
func (s *Session) Summary(name string) (text string, defined bool) {
	value, err := s.lookUp(name)
	if err != nil {
		return "", false
	}
	if object, ok := value.(cell.Object); ok {
		if outcome, isResult := object.Outcome(); isResult {
			return outcome.Word, true
		}
	}
	text, isText := starlark.AsString(value)
	if !isText {
		text, _ = cell.Repr(value, 1000)
	}
	return text, true
}

// Describe implements kernel.Evaluator.
func (s *Session) Describe() kernel.Description {
	return kernel.Description{
		Implementation: "assay",
		Version:        s.options.Version,
		Banner:         "Assay " + s.options.Version + ": cells are Starlark. Type help() to begin.",
		Language: kernel.Language{
			Name: "starlark", Version: "1", MIMEType: "text/x-python", FileExtension: ".star",
			CodeMirrorMode: "python", PygmentsLexer: "python",
		},
	}
}

// Execute implements kernel.Evaluator.
func (s *Session) Execute(ctx context.Context, code kernel.Cell, output kernel.Output) *kernel.Failure {
	file := source.File{Name: fmt.Sprintf("In[%d]", code.Count), Text: code.Code}
	return s.ExecutePart(ctx, file, 1, code.Code, output)
}

// ExecutePart runs code, which stands at firstLine of file, as one cell.
func (s *Session) ExecutePart(ctx context.Context, file source.File, firstLine int, code string, output kernel.Output) *kernel.Failure {
	s.sources.keep(file)
	// Blank lines in front make every position in the cell a position in the file.
	padded := source.File{Name: file.Name, Text: strings.Repeat("\n", firstLine-1) + code}
	return s.execute(ctx, code, output, func(e *execution) error { return e.cell(padded) })
}

// execute does work within the limits of a cell. code is the cell's text, if there is one.
func (s *Session) execute(ctx context.Context, code string, output kernel.Output, work func(*execution) error) *kernel.Failure {
	ctx, cancel := context.WithCancelCause(verdict.WithLimits(ctx, s.options.Limits))
	defer cancel(nil)
	defer s.memory.watch(cancel)()
	defer s.sources.prune()

	run := &execution{ctx: ctx, session: s, output: output, shown: map[string]string{}, loaded: map[string]starlark.StringDict{}}
	run.thread = &starlark.Thread{Load: run.load}
	run.thread.SetLocal(executionKey, run)
	run.host = &cell.Host{
		Context: ctx, Display: run.display, Print: run.print, Watch: run.watchProgress,
		Read: s.options.Read, Ledger: &s.ledger, Resolve: run.resolve,
	}
	run.host.Attach(run.thread)
	s.guard.Begin(ctx, run.thread)
	defer context.AfterFunc(ctx, func() { run.thread.Cancel("interrupted") })()

	if err := run.recovering(work); err != nil {
		return s.failure(code, err, context.Cause(ctx))
	}
	return nil
}

// Module returns the functions that need the session itself.
func Module() cell.Module {
	return cell.Module{
		Name: "explore", Summary: "Functions that call a function of yours for many values.", Global: true,
		Functions: []cell.Function{interactFunction(), parallelFunction()},
	}
}

const executionKey = "assay.execution"

func executionOf(call *cell.Call) *execution { return call.Thread.Local(executionKey).(*execution) }

// An execution is one cell being run.
type execution struct {
	ctx        context.Context
	session    *Session
	thread     *starlark.Thread
	output     kernel.Output
	shown      map[string]string              // the protocol's display ID for each ID that the cell used
	loaded     map[string]starlark.StringDict // by absolute path; nil while the file is being loaded
	shownBytes int
	host       *cell.Host
	captured   *capture // takes what is shown while the function of an interact runs
}

func (e *execution) recovering(work func(*execution) error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *starlark.EvalError:
			err = cause
		default:
			err = cell.InternalError(cause)
		}
	}()
	return work(e)
}

func (e *execution) cell(file source.File) error {
	value, err := e.evaluate(file)
	if err != nil || value == starlark.None {
		return err
	}
	e.session.globals["_"] = value
	display, err := show(value, e.session.guard.Poll)
	if err != nil {
		return err
	}
	e.output.Result(display)
	return e.session.judge(value)
}

// print implements cell.Host.Print.
func (e *execution) print(text string) {
	if e.captured != nil {
		e.captured.print(text)
	} else {
		e.output.Stream("stdout", text)
	}
}

// display implements cell.Host.Display.
func (e *execution) display(value starlark.Value, id string) error {
	if e.captured != nil {
		e.captured.display(value, id)
		return nil
	}
	display, err := show(value, e.session.guard.Poll)
	if err != nil {
		return err
	}
	display.ID = e.shown[id]
	if display.ID != "" {
		e.output.Update(display)
		return nil
	}
	for _, form := range display.Data {
		e.shownBytes += len(form)
	}
	if e.shownBytes > maxCellOutput {
		return fmt.Errorf("the cell has shown %d MiB, and a browser would stall on more; show less, or use id= to show in one place",
			maxCellOutput>>20)
	}
	if id != "" {
		display.ID = rand.Text()
		e.shown[id] = display.ID
	}
	e.output.Display(display)
	return nil
}
