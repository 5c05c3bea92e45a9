package dsp

import (
	"fmt"

	"go.starlark.net/starlark"

	"assay/engines/filter"
	"assay/engines/filter/design"
	"assay/engines/fixed"
	"assay/plotting"
	"assay/workbench/cell"
)

type transfer = design.TransferFunction

func filterClasses() []cell.Described {
	return []cell.Described{transferClass(), filterClass(), runClass(), rootResultClass(), frequencyResponseClass(), timeResponseClass()}
}

func filterFunctions() []cell.Function {
	return []cell.Function{{
		Name: "tf", Summary: "Makes the transfer function (b0 + b1 z^-1 + …)/(a0 + a1 z^-1 + …).",
		Parameters: []cell.Parameter{
			{Name: "b", Doc: "the numerator, as for scipy's lfilter and MATLAB's filter"},
			{Name: "a", Default: "(1,)", Doc: "the denominator"},
			{Name: "dt", Default: "None", Doc: "the sample time in seconds"},
		},
		Returns: "a transfer_function",
		Example: `h = dsp.tf([0.0201, 0.0402, 0.0201], [1, -1.561, 0.6414], dt=0.001)`,
		Run: func(call *cell.Call) (starlark.Value, error) {
			h, err := design.New(call.Floats("b"), call.Floats("a"), positiveOrNone(call, "dt"))
			return wrapped(transferClass(), h, err)
		},
	}}
}

// positiveOrNone returns 0 for None, which is how the engines take an absent number.
func positiveOrNone(call *cell.Call, name string) float64 {
	if !call.Given(name) {
		return 0
	}
	if call.Float(name) <= 0 {
		call.Reject(name, "a positive number or None")
	}
	return call.Float(name)
}

// override sets a default aside if the argument is given.
func override[T any](call *cell.Call, name string, into *T, parse func(string) (T, error)) (err error) {
	if call.Given(name) {
		*into, err = parse(call.String(name))
	}
	return err
}

func complexes(values []complex128, err error) starlark.Value {
	if err != nil {
		return starlark.None
	}
	return cell.List(values, cell.NewComplex)
}

func transferClass() *cell.Class[transfer] {
	return &cell.Class[transfer]{
		Name: "transfer_function", Summary: "A filter or controller as designed, with floating-point coefficients.",
		Attributes: []cell.Attribute[transfer]{
			{Name: "b", Doc: "the numerator", Get: func(h transfer) starlark.Value { b, _ := h.Coefficients(); return floats(b) }},
			{Name: "a", Doc: "the denominator", Get: func(h transfer) starlark.Value { _, a := h.Coefficients(); return floats(a) }},
			{Name: "dt", Doc: "the sample time in seconds, or None", Get: func(h transfer) starlark.Value { return stated(h.SampleTime, cell.Float) }},
			{Name: "order", Doc: "the order", Get: func(h transfer) starlark.Value { return cell.Int(h.Order()) }},
			{Name: "poles", Doc: "approximately, largest first", Get: func(h transfer) starlark.Value { return complexes(h.Poles()) }},
		},
		Methods: []cell.Method[transfer]{{
			Name: "fixed", Summary: "Implements the design in fixed point.",
			Details: "A coefficient that does not fit, or a numerator that quantizes to zero, is an error that names a format that would do. " +
				"`like=\"dsverifier\"` accepts both, as that tool does, and changes the defaults to its own.",
			Parameters: []cell.Parameter{
				{Name: "format", Doc: `such as "<2,14>": integer bits with the sign, then fractional bits`},
				{Name: "form", Default: `"DFI"`, Doc: `"DFI", "DFII" or "TDFII"; with like="dsverifier", also "DDFI", "DDFII" or "TDDFII"`},
				{Name: "rounding", Default: "None", Doc: `of the arithmetic: "nearest" unless given`},
				{Name: "coefficient_rounding", Default: "None", Doc: `"nearest" unless given; DSVerifier's default is "floor"`},
				{Name: "round_each", Default: "None", Doc: `"sum" unless given, or "product"`},
				{Name: "overflow", Default: "None", Doc: `"saturate" unless given; DSVerifier's default is "wrap"`},
				{Name: "delta", Default: "None", Doc: "the step of a delta form"},
				{Name: "like", Default: "None", Doc: `"dsverifier" selects that tool's arithmetic`},
			},
			Returns: "a filter",
			Example: `f = h.fixed("<2,14>", form="DFII", overflow="wrap")`,
			Run:     implement,
		}},
		String: describeTransfer,
		View: func(h transfer) plotting.View {
			b, a := h.Coefficients()
			table := plotting.Table{Columns: []string{"delay", "b", "a"}}
			for i := range max(len(b), len(a)) {
				table.Add(plotting.Int(i), numberAt(b, i), numberAt(a, i))
			}
			return plotting.Page{plotting.Paragraph(sentenceCase(describeTransfer(h)) + "."), table}
		},
	}
}

func describeTransfer(h transfer) string {
	text := fmt.Sprint("a transfer function of order ", h.Order())
	if h.SampleTime > 0 {
		text += fmt.Sprintf(", sampled every %g s", h.SampleTime)
	}
	return text
}

func implement(h transfer, call *cell.Call) (starlark.Value, error) {
	format, err := fixed.ParseFormat(call.String("format"))
	if err != nil {
		return nil, err
	}
	options := filter.Options{Format: format}
	if call.Given("like") && call.Choice("like", "dsverifier") != "" {
		options = filter.LikeDSVerifier(format)
	}
	options.Delta = positiveOrNone(call, "delta")
	for _, err := range []error{
		override(call, "form", &options.Structure, filter.ParseStructure),
		override(call, "rounding", &options.Rounding, fixed.ParseRounding),
		override(call, "coefficient_rounding", &options.CoefficientRounding, fixed.ParseRounding),
		override(call, "round_each", &options.RoundEach, filter.ParseRoundingPoint),
		override(call, "overflow", &options.Overflow, fixed.ParseOverflow),
	} {
		if err != nil {
			return nil, err
		}
	}
	f, err := filter.Implement(h, options)
	return wrapped(filterClass(), f, err)
}
