// Package rtl loads Verilog and SystemVerilog designs, and gets runs of them.
//
// [Load] has slang elaborate the sources (package slang) and lowers the result
// (package lower) to a guarded graph (package graph), with the properties that were
// asked for. A run (package replay) then comes from a test bench through Icarus,
// from any simulator's dump, or from a table of inputs. Package testbench runs
// simulators, and writes the bench that shows a run to one.
package rtl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"assay/engines/base/source"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/lower"
)

// Sources say what a design is made of. They are compiled in the order Lists, Files, Texts.
type Sources struct {
	Texts      []source.File
	Files      []string
	Lists      []string          // files of arguments, as -f takes them
	Includes   []string          // folders
	Libraries  []string          // files, as -v takes them, or folders, as -y does
	Extensions []string          // of the files in those folders, besides .v and .sv
	Defines    map[string]string // see Assignment for empty values
	Parameters map[string]string // of the top module, as Verilog expressions
	Top        string            // may be "" if only one module is not instantiated
	BlackBoxes []string          // modules whose outputs take any value
	// Cuts, unless it is nil, reports whether the instance with a name in a module is a black box too.
	Cuts func(module, instance string) bool
	// CutsSignal, unless it is nil, reports whether the readers of a signal see any value.
	CutsSignal func(g *graph.Graph, name string) bool
	Timing     graph.Timing
	// Yosys reads the sources as Yosys does, where that differs from the standard: see lower.Options. It also skips translate_off.
	Yosys bool
	// Edit, unless it is nil, changes each graph that is made of the sources, as the commands of a script do.
	Edit func(*graph.Graph) error
}

// A Design is an elaborated top module.
type Design struct {
	*graph.Graph
	Asked   []*graph.Property // one for each property given to Load; none has an Err
	Sources Sources           // with the lists read and Top filled in
	texts   []string          // what was given to Load for Asked
}

// Load elaborates a design. Each property is the label or the file:line of an assertion in the
// source, or SVA text that is read as if it stood at the end of the top module.
func Load(ctx context.Context, sources Sources, properties ...string) (*Design, error) {
	sources, err := sources.expanded()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "assay-rtl-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	c, err := newCompilation(scratch, sources)
	if err != nil {
		return nil, err
	}
	if err := c.findRoots(ctx); err != nil {
		return nil, err
	}
	texts := make([]string, len(properties))
	for i, property := range properties {
		texts[i] = bareProperty(property)
	}
	for i := range texts {
		if err := checkBrackets(propertyFile(texts, i)); err != nil {
			return nil, err
		}
	}
	// What looks like a label is first taken as one, and only then as a signal or a named property.
	design, err := c.load(ctx, texts, looksLikeLabel)
	if err != nil || !slices.Contains(design.Asked, nil) {
		return design, err
	}
	labelled := design.Graph
	design, err = c.load(ctx, texts, func(text string) bool { return byLabel(labelled, text) != nil })
	var fault *source.Error
	if errors.As(err, &fault) && looksLikeLabel(fault.LineText) && slices.Contains(texts, fault.LineText) {
		fault.Message = "no assertion has this label, and no signal this name" + source.Suggestion(fault.LineText, names(labelled))
	}
	return design, err
}

// Retimed loads the design again with another timing. It also returns, for each property of d, the same one of the new design.
func (d *Design) Retimed(ctx context.Context, timing graph.Timing) (*Design, map[*graph.Property]*graph.Property, error) {
	sources := d.Sources
	sources.Timing = timing
	retimed, err := Load(ctx, sources, d.texts...)
	if err != nil {
		return nil, nil, err
	}
	byName, twins := map[string]*graph.Property{}, map[*graph.Property]*graph.Property{}
	for _, p := range retimed.Properties {
		byName[p.Name] = p
	}
	for _, p := range d.Properties {
		twins[p] = byName[p.Name]
	}
	for i, p := range d.Asked {
		twins[p] = retimed.Asked[i]
	}
	return retimed, twins, nil
}

// load leaves a nil in Design.Asked for a label that no assertion has.
func (c *compilation) load(ctx context.Context, texts []string, isLabel func(string) bool) (*Design, error) {
	if err := c.addProperties(texts, isLabel); err != nil {
		return nil, err
	}
	tree, err := c.elaborate(ctx)
	if err != nil {
		return nil, c.explain(err)
	}
	g, err := lower.Lower(ctx, tree, c.top(tree), lower.Options{
		BlackBoxes: c.BlackBoxes, Cuts: c.Cuts, CutsSignal: c.CutsSignal, Timing: c.Timing, Yosys: c.Yosys,
	})
	if err != nil {
		return nil, err
	}
	if err := checkParameters(g, c.Parameters); err != nil {
		return nil, err
	}
	if c.Edit != nil {
		if err := c.Edit(g); err != nil {
			return nil, err
		}
	}
	design := &Design{Graph: g, Sources: c.Sources, texts: texts, Asked: make([]*graph.Property, len(texts))}
	for i, text := range texts {
		if isLabel(text) {
			design.Asked[i] = byLabel(g, text)
		} else {
			design.Asked[i] = takeProperty(g, i, text)
		}
		switch asked := design.Asked[i]; {
		case asked != nil && asked.Err != nil:
			return nil, asked.Err
		case asked == nil && !isLabel(text):
			return nil, fmt.Errorf("%q is not one property", text)
		}
	}
	return design, nil
}

func checkParameters(g *graph.Graph, given map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, found := g.Parameters[name]; !found {
			suggestion := source.Suggestion(name, slices.Sorted(maps.Keys(g.Parameters)))
			return fmt.Errorf("%s has no parameter %s that can be set%s", g.Top, name, suggestion)
		}
	}
	return nil
}

// Clock returns the clock with a name such as "clk" or "negedge clk". For ""
// it returns the design's only clock, which is zero if it has no registers.
func (d *Design) Clock(name string) (graph.Clock, error) {
	clocks := d.Clocks()
	var names, inputs []string
	for _, clock := range clocks {
		names = append(names, d.ClockName(clock))
	}
	name = strings.Join(strings.Fields(name), " ")
	switch {
	case name == "" && len(clocks) > 1:
		return graph.Clock{}, fmt.Errorf("the clock could be any of %s; name it", strings.Join(names, ", "))
	case name == "" && len(clocks) == 1:
		return clocks[0], nil
	case name == "":
		return graph.Clock{}, nil
	case slices.Contains(names, "negedge "+name) && !slices.Contains(names, "posedge "+name):
		name = "negedge " + name
	}
	name, falling := strings.CutPrefix(strings.TrimPrefix(name, "posedge "), "negedge ")
	for _, signal := range d.Signals {
		if signal.Direction != graph.In || signal.Width != 1 {
			continue
		}
		if signal.Name == name {
			return graph.Clock{Node: signal.Node, Falling: falling}, nil
		}
		inputs = append(inputs, signal.Name)
	}
	return graph.Clock{}, fmt.Errorf("%s has no one-bit input %s to be its clock%s", d.Top, name, source.Suggestion(name, inputs))
}
