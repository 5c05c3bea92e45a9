package cell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
)

// A Function is a cell function and its documentation, which is Markdown.
type Function struct {
	Name       string
	Summary    string // one sentence
	Details    string
	Parameters []Parameter
	Returns    string
	Example    string // Starlark
	// Run may return nil for None. The function's name is put before its errors.
	// A value that comes with an interrupt's error is shown, as what is known so far.
	Run func(*Call) (starlark.Value, error)
}

// A Parameter can be given by position or by name. One named like "*values"
// takes all further positional arguments, so that those after it need their names.
// A last one named like "**options" takes all further named arguments, as a dict.
type Parameter struct {
	Name    string
	Default string // a Starlark literal such as `None`, `10` or `"DFI"`; empty if the parameter is required
	Doc     string
	Choices []string // the words that it may be, if there are few; see [Call.Choice]
	Flag    Flag     // how the command line gives it
}

// Timeout is the parameter that every check takes. A function that lists it
// finds the deadline, or else that of ASSAY_TIMEOUT, already in Call.Context.
func Timeout() Parameter {
	return Parameter{Name: "timeout", Default: "None", Doc: "seconds after which the verdict is `unknown`", Flag: Flag{Kind: Seconds}}
}

// FailingTimeout is Timeout for a function that gives no verdict, and so fails when time runs out.
func FailingTimeout() Parameter {
	return Parameter{Name: "timeout", Default: "None", Doc: "seconds after which the cell fails", Flag: Flag{Kind: Seconds}}
}

func (p Parameter) variadic() bool { return strings.HasPrefix(p.Name, "*") }

// Value returns the function as cells see it, named prefix + Name.
func (f Function) Value(prefix string) *Builtin { return &Builtin{function: f, prefix: prefix} }

// A Builtin is a Function as a Starlark value.
type Builtin struct {
	function Function
	prefix   string
	body     source.File
	receiver starlark.Value
}

// WithBody returns the magic b, set to run on the given text.
func (b Builtin) WithBody(body source.File) *Builtin {
	b.body = body
	return &b
}

// Parameters returns the function's parameters, for completion.
func (b *Builtin) Parameters() []Parameter { return b.function.Parameters }

func (b *Builtin) Name() string          { return b.prefix + b.function.Name }
func (b *Builtin) String() string        { return "<function " + b.function.signature(b.prefix) + ">" }
func (b *Builtin) Type() string          { return "function" }
func (b *Builtin) Freeze()               {}
func (b *Builtin) Truth() starlark.Bool  { return true }
func (b *Builtin) Hash() (uint32, error) { return starlark.String(b.Name()).Hash() }

// CallInternal implements starlark.Callable.
func (b *Builtin) CallInternal(
	thread *starlark.Thread, positional starlark.Tuple, named []starlark.Tuple,
) (result starlark.Value, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case argumentError:
			result, err = nil, cause.error
		case *starlark.EvalError:
			result, err = nil, cause
		default:
			result, err = nil, InternalError(cause)
		}
		err = b.attribute(err)
	}()
	host := hostOf(thread)
	call := &Call{Context: host.Context, Thread: thread, Body: b.body, host: host, parameters: b.function.Parameters}
	if err := call.bind(positional, named); err != nil {
		return nil, fmt.Errorf("%w\nusage: %s", err, b.function.signature(b.prefix))
	}
	if call.find("timeout") >= 0 {
		var cancel context.CancelFunc
		call.Context, cancel = verdict.WithTimeout(call.Context, call.timeout())
		defer cancel()
		listen, stop := host.Watch(b.Name())
		defer stop()
		call.Context = verdict.WithProgress(call.Context, listen)
	}
	defer call.reportFiles()
	result, err = b.function.Run(call)
	if err == nil {
		call.noteRecipe(result, b, positional, named)
	}
	if result == nil && err == nil {
		result = starlark.None
	}
	if result != nil && errors.Is(err, context.Canceled) {
		return nil, cmp.Or(call.Display(result), err)
	}
	if errors.Is(err, context.DeadlineExceeded) && call.Context.Err() != nil && host.Context.Err() == nil {
		return nil, errors.New("time ran out; give it a longer timeout")
	}
	return result, err
}

// InternalError describes a recovered panic. Call it from the deferred function, while the stack is still there.
func InternalError(cause any) error {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	frame, more := frames.Next()
	for more && strings.HasPrefix(frame.Function, "runtime.") {
		frame, more = frames.Next()
	}
	return fmt.Errorf("internal error in %s, line %d: %v\nThis is a bug in Assay. Your variables are intact", frame.Function,
		frame.Line, cause)
}

// attribute names the function in its error, unless the error has a place of its own.
func (b *Builtin) attribute(err error) error {
	_, inCallback := errors.AsType[*starlark.EvalError](err)
	positioned, inFile := errors.AsType[*source.Error](err)
	if err == nil || inCallback || inFile && positioned.Position.Line > 0 {
		return err
	}
	return fmt.Errorf("%s: %w", b.Name(), err)
}

func (c *Call) bind(positional starlark.Tuple, named []starlark.Tuple) error {
	c.arguments = make([]starlark.Value, len(c.parameters))
	rest := positional
	var others *starlark.Dict
	for index, parameter := range c.parameters {
		if strings.HasPrefix(parameter.Name, "**") {
			others = starlark.NewDict(len(named))
			c.arguments[index] = others
		} else if parameter.variadic() {
			c.arguments[index], rest = rest, nil
		} else if len(rest) > 0 {
			c.arguments[index], rest = rest[0], rest[1:]
		}
	}
	if len(rest) > 0 {
		return fmt.Errorf("got %d arguments, want at most %d", len(positional), len(c.parameters))
	}
	for _, pair := range named {
		name, _ := starlark.AsString(pair[0])
		index := c.find(name)
		if others != nil && (index < 0 || c.parameters[index].variadic()) {
			_ = others.SetKey(pair[0], pair[1]) // a new dict takes any string key
			continue
		}
		if index < 0 || c.parameters[index].variadic() {
			var names []string
			for _, parameter := range c.parameters {
				names = append(names, parameter.Name)
			}
			return fmt.Errorf("there is no argument %s%s", name, source.Suggestion(name, names))
		}
		if c.arguments[index] != nil {
			return fmt.Errorf("the argument %s is given twice", name)
		}
		c.arguments[index] = pair[1]
	}
	for index, parameter := range c.parameters {
		if c.arguments[index] == nil && parameter.Default == "" {
			return fmt.Errorf("the argument %s is missing", parameter.Name)
		}
	}
	return nil
}

// DefaultValue evaluates the parameter's default.
func (p Parameter) DefaultValue() (starlark.Value, error) {
	if value, ok := starlark.Universe[p.Default]; ok {
		return value, nil
	}
	// Compiling a literal would take longer than most functions do.
	if text, err := strconv.Unquote(p.Default); err == nil {
		return starlark.String(text), nil
	}
	if number, err := strconv.Atoi(p.Default); err == nil {
		return starlark.MakeInt(number), nil
	}
	return starlark.EvalOptions(&syntax.FileOptions{}, &starlark.Thread{}, p.Name, p.Default, nil)
}

func (c *Call) timeout() time.Duration {
	if c.Value("timeout") == starlark.None {
		return 0
	}
	seconds := c.Float("timeout")
	if seconds <= 0 {
		c.Reject("timeout", "a positive number of seconds")
	}
	return max(1, time.Duration(math.Min(seconds, 1e9)*float64(time.Second)))
}
