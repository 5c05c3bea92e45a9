package testbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"assay/engines/base/source"
	"assay/engines/base/tool"
	"assay/engines/rtl/token"
)

// A Simulator is a program that runs Verilog, by the name that results give it.
type Simulator string

// The simulators.
const (
	Icarus    Simulator = "Icarus Verilog"
	Verilator Simulator = "Verilator"
)

const benchFile = "bench.v"

// hangsAfter ends a simulation whose time does not advance, as in a loop without delay outside the cone.
// A bench of Assay's takes a fraction of a second, so this decides no verdict on a busy machine.
const hangsAfter = time.Minute

// runBench runs a bench of Assay's on the project's design, and returns what it printed.
func (p *Project) runBench(ctx context.Context, simulator Simulator, bench string, lenient bool) (string, error) {
	var simulate func(context.Context) (string, error)
	var err error
	if simulator == Verilator {
		simulate, err = p.buildVerilator(ctx, bench)
	} else {
		simulate, err = p.buildIcarus(ctx, bench, lenient)
	}
	if err != nil {
		return "", err
	}
	limited, cancel := context.WithTimeout(ctx, hangsAfter)
	defer cancel()
	output, err := simulate(limited)
	output = p.withNames(output)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", fmt.Errorf("%s did not finish; the design may have a loop without delay", simulator)
	case err != nil:
		return "", fmt.Errorf("%s cannot run the design: %.300s", simulator, firstLine(output))
	}
	return output, nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

var benchError = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)/bench\.v:(\d+): +(?:error|sorry)`) })

// buildIcarus compiles a bench with a preprocessed copy of the design. If lenient, it leaves out each
// line of the bench that names something which Icarus cannot find, such as a signal of a bound module.
func (p *Project) buildIcarus(ctx context.Context, bench string, lenient bool) (func(context.Context) (string, error), error) {
	program, err := tool.Icarus.Find()
	if err != nil {
		return nil, err
	}
	units, err := p.copies("", inert)
	if err != nil {
		return nil, err
	}
	whole, err := p.preprocessed(ctx, program, units)
	if err != nil {
		return nil, err
	}
	design, err := p.write("whole.v", inert(whole))
	if err != nil {
		return nil, err
	}
	compile := func(files ...string) (*icarus, error) {
		path, err := p.write(benchFile, bench)
		if err != nil {
			return nil, err
		}
		return p.compileFiles(ctx, program, []string{benchModule}, append(files, path))
	}
	compiler, err := compile(design)
	fault, rejected := errors.AsType[CompileError](err)
	if shorter := withoutFaultyLines(bench, fault.output); lenient && shorter != bench {
		bench = shorter
		compiler, err = compile(design)
	}
	if err != nil && rejected { // the units have the user's lines, so their error says more
		_, placed := compile(units...)
		err = samePlaced(err, placed)
	}
	return func(ctx context.Context) (string, error) { return compiler.simulate(ctx) }, err
}

// samePlaced returns the error in the user's own files if it is the one that the preprocessed design has.
// They may have another, as in a macro that holds what only the preprocessed copy has lost.
func samePlaced(preprocessed, placed error) error {
	first, isPlaced := errors.AsType[*source.Error](preprocessed)
	second, _ := errors.AsType[*source.Error](placed)
	switch {
	case !isPlaced:
		return cmp.Or(placed, preprocessed)
	case second != nil && second.Message == first.Message:
		return placed
	}
	return CompileError{error: errors.New(strings.Replace(first.Message, " this:", " the sources:", 1))}
}

// withoutFaultyLines empties the lines of a bench that reach into the design and that the compiler's output blames.
func withoutFaultyLines(bench, output string) string {
	lines := strings.Split(bench, "\n")
	for _, match := range benchError().FindAllStringSubmatch(output, -1) {
		number, _ := strconv.Atoi(match[1])
		if number >= 1 && number <= len(lines) && strings.Contains(lines[number-1], "assay_design.") {
			lines[number-1] = ""
		}
	}
	return strings.Join(lines, "\n")
}

func (p *Project) buildVerilator(ctx context.Context, bench string) (func(context.Context) (string, error), error) {
	program, err := tool.Verilator.Find()
	if err != nil {
		return nil, err
	}
	units, err := p.copies("-v", inert)
	if err != nil {
		return nil, err
	}
	whole, err := p.preprocessedByVerilator(ctx, program, units)
	if err != nil {
		return nil, err
	}
	design, err := p.write("whole.v", inert(whole))
	if err != nil {
		return nil, err
	}
	path, err := p.write(benchFile, bench)
	if err != nil {
		return nil, err
	}
	// Unless signals are public, Verilator 5.006 gives a bench that sets a register its own copy of it.
	output, err := p.execute(ctx, program,
		"--binary", "--public-flat-rw", "--timescale", "1ns/1ps", "-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-BLKANDNBLK",
		"--top-module", benchModule, "--Mdir", p.path("verilated"), "-o", "simulation", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0",
		design, path)
	if err != nil {
		return nil, p.verilatorFault(ctx, output)
	}
	built := p.path(filepath.Join("verilated", "simulation"))
	return func(ctx context.Context) (string, error) { return p.execute(ctx, built) }, nil
}

func (p *Project) preprocessedByVerilator(ctx context.Context, program string, units []string) (string, error) {
	units = slices.DeleteFunc(units, func(argument string) bool { return argument == "-v" })
	command := tool.Command(ctx, program,
		slices.Concat([]string{"-E"}, prefixed("-I", p.Includes), prefixed("-D", p.Defines), units)...)
	var complaints tail
	command.Stderr = &complaints
	whole, err := command.Output()
	if err != nil {
		return "", p.verilatorFault(ctx, string(complaints.text))
	}
	return token.Blank(string(whole), token.Blanking{Immediate: true, Dumping: true}), nil
}

func (p *Project) verilatorFault(ctx context.Context, output string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, rest, found := strings.Cut(output, "%Error"); found {
		output = strings.TrimPrefix(rest, ": ")
	}
	message := fmt.Errorf("Verilator cannot compile the sources: %.300s", firstLine(p.withNames(output))) //nolint:staticcheck // a name
	return CompileError{message, output}
}

// inert returns a design's text without the system calls that would end the simulation or
// write a file, and without the functions of formal verification, which simulators lack.
func inert(text string) string {
	var result strings.Builder
	tokens, copied := token.Scan(text), 0
	for i := 0; i < len(tokens); i++ {
		start, replacement := tokens[i].Offset, standIn(tokens[i].Text)
		switch qualifiers := freeQualifiers(tokens[i:]); {
		case qualifiers > 0:
			i, replacement = i+qualifiers-1, " "
		case replacement == "":
			continue
		default:
			i = endOfCall(tokens, i)
		}
		end := tokens[i].Offset + len(tokens[i].Text)
		result.WriteString(text[copied:start] + replacement + strings.Repeat("\n", strings.Count(text[start:end], "\n")))
		copied = end
	}
	return result.String() + text[copied:]
}

// freeQualifiers counts the words of Yosys's rand or rand const at the start of some tokens, if reg follows them.
func freeQualifiers(tokens []token.Token) int {
	count := 0
	for count < len(tokens) && (tokens[count].Text == "rand" || tokens[count].Text == "const") {
		count++
	}
	if count == len(tokens) || tokens[count].Text != "reg" {
		return 0
	}
	return count
}

// standIn returns what takes the place of a call of a system task or function, or "" if the call stays.
func standIn(name string) string {
	switch name {
	case "$finish", "$stop", "$exit", "$fatal", "$error", "$writememh", "$writememb":
		return `$info("")` // which may also stand outside a process, as $fatal may
	case "$fopen", "$system", "$past", "$rose", "$fell", "$stable", "$changed", "$initstate", "$anyconst", "$anyseq":
		return "1'b0"
	}
	return ""
}

// endOfCall returns the last token of the call whose name is at a place.
func endOfCall(tokens []token.Token, name int) int {
	if name+1 == len(tokens) || tokens[name+1].Text != "(" {
		return name
	}
	depth := 0
	for i := name + 1; i < len(tokens); i++ {
		switch tokens[i].Text {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return name
}

// Confirm runs a bench from Write, and reports whether every expectation was met. Its error says why the simulator could not run it.
func (p *Project) Confirm(ctx context.Context, simulator Simulator, bench string) (confirmed bool, output string, err error) {
	output, err = p.runBench(ctx, simulator, bench, false)
	return strings.Contains("\n"+output, "\n"+reproduced), output, err
}
