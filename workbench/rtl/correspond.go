package rtl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/base/source"
	"assay/engines/formal"
	"assay/engines/logic"
	"assay/engines/rtl/model"
	"assay/workbench/cell"
	"assay/workbench/correspond"
	"assay/workbench/result"
)

func correspondMethod() cell.Method[*design] {
	parameters := withChecking(resetWords{
		reset:  "they are released for good after that, and a specification that has them too is reset alike",
		cycles: "None is one cycle",
	}, correspond.Parameters("design", "a signal", "SVA text or a label")...)
	return cell.Method[*design]{
		Name: "corresponds", Summary: correspond.Summary, Details: correspond.Details,
		Parameters: append(parameters, synthesisParameter(), simulatorParameter(), result.CertificateParameter()),
		Returns:    "a design_correspondence",
		Example: `late = rtl.parse("""module late (input clk, go, input [31:0] x, output reg [31:0] total = 1);
  reg busy = 0; reg [31:0] held;
  always @(posedge clk) begin busy <= go; held <= x; if (busy) total <= total * held; end
endmodule""")
prompt = rtl.parse("""module prompt (input clk, input [31:0] x, output reg [31:0] total = 1);
  always @(posedge clk) total <= total * x;
endmodule""")
expect(late.corresponds(prompt, flush="!go"), "proved")`,
		Run: (*design).corresponds,
	}
}

func (d *design) corresponds(call *cell.Call) (starlark.Value, error) {
	specification, isDesign := designClass().From(call.Value("specification"))
	if !isDesign {
		call.Reject("specification", "a design")
	}
	question := formal.Correspondence{
		Pipeline: formal.Question{
			Sources: forEngine(call, d.sources), Options: optionsOf(call),
			Properties: optionalStrings(call, "invariants"), Assume: optionalStrings(call, "assume"),
		},
		Specification: forEngine(call, specification.sources),
		Shared:        correspond.Shared(call), Issue: optionalString(call, "issue"), Driving: correspond.Options(call),
	}
	question.NoInvariants = call.Given("invariants") && len(question.Pipeline.Properties) == 0
	found, err := formal.Correspond(call.Context, question)
	if err != nil {
		return nil, err
	}
	scope := scopeOf(found.Pipeline)
	shown, err := scope.Signals(call.Context, optionalStrings(call, "show"))
	if err != nil {
		return nil, err
	}
	return correspondenceClass().New(correspond.NewReport(found.Result, found.Pipeline.System.Store, scope, shown, "cycle")), nil
}

// scopeOf reads the names of the signals in a model's cone.
func scopeOf(m *model.Model) result.Scope {
	return result.Scope{Name: m.Graph.Top, Read: func(_ context.Context, text source.File) (logic.Term, error) {
		name := strings.TrimSpace(text.Text)
		var names []string
		for _, signal := range m.Graph.Signals {
			if m.Cone.Contains(signal.Node) && signal.Name == name {
				return m.Term(signal.Node), nil
			}
			names = append(names, signal.Name)
		}
		if slices.Contains(names, name) {
			return logic.None, fmt.Errorf("the shared state does not depend on %s, so the trace does not have it", name)
		}
		return logic.None, fmt.Errorf("there is no signal %s%s", name, source.Suggestion(name, names))
	}}
}

func correspondenceClass() *cell.Class[*correspond.Report] {
	return correspond.Class("design_correspondence", pipelineTraceClass())
}

func pipelineTraceClass() *cell.Class[*result.Trace] {
	class := result.TraceClass(result.TraceWords{
		Step: "cycle", Expression: "the name of a signal that the shared state depends on",
		Details: "A run of a pipeline, with the cycles of flushing that show what went wrong. " +
			"One bit is a bool, and more are an unsigned int.",
	})
	class.Name = "pipeline_trace"
	return class
}
