// Package workload holds what the endurance benchmark measures and the tests of
// e2e/limits assert on: inputs of any size for each reader, checks that never
// end, and an endless mix of everyday cells.
package workload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"assay/engines/aig/aiger"
	"assay/engines/base/files/csvfile"
	"assay/engines/base/source"
	"assay/engines/btor2"
	"assay/engines/dsverifier/outfile"
	"assay/engines/filter/coefficients"
	"assay/engines/logic"
	"assay/engines/rtl"
	"assay/engines/solver/script"
	"assay/engines/trace/vcd"
	"assay/engines/uclid"
	"assay/workbench/notebook"
)

// A Reader is one kind of input, with a way to write it in any size.
type Reader struct {
	File  string                // a name for the input, whose extension tells the kind
	Usual int                   // the size of a large input in everyday use
	Text  func(size int) string // valid input, with as many of its main item
	Read  func(ctx context.Context, path string) error
}

// Readers returns one for each kind of input.
func Readers() []Reader {
	return []Reader{
		{"counterexample.out", 2000, counterexampleText, func(_ context.Context, path string) error {
			_, err := outfile.Read(path)
			return err
		}},
		{"model.ucl", 500, modelText, func(ctx context.Context, path string) error {
			_, err := uclid.ReadFiles(ctx, uclid.Options{}, path)
			return err
		}},
		{"script.smt2", 2000, scriptText, fromText(func(_ context.Context, file source.File) error {
			_, err := script.Read(logic.NewStore(), file)
			return err
		})},
		{"circuit.btor2", 5000, wordCircuitText, fromText(func(ctx context.Context, file source.File) error {
			_, err := btor2.Read(ctx, file)
			return err
		})},
		{"circuit.aag", 10000, bitCircuitText, fromText(func(ctx context.Context, file source.File) error {
			parsed, err := aiger.Read(file)
			if err == nil {
				_, err = parsed.Model(ctx)
			}
			return err
		})},
		{"dump.vcd", 20000, dumpText, readDump},
		{"property.sva", 50, propertyText, fromText(func(ctx context.Context, file source.File) error {
			design := source.File{Name: "m.v", Text: "module m (input clk, input [15:0] a); endmodule"}
			_, err := rtl.Load(ctx, rtl.Sources{Texts: []source.File{design}, Top: "m"}, file.Text)
			return err
		})},
		{"design.v", 100, designText, func(ctx context.Context, path string) error {
			_, err := rtl.Load(ctx, rtl.Sources{Files: []string{path}, Top: "m"})
			return err
		}},
		{"list.f", 200, listText, func(ctx context.Context, path string) error {
			design := source.File{Name: "m.v", Text: "module m (input clk); endmodule"}
			_, err := rtl.Load(ctx, rtl.Sources{Lists: []string{path}, Texts: []source.File{design}, Top: "m"})
			return err
		}},
		{"table.csv", 5000, tableText, fromText(func(ctx context.Context, file source.File) error {
			_, err := csvfile.Parse(ctx, file, csvfile.Options{Header: true})
			return err
		})},
		{"notebook.ipynb", 200, notebookText, func(_ context.Context, path string) error {
			_, err := notebook.Read(path)
			return err
		}},
		{"taps.txt", 400, tapsText, func(_ context.Context, path string) error {
			_, err := coefficients.Load(path, coefficients.Request{})
			return err
		}},
	}
}

func fromText(parse func(context.Context, source.File) error) func(context.Context, string) error {
	return func(ctx context.Context, path string) error {
		file, err := source.Read(path, uclid.MaxFileSize)
		if err != nil {
			return err
		}
		return parse(ctx, file)
	}
}

func readDump(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	reader, err := vcd.NewReader(ctx, path, file)
	if err != nil {
		return err
	}
	for _, variable := range reader.Variables {
		reader.Watch(variable.Code)
	}
	for err == nil {
		_, err = reader.Next()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// repeat writes format count times, with each index in turn for %[1]d.
func repeat(count int, format string) string {
	var text strings.Builder
	for index := range count {
		fmt.Fprintf(&text, format, index)
	}
	return text.String()
}

func counterexampleText(samples int) string {
	return fmt.Sprintf(`VERIFICATION FAILED
Counterexample Data:
  Property = ZERO_INPUT_LIMIT_CYCLE
  Numerator  = { 1 }
  Denominator  = { 1  0  0.875 }
  X Size = %d
  Implementation = <3,4>
  Realization = DFI
  Dynamic Range = {-1,1}
  Initial States = { 0  0.125  0.25 }
  Inputs = { %s}
  Outputs = { %s}
`, samples, strings.Repeat("0 ", samples), strings.Repeat("-0.125 -0.25 0.125 0.25 ", samples/4))
}

func modelText(variables int) string {
	return "module main {\n" + repeat(variables, "  var x%[1]d : integer;\n  invariant above%[1]d : x%[1]d >= 0;\n") +
		"  init {\n" + repeat(variables, "    x%[1]d = 0;\n") +
		"  }\n  next {\n" + repeat(variables, "    if (x%[1]d < %[1]d) { x%[1]d' = x%[1]d + 1; }\n") + "  }\n}\n"
}

func scriptText(assertions int) string {
	return "(declare-fun f (Int) Int)\n" + repeat(assertions, "(declare-const x%[1]d Int)\n(assert (< (f x%[1]d) %[1]d))\n") +
		"(check-sat)\n"
}

func dumpText(times int) string {
	return "$scope module m $end\n" + repeat(times/100, "$var wire 8 c%[1]d s%[1]d [7:0] $end\n") +
		"$upscope $end\n$enddefinitions $end\n" +
		repeat(times, "#%d\nb1010 c0\nb11 c1\n")
}

func propertyText(terms int) string {
	return "@(posedge clk) a == 0 |-> " + repeat(terms, "a != %d ##1 ") + "a == 0"
}

func designText(registers int) string {
	return "module m (input clk, input [15:0] a);\n" +
		repeat(registers, "  reg [15:0] r%[1]d;\n  always @(posedge clk) if (a != %[1]d) r%[1]d <= r%[1]d + a;\n") + "endmodule\n"
}

func listText(options int) string {
	return repeat(options, "// option %[1]d\n+define+MACRO%[1]d=%[1]d\n")
}

func tableText(rows int) string {
	return "cycle,name,gain\n" + repeat(rows, "%[1]d,\"row, %[1]d\",%[1]d.5\n")
}

func notebookText(cells int) string {
	const cell = `{"cell_type": "code", "metadata": {}, "source": ["x = %[1]d\n", "x"], "execution_count": %[1]d, "outputs": [` +
		`{"output_type": "execute_result", "execution_count": %[1]d, "metadata": {}, "data": {"text/plain": ["%[1]d"]}}]},`
	return `{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [` + strings.TrimSuffix(repeat(cells, cell), ",") + "]}"
}

func tapsText(taps int) string { return "b = [" + repeat(taps, "0.00%d1, ") + "]\n" }

// wordCircuitText is a chain of registers, each of which adds the input to the one before.
func wordCircuitText(registers int) string {
	var text strings.Builder
	text.WriteString("1 sort bitvec 16\n2 sort bitvec 1\n3 input 1\n4 state 1\n")
	for state := 5; state < 5+3*registers; state += 3 {
		fmt.Fprintf(&text, "%d state 1\n%d add 1 3 %d\n%d next 1 %[1]d %[2]d\n", state, state+1, max(state-3, 4), state+2)
	}
	return text.String()
}

// bitCircuitText is a chain of gates, each with an input of its own, written from the last to the first.
func bitCircuitText(gates int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "aag %d %d 0 1 %[2]d\n", 2*gates, gates)
	for input := 1; input <= gates; input++ {
		fmt.Fprintln(&text, 2*input)
	}
	fmt.Fprintln(&text, 4*gates)
	for gate := gates; gate > 0; gate-- {
		fmt.Fprintln(&text, 2*(gates+gate), 2*(gates+gate-1)+1, 2*gate)
	}
	return text.String()
}
