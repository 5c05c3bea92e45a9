// Package slang has the slang compiler elaborate a design, and reads the syntax tree that it writes as JSON.
//
// The JSON is not a stable format, so each field of it is checked against a table (schema.go). It also
// leaves out a few facts, such as which conversions are casts. Those come from the sources with their
// macros expanded (expansion.go), and never from the text that the user wrote, where a macro may hide them.
package slang

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"assay/engines/base/source"
	"assay/engines/base/tool"
	"assay/engines/base/verdict"
)

// oldestVersion is the first slang whose JSON has default clocking and default disable.
const oldestVersion = 11

// Simulators accept more than the standard does, and designs rely on it. The
// analysis pass is off because it rejects faults that need not lie in a property's cone.
var lenient = []string{
	"--single-unit", "--libraries-inherit-macros", "--timescale", "1ns/1ps", "--disable-analysis",
	"--allow-hierarchical-const", "--allow-genblk-reference", "--relax-enum-conversions", "--relax-string-conversions",
	"-Wnone", "-Wno-index-oob", "-Wno-range-oob", "-Wno-range-width-oob", "--diag-column-unit", "byte",
	"-Werror=protected-envelope", // slang skips encrypted text, which may drive anything
}

// allowEarlyUse lets a name be used before it is declared. It can also change what a name means; see [Tree.checkEarlyUses].
const allowEarlyUse = "--allow-use-before-declare"

// A Job says what slang is to compile.
type Job struct {
	Scratch string   // a folder to write to
	Files   *Files   // what the user calls the sources
	Sources []string // the arguments that name the sources and libraries
	Options []string // the other arguments
}

// Check returns the first error that slang finds in the sources.
func (j Job) Check(ctx context.Context) error {
	if err := requireVersion(ctx); err != nil {
		return err
	}
	_, err := j.run(ctx, allowEarlyUse)
	return err
}

// Tops returns the names of the modules that nothing instantiates. It leaves faults in the design to Elaborate.
func (j Job) Tops(ctx context.Context) ([]string, error) {
	output, err := j.run(ctx, allowEarlyUse)
	_, list, found := strings.Cut(output, "Top level design units:")
	if !found {
		return nil, cmp.Or(requireVersion(ctx), err)
	}
	list, _, _ = strings.Cut(strings.ReplaceAll(list, "\r", ""), "\n\n")
	return strings.Fields(list), nil
}

// Elaborate returns the design. The tree may run slang again, so the context and the scratch folder must outlive its use.
func (j Job) Elaborate(ctx context.Context) (*Tree, error) {
	// On a small design, starting slang takes longer than its work, so its other runs go beside this one.
	var beside sync.WaitGroup
	var tooOld error
	beside.Go(func() { tooOld = requireVersion(ctx) })
	early := j.expandEarly(ctx, &beside)
	tree, err := j.elaborate(ctx, early)
	beside.Wait()
	if tooOld != nil {
		return nil, tooOld
	}
	var fault *source.Error
	if !errors.As(err, &fault) {
		return tree, err
	}
	j.Options = append(slices.Clip(j.Options), allowEarlyUse)
	tree, err = j.elaborate(ctx, early)
	if err != nil {
		return nil, err
	}
	return tree, tree.checkEarlyUses()
}

func (j Job) elaborate(ctx context.Context, early *earlyExpansion) (*Tree, error) {
	path := filepath.Join(j.Scratch, "tree.json")
	integers := filepath.Join(j.Scratch, "types.sv")
	dependencies := filepath.Join(j.Scratch, "read.txt")
	includes := filepath.Join(j.Scratch, "included.txt")
	if err := os.WriteFile(integers, []byte(plainIntegers), 0o600); err != nil {
		return nil, err
	}
	_, err := j.run(ctx, "--ast-json", path, "--ast-json-source-info", "--ast-json-detailed-types",
		"--disable-instance-caching", // with it, the ports of a repeated module would refer to nothing
		"--module-deps", dependencies, "--include-deps", includes, integers)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > verdict.LimitsOf(ctx).Memory/2 {
		const advice = "choose a smaller top module, or raise ASSAY_MEMORY"
		return nil, fmt.Errorf("the elaborated design takes %d MB, more than half of the memory limit; %s", info.Size()>>20, advice)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	tree, err := decode(ctx, data, j.Files)
	if err != nil {
		return nil, err
	}
	list, err := os.ReadFile(dependencies)
	if err != nil {
		return nil, err
	}
	var parsed []string
	for line := range strings.Lines(string(list)) {
		if path := realPath(strings.TrimSpace(line)); path != realPath(integers) {
			parsed = append(parsed, path)
		}
	}
	tree.findPlainIntegers()
	tree.expansion = newExpansion(ctx, j, parsed, early, len(tree.nodes))
	return tree, tree.noteSources(dependencies, includes)
}

// requireVersion refuses a slang that is too old.
func requireVersion(ctx context.Context) error {
	program, err := tool.Slang.Find()
	if err != nil {
		return err
	}
	output, err := tool.Command(ctx, program, "--version").Output()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var major int
	if err == nil {
		_, err = fmt.Sscanf(string(output), "slang version %d.", &major)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%s does not say which version of slang it is: %w", program, err)
	case major < oldestVersion:
		return fmt.Errorf("%s is slang %d, and Assay needs %d or later; run `assay setup`", program, major, oldestVersion)
	}
	return nil
}

// run returns what slang printed, and its first error.
func (j Job) run(ctx context.Context, arguments ...string) (string, error) {
	program, err := tool.Slang.Find()
	if err != nil {
		return "", err
	}
	report := filepath.Join(j.Scratch, "diagnostics"+arguments[0]+".json") // runs for different ends may overlap
	var printed, complaints strings.Builder
	command := tool.Command(ctx, program, slices.Concat(lenient, []string{"--diag-json", report}, arguments, j.Sources, j.Options)...)
	command.Stdout, command.Stderr = &printed, &complaints
	err = command.RunWithin(verdict.LimitsOf(ctx).Memory)
	output, complaint := printed.String(), strings.TrimSpace(complaints.String())
	switch {
	case err == nil || ctx.Err() != nil:
		return output, ctx.Err()
	case strings.Contains(complaint+output, "bad_alloc"):
		const advice = "choose a smaller top module, or raise ASSAY_MEMORY"
		return output, errors.New("slang needs more than the memory limit for these sources; " + advice)
	case strings.HasPrefix(err.Error(), "signal:") && complaint == "":
		return output, fmt.Errorf("slang failed (%w); it may have run out of memory, or of stack on a very long expression", err)
	}
	var diagnostics []struct{ Severity, Message, Location string }
	if data, readErr := os.ReadFile(report); readErr == nil && json.Unmarshal(data, &diagnostics) == nil {
		for _, diagnostic := range diagnostics {
			if diagnostic.Severity == "error" || diagnostic.Severity == "fatal error" {
				return output, j.Files.diagnose(diagnostic.Location, diagnostic.Message)
			}
		}
	}
	return output, fmt.Errorf("slang failed (%w): %.500s", err, complaint)
}

// diagnose turns a message at file:line:column into an error.
func (f *Files) diagnose(location, message string) error {
	if strings.HasPrefix(message, "protected envelopes") {
		message = "encrypted text cannot be read; leave this source out, and name its module as a black box"
	}
	parts := strings.Split(location, ":")
	if len(parts) < 3 {
		return errors.New(message)
	}
	line, _ := strconv.Atoi(parts[len(parts)-2])
	column, _ := strconv.Atoi(parts[len(parts)-1])
	path := strings.Join(parts[:len(parts)-2], ":")
	if strings.HasPrefix(path, "<") { // a define or a parameter
		return &source.Error{Position: source.Position{File: "the defines and parameters"}, Message: message}
	}
	return f.errorAt(point{path, int32(line), int32(column)}, message)
}
