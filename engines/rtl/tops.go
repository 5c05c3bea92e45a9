package rtl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/engines/base/source"
	"assay/engines/rtl/graph"
)

// severalTops is the error that names the modules which nothing instantiates.
type severalTops []string

func (tops severalTops) Error() string {
	return fmt.Sprintf("the top module could be any of %s; name it", strings.Join(tops, ", "))
}

const (
	topsModule = "assay$tops"
	maxTops    = 16 // more than so many are a library, of which the user means one
)

// LoadChecked is Load for a question about all the properties of the sources. If several modules could be the top, it takes
// each that has a property, as a simulator would. Two or more then stand in a module of Assay's, as instances with their own names.
func LoadChecked(ctx context.Context, sources Sources) (*Design, error) {
	design, ambiguity := Load(ctx, sources)
	tops, ambiguous := errors.AsType[severalTops](ambiguity)
	if !ambiguous || len(tops) > maxTops || len(sources.Parameters) > 0 {
		return design, ambiguity
	}
	var checked []*Design
	for _, top := range tops {
		sources.Top = top
		design, err := Load(ctx, sources)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), ambiguity)
		}
		if len(design.Properties) > 0 || slices.ContainsFunc(design.Omissions, func(o graph.Omission) bool { return !o.Harmless }) {
			checked = append(checked, design)
		}
	}
	if len(checked) == 1 {
		return checked[0], nil
	}
	if len(checked) == 0 || slices.ContainsFunc(checked, func(d *Design) bool { return !d.hasPlainPorts() }) {
		return nil, ambiguity
	}
	if cuts := sources.Cuts; cuts != nil { // a top module is no instance of the user's
		sources.Cuts = func(module, instance string) bool { return module != topsModule && cuts(module, instance) }
	}
	sources.Top, sources.Texts = topsModule, append(slices.Clip(sources.Texts), around(checked))
	return Load(ctx, sources)
}

// hasPlainPorts reports whether each port of the top module is an output, or an input that a vector can drive.
func (d *Design) hasPlainPorts() bool {
	return len(d.Interfaces) == 0 && !slices.ContainsFunc(d.Signals, func(s graph.Signal) bool {
		return s.Direction == graph.InOut || s.Direction == graph.In && len(s.Dimensions) > 0
	})
}

// around returns a module with an instance of each design's top, and an input for each of theirs.
func around(designs []*Design) source.File {
	var inputs, instances []string
	for _, d := range designs {
		var connections []string
		for _, signal := range d.Signals {
			if signal.Direction == graph.In {
				outer := fmt.Sprintf(`\%s$%s `, d.Top, signal.Name)
				inputs = append(inputs, fmt.Sprintf("input wire [%d:0] %s", signal.Width-1, outer))
				connections = append(connections, fmt.Sprintf(`.\%s (%s)`, signal.Name, outer))
			}
		}
		instances = append(instances, fmt.Sprintf(`  \%s  \%[1]s (%s);`, d.Top, strings.Join(connections, ", ")))
	}
	text := fmt.Sprintf("module %s (%s);\n%s\nendmodule\n", topsModule, strings.Join(inputs, ", "), strings.Join(instances, "\n"))
	return source.File{Name: "the top modules", Text: text}
}
