package filters

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"assay/engines/base/files/plainjson"
	"assay/engines/filter/coefficients"
	"assay/engines/filter/design"
	"assay/engines/filter/loop"
	"assay/workbench/cell"
	"assay/workbench/dsp/checks"
	"assay/workbench/dsp/internal/bind"
	"assay/workbench/dsp/loops"
)

func plantFunction() cell.Function {
	inCells := cell.Flag{Kind: cell.NoFlag}
	parameters := []cell.Parameter{
		{Name: "*system", Flag: inCells, Doc: "a numerator and a denominator, highest power first as control toolboxes write them; " +
			"or the matrices A, B, C and D; or a file that `dsp.load` reads. Numbers may be quantities of `dsp.between`"},
		{Name: "domain", Default: "None", Choices: []string{"s", "z"}, Flag: cell.Flag{Name: "plant-domain"},
			Doc: "whether the plant is continuous or sampled; a file that states its sample time is in z"},
		{Name: "spread", Default: "None", Flag: cell.Flag{Kind: cell.Number, Name: "plant-spread", Placeholder: "SHARE"},
			Doc: "let each coefficient but 0 and 1 be off by this share of itself, such as 0.1"},
	}
	for _, parameter := range timeParameters() {
		parameter.Flag = inCells
		parameters = append(parameters, parameter)
	}
	return cell.Function{
		Name: "plant", Summary: "Makes a plant in s or in z, whose coefficients may lie in intervals.",
		Details:    "Without a sample time it takes the controller's. A transfer function, such as `dsp.zoh` returns, serves as a plant too.",
		Parameters: parameters, Returns: "a plant",
		Example: "motor = dsp.plant([2], [0.002, 0.12, 1], domain=\"s\")\n" +
			"servo = dsp.tustin([0.03, 2.1, 20], [0.005, 1, 0], dt=0.001).fixed(\"Q5.27\").loop(motor)",
		Run: func(call *cell.Call) (starlark.Value, error) {
			plant, err := newPlant(call, call.Values("system"))
			if err == nil && call.Given("spread") {
				plant, err = plant.Spread(call.Float("spread"))
			}
			return bind.Wrapped(plantClass(), plant, err)
		},
	}
}

func newPlant(call *cell.Call, system []starlark.Value) (*loop.Plant, error) {
	if len(system) == 1 {
		if _, isPath := system[0].(starlark.String); isPath {
			return loadPlant(call, call.Paths("system")[0])
		}
	}
	if len(system) != 2 && len(system) != 4 {
		return nil, errors.New("want a numerator and a denominator, the four matrices A, B, C and D, or the name of a file")
	}
	if !call.Given("domain") {
		return nil, errors.New(`say whether the plant is continuous or sampled, with domain="s" or domain="z"`)
	}
	continuous := call.Choice("domain") == "s"
	matrices := make([][][]loop.Quantity, len(system))
	for index, value := range system {
		var err error
		matrices[index], err = bind.Matrix(value, asQuantity)
		if err != nil {
			return nil, fmt.Errorf("argument %d %w", index+1, err)
		}
	}
	if len(system) == 4 {
		return loop.FromMatrices(matrices[0], matrices[1], matrices[2], matrices[3], continuous, sampleTime(call))
	}
	if len(matrices[0]) != 1 || len(matrices[1]) != 1 {
		return nil, errors.New("the numerator and the denominator must each be one list")
	}
	return loop.FromRatio(matrices[0][0], matrices[1][0], continuous, sampleTime(call))
}

func loadPlant(call *cell.Call, path string) (*loop.Plant, error) {
	inS := call.Given("domain") && call.Choice("domain") == "s"
	found, err := coefficients.Load(path, coefficients.Request{InS: inS, Plant: true})
	if err != nil {
		return nil, err
	}
	h := found.TransferFunction
	h.SampleTime, err = agreedSampleTime(call, found)
	if err != nil {
		return nil, err
	}
	continuous := inS || found.Continuous && !call.Given("domain")
	h.MayBeContinuous = !call.Given("domain") && found.SampleTime == 0 && found.Layout != coefficients.Sections
	var plant *loop.Plant
	switch {
	case found.Continuous && !continuous:
		return nil, errors.New("the plant's file says that it is in s")
	case continuous && h.StateSpace != nil:
		plant, err = loop.FromSystem(h.StateSpace, true, h.SampleTime)
	case continuous && (found.Layout != coefficients.Ratio || len(h.Sections) > 1):
		return nil, errors.New("a plant in s must be given as b and a, or as A, B, C and D")
	case continuous:
		plant, err = loop.FromRatio(loop.Quantities(h.Sections[0].B), loop.Quantities(h.Sections[0].A), true, h.SampleTime)
	case found.UnclearDelay:
		return nil, errUnclearDelay
	default:
		plant, err = loop.FromDesign(h)
	}
	if err != nil {
		return nil, err
	}
	plant.Reading = found.Reading
	printReading(call, found.Reading)
	return plant, nil
}

func plantClass() *cell.Class[*loop.Plant] {
	return &cell.Class[*loop.Plant]{
		Name: "plant", Summary: "What a controller controls: an exact linear system.",
		Attributes: []cell.Attribute[*loop.Plant]{{Name: "parameters", Doc: "a dict of their intervals",
			Get: func(p *loop.Plant) starlark.Value {
				var entries []cell.Entry
				for _, parameter := range p.Parameters {
					entries = append(entries, cell.Entry{Key: parameter.Name, Value: bind.Interval(parameter.Interval)})
				}
				return cell.Dict(entries...)
			}}},
		Methods: []cell.Method[*loop.Plant]{{
			Name: "at", Summary: "Returns the one plant that has these values of the parameters, and the midpoints of the others.",
			Parameters: []cell.Parameter{{Name: "values", Default: "None", Doc: "a dict by name, such as a refuted stability check has"}},
			Returns:    "a plant", Run: plantAt,
		}},
		String: (*loop.Plant).String,
		JSON:   plainjson.Marshal[*loop.Plant],
	}
}

func plantAt(p *loop.Plant, call *cell.Call) (starlark.Value, error) {
	const wanted = "a dict of numbers by name"
	values := map[string]float64{}
	if call.Given("values") {
		dict, ok := call.Value("values").(*starlark.Dict)
		if !ok {
			call.Reject("values", wanted)
		}
		for key, value := range dict.Entries() {
			name, isName := starlark.AsString(key)
			number, isNumber := bind.Finite(value)
			if !isName || !isNumber {
				call.Reject("values", wanted)
			}
			values[name] = number
		}
	}
	exact, err := p.At(values)
	return bind.Wrapped(plantClass(), exact, err)
}

// readPlant takes a plant, or a design in z.
func readPlant(call *cell.Call) (*loop.Plant, error) {
	value := call.Value("plant")
	if plant, ok := plantClass().From(value); ok {
		return plant, nil
	}
	if system, ok := controllerDesignClass().From(value); ok && system.matrices != nil {
		return loop.FromDesign(design.TransferFunction{StateSpace: system.matrices, SampleTime: system.SampleTime,
			MayBeContinuous: system.mayBeContinuous})
	}
	h, ok := transferClass().From(value)
	if !ok {
		call.Reject("plant", "a plant or a transfer_function")
	}
	return loop.FromDesign(h)
}

// closeLoop reads the plant and the arguments of checks.WiringParameters.
func closeLoop(controller *loop.Controller, call *cell.Call) (*loop.Loop, error) {
	plant, err := readPlant(call)
	if err != nil {
		return nil, err
	}
	return loop.New(controller, plant, loops.Options(call))
}

// loopMethods are those of anything that can be a controller.
func loopMethods[T any](asController func(T) *loop.Controller) []cell.Method[T] {
	plant := cell.Parameter{Name: "plant", Doc: "of `dsp.plant`, or a transfer function such as `dsp.zoh` returns"}
	wiring := append([]cell.Parameter{plant}, checks.WiringParameters()...)
	return []cell.Method[T]{
		{
			Name: "loop", Summary: "Closes the loop around a plant: the controller is given the reference less the plant's output.",
			Parameters: wiring, Returns: "a loop",
			Run: func(value T, call *cell.Call) (starlark.Value, error) {
				l, err := closeLoop(asController(value), call)
				return bind.Wrapped(loops.Class(), l, err)
			},
		},
		{
			Name: "closed_loop", Summary: "Decides, exactly, whether the quantized controller stabilizes a plant. It is `loop(plant).stability()`.",
			Parameters: slices.Concat(wiring[:2], []cell.Parameter{cell.Timeout()}, wiring[2:]),
			Returns:    "a root_check, with the poles of the closed loop",
			Run: func(value T, call *cell.Call) (starlark.Value, error) {
				l, err := closeLoop(asController(value), call)
				if err != nil {
					return nil, err
				}
				return loops.Stability(l, call)
			},
		},
	}
}

// checkInLoop is a filter's check when it is given a plant.
func checkInLoop(f implementation, call *cell.Call) (starlark.Value, error) {
	return checkController(loop.FromFilter(f), f, call)
}

// checkController takes the filter that the controller was made of, or nil.
func checkController(controller *loop.Controller, f implementation, call *cell.Call) (starlark.Value, error) {
	l, err := closeLoop(controller, call)
	if err := firstError(err, checks.RefuseMask(call)); err != nil {
		return nil, err
	}
	return loops.Check(l, call, f)
}
