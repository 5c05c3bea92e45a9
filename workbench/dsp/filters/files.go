package filters

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/base/files/atomicfile"
	"assay/engines/base/source"
	"assay/engines/filter"
	"assay/engines/filter/coefficients"
	"assay/engines/filter/design"
	"assay/engines/filter/export"
	"assay/workbench/cell"
	"assay/workbench/dsp/internal/bind"
)

const readingDetails = "It reads `b` and `a`, `sos` with any gain `g`, or `z`, `p` and `k`, and `dt` or `fs` if they are there. " +
	"It also reads C arrays, .coe files, miniDSP's biquads and tables with a header such as b0,b1,b2,a1,a2. " +
	"It prints what it read and what it left out. Numbers without names that have two readings need `layout`. " +
	"MATLAB prints four decimals unless told `format long`, and that is another filter."

func readingParameters() []cell.Parameter {
	return append(timeParameters(),
		cell.Parameter{Name: "layout", Default: "None", Doc: `what the numbers are, where the file leaves it open: "ba" (b, then a), ` +
			`"sos", "biquad" (b0 b1 b2 a1 a2), "cmsis" (b0 b1 b2 -a1 -a2), "zpk", "fir" or "ss"`},
		cell.Parameter{Name: "discretize", Default: "None", Doc: `"tustin" or "zoh", if b and a are polynomials in s`},
		prewarpParameter())
}

func loadFunction() cell.Function {
	return cell.Function{
		Name: "load", Summary: "Reads a design as scipy or MATLAB print or save it.", Details: readingDetails,
		Parameters: slices.Concat([]cell.Parameter{
			{Name: "path", Default: "None", Doc: "a .mat, .npy or .npz file, or any text: printed output, source, C, CSV, JSON or .coe"},
			{Name: "text", Flag: cell.Flag{Kind: cell.NoFlag}, Default: "None",
				Doc: "the text itself, in place of a path; a `%%filter` cell takes it too"},
		}, readingParameters()),
		Returns: aTransferFunction,
		Example: `dsp.load(text="b = [0.0201 0.0402 0.0201]; a = [1 -1.561 0.6414];", fs=1000)`,
		Run: designed(func(call *cell.Call) (transfer, error) {
			switch {
			case call.Given("path") == call.Given("text"):
				return transfer{}, errors.New("give either path or text")
			case call.Given("text"):
				return parseDesign(call, source.File{Name: "text", Text: call.String("text")})
			}
			found, err := coefficients.Load(call.Path("path"), requestOf(call))
			if err != nil {
				return transfer{}, err
			}
			return finished(found, call)
		}),
	}
}

// Magic returns %%filter.
func Magic() cell.Function {
	return cell.Function{
		Name: "filter", Summary: "Reads the cell as a design that was pasted from scipy or MATLAB.", Details: readingDetails,
		Parameters: readingParameters(), Returns: aTransferFunction,
		Example: "%%filter pasted fs=1000\n[[ 0.0201  0.0402  0.0201  1.     -1.561   0.6414]]",
		Run:     designed(func(call *cell.Call) (transfer, error) { return parseDesign(call, call.Body) }),
	}
}

func parseDesign(call *cell.Call, file source.File) (transfer, error) {
	found, err := coefficients.Parse(file, requestOf(call))
	if err != nil {
		return transfer{}, err
	}
	return finished(found, call)
}

func requestOf(call *cell.Call) coefficients.Request {
	request := coefficients.Request{InS: call.Given("discretize")}
	if !call.Given("layout") {
		return request
	}
	var err error
	request.Layout, err = coefficients.ParseLayout(call.String("layout"))
	if err != nil {
		call.Reject("layout", `one of "ba", "sos", "biquad", "cmsis", "zpk", "fir", "ss"`)
	}
	return request
}

func printReading(call *cell.Call, sentences []string) {
	for _, sentence := range sentences {
		call.Print(sentence + "\n")
	}
}

// finished says what was read, and returns it as a design in z.
func finished(found *coefficients.Design, call *cell.Call) (transfer, error) {
	h, err := discrete(found, call)
	if err != nil {
		return h, err
	}
	h.Reading = found.Reading
	h.MayBeContinuous = h.SampleTime == 0 && found.Layout != coefficients.Sections
	printReading(call, h.Reading)
	return h, nil
}

// discrete applies the other arguments of readingParameters to what was read.
func discrete(found *coefficients.Design, call *cell.Call) (transfer, error) {
	dt, err := agreedSampleTime(call, found)
	if err != nil {
		return transfer{}, err
	}
	tustin := call.Given("discretize") && call.Choice("discretize", "tustin", "zoh") == "tustin"
	switch {
	case call.Given("prewarp") && !tustin:
		return transfer{}, errors.New("prewarp is given, but the design is not discretized by tustin")
	case !call.Given("discretize") && found.Continuous:
		return transfer{}, errors.New("the file says that it is in continuous time; give discretize and the sample time")
	case !call.Given("discretize") && found.UnclearDelay:
		return transfer{}, errUnclearDelay
	case found.StateSpace != nil:
		return discreteMatrices(found.StateSpace, call, dt, tustin)
	case !call.Given("discretize"):
		return design.Product(found.Sections, dt)
	case found.Layout != coefficients.Ratio || len(found.Sections) > 1:
		return transfer{}, errors.New("only b and a can be discretized")
	case dt == 0:
		return transfer{}, errNoSampleTime
	case tustin:
		return design.Tustin(found.Sections[0].B, found.Sections[0].A, dt, bind.Positive(call, "prewarp"))
	}
	return design.ZeroOrderHold(found.Sections[0].B, found.Sections[0].A, dt)
}

var errUnclearDelay = errors.New("num is shorter than den, so its meaning is open; pad it with zeros in front if it is in falling powers of z, " +
	"as for MATLAB's tf, or at the end if it is in powers of z^-1, as for filter; for polynomials in s, say so")

// agreedSampleTime returns that of the arguments or of the file, and 0 if neither has one.
func agreedSampleTime(call *cell.Call, found *coefficients.Design) (float64, error) {
	dt := cmp.Or(sampleTime(call), found.SampleTime)
	if stated := found.SampleTime; stated != 0 && math.Abs(stated-dt) > 1e-4*dt {
		return 0, fmt.Errorf("the sample time is given as %g s, but the coefficients come with %g s", dt, stated)
	}
	return dt, nil
}

func discreteMatrices(system *design.StateSpace, call *cell.Call, dt float64, tustin bool) (h transfer, err error) {
	switch {
	case !call.Given("discretize"):
	case dt == 0:
		err = errNoSampleTime
	case call.Given("prewarp"):
		err = errors.New("prewarp is for b and a, not for matrices")
	case tustin:
		system, err = system.Bilinear(dt)
	default:
		system, err = system.Held(dt)
	}
	if err != nil {
		return h, err
	}
	return fromMatrices(system, dt)
}

// storedIntegers reads a list of integers, or the array in the file of that name.
func storedIntegers(call *cell.Call, name string, target filter.Target) ([]int64, error) {
	if _, isPath := call.Value(name).(starlark.String); !isPath {
		return call.Ints(name), nil
	}
	width := 16
	if target.CMSISType() == "q31" {
		width = 32
	}
	integers, reading, err := coefficients.ReadIntegers(call.Path(name), width)
	printReading(call, reading)
	return integers, err
}

func saveMethod() cell.Method[implementation] {
	return cell.Method[implementation]{
		Name: "save", Summary: "Writes the filter as C, as Verilog, or as a file of FIR taps.",
		Details: "A `.h` file has the coefficients, a reference function, and golden vectors that the firmware must reproduce bit for bit. " +
			"A `.v` file is a module that takes one sample in a cycle; `lp_bench.v` is a test bench for `lp.v`, with those vectors. " +
			"A `.coe` file is for Xilinx's FIR Compiler.",
		Parameters: []cell.Parameter{{Name: "path",
			Doc: "a file name that ends in `.h`, `.v` or `.coe`; the names in the file start with its own"}},
		Example: `f.save("lp.h")`,
		Run: func(f implementation, call *cell.Call) (starlark.Value, error) {
			var text []byte
			var err error
			path := call.OutputPath("path")
			tested, isBench := strings.CutSuffix(strings.ToLower(path), "_bench.v")
			switch ending := strings.ToLower(filepath.Ext(path)); {
			case ending == ".h":
				text, err = export.Header(call.Context, f, path)
			case isBench:
				text, err = export.Bench(call.Context, f, export.ModuleName(tested+".v"))
			case ending == ".v":
				text = export.Verilog(f, export.ModuleName(strings.ToLower(path)))
			case ending == ".coe":
				text, err = export.COE(f)
			default:
				call.Reject("path", "a name that ends in .h, .v or .coe")
			}
			if err != nil {
				return nil, err
			}
			return nil, atomicfile.Write(path, text)
		},
	}
}
