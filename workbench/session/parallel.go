package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"assay/engines/base/files/plainjson"
	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/kernel"
	"assay/workbench/cell"
	"assay/workbench/farm"
	"assay/workbench/farm/inputs"
	"assay/workbench/session/parcel"
)

// ApplyCommand is the first argument of the tasks of a parallel map, which a worker hands to [Session.Apply].
const ApplyCommand = "apply"

const maxItems = 100_000

func parallelFunction() cell.Function {
	return cell.Function{
		Name: "parallel", Summary: "Returns `[function(item) for item in items]`, computed on every core or as Slurm jobs.",
		Parameters: []cell.Parameter{
			{Name: "function", Doc: "takes one item"},
			{Name: "items", Doc: "a list or range"},
			{Name: "slurm", Default: "False", Doc: "True to submit a job array, or a list of further options for `sbatch`"},
			{Name: "fresh", Default: "False", Doc: "whether to compute again what an earlier call has kept"},
			cell.FailingTimeout(),
		},
		Details: "Each call runs in a process of its own, with a copy of the variables that the function uses. Results come back " +
			"with their verdicts, views and attributes, but without their methods. A finished call is kept, and is repeated " +
			"only if the function, those variables, the item or a file that it read has changed.",
		Returns: "a list, in the order of the items",
		Run:     func(call *cell.Call) (starlark.Value, error) { return executionOf(call).parallel(call) },
	}
}

// An answer is what a worker prints.
type answer struct {
	// Values holds a tuple of what the function showed and then what it returned. Printed text is a string there.
	Values  parcel.Parcel   `json:"values"`
	Sources []string        `json:"sources"`
	Failure *kernel.Failure `json:"failure"`
}

func (e *execution) parallel(call *cell.Call) (starlark.Value, error) {
	if _, ok := call.Value("function").(starlark.Callable); !ok {
		call.Reject("function", "a function")
	}
	items := call.Values("items")
	if len(items) > maxItems {
		call.Reject("items", fmt.Sprintf("at most %d items; let each be a share of the work", maxItems))
	}
	options := farm.Options{Fresh: call.Bool("fresh"), Slurm: call.Value("slurm") != starlark.False}
	if _, isTruth := call.Value("slurm").(starlark.Bool); !isTruth {
		options.Sbatch = call.Strings("slurm")
	}
	batch, err := e.session.pack(call.Context, call.Value("function"), items)
	if err != nil {
		return nil, err
	}
	inputs.Of(call.Context).MarkVolatile() // what the workers read is kept with their own results
	ctx := call.Context
	if !call.Given("timeout") {
		ctx = e.ctx // ASSAY_TIMEOUT is for each check, and not for all of them together
	}
	results := make([]farm.Result, len(items))
	err = farm.Run(ctx, batch, options, func(index int, result farm.Result) {
		results[index] = result
		verdict.Report(call.Context, verdict.Progress{Task: "items", Done: int64(index + 1), Total: int64(len(items))})
	})
	if err != nil {
		return nil, err
	}
	returned := make([]starlark.Value, len(items))
	for index, result := range results {
		returned[index], err = e.receive(call, result)
		if err != nil {
			return nil, fmt.Errorf("for the item %s:\n%w", cell.Brief(items[index]), err)
		}
	}
	return starlark.NewList(returned), nil
}

func (s *Session) sender() parcel.Sender {
	return parcel.Sender{
		Builtins: s.builtins, Parse: parseNamed, Always: []string{folderName},
		Source: s.sources.textOf,
	}
}

func parseNamed(name, code string) (*syntax.File, error) {
	tree, _, err := parse(source.File{Name: name, Text: code})
	return tree, err
}

func (s *Session) pack(ctx context.Context, function starlark.Value, items []starlark.Value) (batch farm.Batch, err error) {
	encode := func(value starlark.Value) ([]byte, error) {
		packed, err := s.sender().Pack(ctx, value)
		if err != nil {
			return nil, err
		}
		return plainjson.Marshal(packed)
	}
	batch.Shared, err = encode(function)
	if err != nil {
		return batch, err
	}
	for _, item := range items {
		encoded, err := encode(item)
		if err != nil {
			return batch, err
		}
		batch.Tasks = append(batch.Tasks, []string{ApplyCommand, string(encoded)})
	}
	return batch, nil
}

func (e *execution) unpack(packed parcel.Parcel) (starlark.Value, error) {
	define := func(file source.File, tree *syntax.File, variables starlark.StringDict) (starlark.StringDict, error) {
		e.session.sources.keep(file)
		globals := e.session.newGlobals()
		for name, value := range variables {
			globals[name] = value
		}
		_, err := e.runTree(tree, file.Text, globals)
		return globals, err
	}
	receiver := parcel.Receiver{Thread: e.thread, Builtins: e.session.builtins, Magics: e.session.magics, Parse: parseNamed, Define: define}
	return receiver.Unpack(packed)
}

// receive shows what one call showed, and returns what it returned.
func (e *execution) receive(call *cell.Call, result farm.Result) (starlark.Value, error) {
	var got answer
	if err := json.Unmarshal([]byte(result.Stdout), &got); err != nil {
		return nil, errors.New(cmp.Or(result.Lost, "its worker gave no answer"))
	}
	if got.Failure != nil {
		return nil, errors.New(strings.Join(got.Failure.Traceback, "\n"))
	}
	for _, path := range got.Sources {
		call.NoteInput(path)
	}
	unpacked, err := e.unpack(got.Values)
	if err != nil {
		return nil, err
	}
	values := unpacked.(starlark.Tuple)
	for _, shown := range values[:len(values)-1] {
		if text, isText := shown.(starlark.String); isText {
			call.Print(string(text))
		} else if err := call.Display(shown.(starlark.Tuple)[0]); err != nil {
			return nil, err
		}
	}
	return values[len(values)-1], nil
}

// Apply is one call of a parallel map, as a worker makes it. It takes the parcels of a function and an item.
func (s *Session) Apply(ctx context.Context, function, item []byte) (stdout string) {
	var given answer
	given.Failure = s.execute(ctx, "", kernel.Silent(), func(e *execution) (err error) {
		given.Values, err = e.apply(function, item)
		return err
	})
	if given.Failure != nil || inputs.HidesInputs(item) || inputs.VariablesIn(item) != nil {
		inputs.Of(ctx).MarkVolatile()
	}
	given.Sources = s.ledger.Sources()
	encoded, _ := json.Marshal(given) // a parcel always encodes
	return string(encoded)
}

func (e *execution) apply(encoded ...[]byte) (parcel.Parcel, error) {
	e.captured = &capture{byID: map[string]int{}}
	var operands starlark.Tuple
	for _, data := range encoded {
		var packed parcel.Parcel
		if err := json.Unmarshal(data, &packed); err != nil {
			return packed, err
		}
		operand, err := e.unpack(packed)
		if err != nil {
			return packed, err
		}
		operands = append(operands, operand)
	}
	e.captured = &capture{byID: map[string]int{}} // what the recipes showed has been seen already
	returned, err := starlark.Call(e.thread, operands[0], operands[1:], nil)
	if err != nil {
		return parcel.Parcel{}, err
	}
	var values starlark.Tuple
	for _, shown := range e.captured.values {
		if text, isText := shown.(*printed); isText {
			values = append(values, starlark.String(text.text.String()))
		} else {
			values = append(values, starlark.Tuple{shown})
		}
	}
	sender := e.session.sender()
	sender.Snapshots = true
	return sender.Pack(e.ctx, append(values, returned))
}
