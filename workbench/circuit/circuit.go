// Package circuit is the cell module for BTOR2 and AIGER files, the formats of the hardware
// model checking competitions. `assay check` calls the same functions.
package circuit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"go.starlark.net/starlark"

	"assay/engines/aig/aiger"
	"assay/engines/base/source"
	"assay/engines/btor2"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/workbench/cell"
	"assay/workbench/result"
)

// A Circuit is a loaded file.
type Circuit struct {
	file   source.File
	format string // "BTOR2" or "AIGER"
	system *system.System
	named  map[string]logic.Term
	stems  []string // the name of each property in the file, where several may have one
	notes  []string // about how it was read
	terms  int      // in the store just after loading
	bits   *aiger.Model

	writeWitness func(w io.Writer, property int, stimulus *system.Stimulus, last int) error
}

const example = "counter = circuit.parse(\"\"\"\n" +
	"1 sort bitvec 4\n2 sort bitvec 1\n3 input 2 enable\n4 zero 1\n5 state 1 count\n6 init 1 5 4\n" +
	"7 inc 1 5\n8 ite 1 3 7 5\n9 next 1 5 8\n10 constd 1 3\n11 eq 2 5 10\n12 bad 11 three\n\"\"\")"

// Module describes what cells reach as circuit.
func Module() cell.Module {
	return cell.Module{
		Name:    "circuit",
		Summary: "Circuits in BTOR2 and AIGER, the formats of the hardware model checking competitions.",
		Functions: []cell.Function{{
			Name: "load", Summary: "Reads a BTOR2 or an AIGER file.",
			Details:    "A file is AIGER if it ends in .aig or .aag or starts with such a header, and otherwise BTOR2.",
			Parameters: []cell.Parameter{{Name: "file", Doc: "a file name"}}, Returns: "a circuit",
			Run: func(call *cell.Call) (starlark.Value, error) {
				paths := call.Paths("file")
				if len(paths) != 1 {
					return nil, errors.New("a circuit is one file; check one at a time")
				}
				file, err := source.Read(paths[0], max(btor2.MaxFileSize, aiger.MaxFileSize))
				if err != nil {
					return nil, err
				}
				loaded, err := load(call.Context, file)
				return result.Return(circuitClass(), loaded, err)
			},
		}, {
			Name: "parse", Summary: "Reads BTOR2, or AIGER in its ASCII form, from a string.",
			Parameters: []cell.Parameter{{Name: "text", Doc: "the lines of a file"}}, Returns: "a circuit", Example: example,
			Run: func(call *cell.Call) (starlark.Value, error) {
				loaded, err := load(call.Context, source.File{Name: "text", Text: call.String("text")})
				return result.Return(circuitClass(), loaded, err)
			},
		}},
		Classes: []cell.Described{circuitClass(), reportClass(), traceClass()},
	}
}

func isAIGER(file source.File) bool {
	text := strings.TrimSpace(file.Text)
	marks := []string{filepath.Ext(file.Name), "." + text[:min(len(text), len("aag"))]}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.EqualFold(mark, ".aig") || strings.EqualFold(mark, ".aag") })
}

func load(ctx context.Context, file source.File) (*Circuit, error) {
	if !isAIGER(file) {
		words, err := btor2.Read(ctx, file)
		if err != nil {
			return nil, err
		}
		c := &Circuit{file: file, format: "BTOR2", system: words.System, named: words.Named, writeWitness: words.WriteWitness}
		c.terms = c.system.Store.Len()
		c.distinguishProperties()
		return c, nil
	}
	parsed, err := aiger.Read(file)
	if err != nil {
		return nil, err
	}
	bits, err := parsed.Model(ctx)
	if err != nil {
		return nil, err
	}
	c := &Circuit{file: file, format: "AIGER", system: bits.System, named: bits.Named, bits: bits, writeWitness: bits.WriteWitness}
	c.terms = c.system.Store.Len()
	c.distinguishProperties()
	if parsed.OutputsAreBad() && len(parsed.Outputs) > 0 {
		c.notes = []string{"the file states no property, so each output is taken as a bad state, as before AIGER 1.9"}
	}
	return c, nil
}

// distinguishProperties adds the label of its witness to each property that shares its name, as in ok#b2, since
// results are looked up by name. Yosys names an assertion after its line, so all those of a loop share one.
func (c *Circuit) distinguishProperties() {
	c.stems = c.propertyNames()
	uses := map[string]int{}
	for _, name := range c.stems {
		uses[name]++
	}
	for index, label := range c.system.PropertyLabels() {
		if uses[c.stems[index]] > 1 {
			c.system.Properties[index].Name = c.stems[index] + "#" + label
		}
	}
}

// isCalled reports whether a name selects a property. One that several share in the file selects them all.
func (c *Circuit) isCalled(property int, name string) bool {
	return name == c.system.Properties[property].Name || name == c.stems[property]
}

// renewed keeps a circuit from growing with each check. A store never frees a term, so once checks have
// doubled it the file is read again. It returns a copy, by which a result keeps its own store.
func (c *Circuit) renewed(ctx context.Context) (*Circuit, error) {
	const slack = 500 // terms
	if c.system.Store.Len() > 2*c.terms+slack {
		// The timeout is for the check, which answers unknown if it is too short.
		fresh, err := load(context.WithoutCancel(ctx), c.file)
		if err != nil {
			return nil, err
		}
		*c = *fresh
	}
	return new(*c), nil
}

// signal returns the term of a name in the file.
func (c *Circuit) signal(_ context.Context, text source.File) (logic.Term, error) {
	name := strings.TrimSpace(text.Text)
	if term, found := c.named[name]; found {
		return term, nil
	}
	return logic.None, fmt.Errorf("there is no signal %s%s", name, source.Suggestion(name, c.signals()))
}

func (c *Circuit) signals() []string { return slices.Sorted(maps.Keys(c.named)) }

func (c *Circuit) propertyNames() []string {
	names := make([]string, len(c.system.Properties))
	for i, property := range c.system.Properties {
		names[i] = property.Name
	}
	return names
}

func (c *Circuit) String() string {
	s := c.system
	counts := []string{
		result.Count(len(s.Inputs), "input"), result.Count(len(s.State), "state variable"),
		result.Count(len(s.Constraints), "constraint"), result.Count(len(s.Properties), "property"),
	}
	return fmt.Sprintf("%s circuit %s: %s", c.format, s.Name, english.WordSeries(counts, "and"))
}

func circuitClass() *cell.Class[*Circuit] {
	export := result.ExportMethod(`counter.export("counter.aig")`, func(c *Circuit, _ *cell.Call) (*system.System, error) {
		return c.system, nil
	})
	return &cell.Class[*Circuit]{
		Name: "circuit", Summary: "A BTOR2 or an AIGER file. Its properties are its bad states and its justice properties.",
		Attributes: []cell.Attribute[*Circuit]{
			{Name: "format", Doc: `"BTOR2" or "AIGER"`, Get: func(c *Circuit) starlark.Value { return cell.String(c.format) }},
			{Name: "properties", Doc: "their names: the file's own, or else b0, b1 and so on for bad states and j0, j1 and so on for justice",
				Get: func(c *Circuit) starlark.Value { return cell.Strings(c.propertyNames()) }},
			{Name: "signals", Doc: "the names that a trace can show",
				Get: func(c *Circuit) starlark.Value { return cell.Strings(c.signals()) }},
		},
		Methods: append(checkMethods(), export),
		String:  (*Circuit).String,
	}
}
