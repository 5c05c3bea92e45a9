package sby

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/engines/base/source"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/monitor"
)

// An edit is a command that changes the elaborated design. It is given the command's place in the .sby file.
type edit struct {
	at    line
	apply func(g *graph.Graph, at source.Position) error
}

// A role is Yosys's name for a kind of property.
type role string

// rolesOf returns the roles of the statements with a keyword.
func rolesOf(keyword string) []role {
	if keyword == "assert" {
		return []role{"assert", "live"}
	}
	return []role{"assume", "fair"}
}

func roleOf(g *graph.Graph, p *graph.Property) role {
	if p.Kind == graph.Cover {
		return "cover"
	}
	roles := rolesOf(p.Kind.String())
	if isLiveness(g, p) {
		return roles[1]
	}
	return roles[0]
}

// isLiveness reports whether only an endless run can break a property. One that a finite run can break too counts as safety.
func isLiveness(g *graph.Graph, p *graph.Property) bool {
	if p.Err == nil && p.Consequent.IsBounded() && p.Antecedent.IsBounded() {
		return false
	}
	m, err := monitor.Compile(g, p)
	if err != nil { // it is reported as not checked, in the mode that its text suggests
		return strings.Contains(p.Text, "s_eventually")
	}
	return m.CanStarve() && !m.CanFail()
}

// A pattern is the simplest kind of Yosys's selections: modules, or objects in them, by names with wildcards.
type pattern struct {
	module, object       string
	onlyWires, onlyCells bool
}

func parsePattern(text string) (pattern, error) {
	module, object, hasModule := strings.Cut(text, "/")
	if !hasModule && (strings.HasPrefix(text, "w:") || strings.HasPrefix(text, "c:") || strings.HasPrefix(text, "n:")) {
		module, object = "*", text
	}
	onlyWires, onlyCells := strings.HasPrefix(object, "w:"), strings.HasPrefix(object, "c:")
	for _, prefix := range []string{"w:", "c:", "n:", `\`} {
		object = strings.TrimPrefix(object, prefix)
	}
	p := pattern{strings.TrimPrefix(module, `\`), object, onlyWires, onlyCells}
	if strings.ContainsAny(p.module+p.object, `%@:=$/\`) {
		return p, fmt.Errorf("the selection %s is not supported; want MODULE or MODULE/NAME, perhaps with wildcards", text)
	}
	return p, nil
}

func matches(wildcard, name string) bool {
	found, _ := path.Match(wildcard, name) // a faulty pattern matches only itself
	return found || wildcard == name
}

// selects reports whether the pattern matches a hierarchical name, as an object of some instance above it.
// That is what Yosys does once the design is flattened, and before that for an object of the innermost one.
func (p pattern) selects(g *graph.Graph, name string) bool {
	for end := len(name); ; {
		end = strings.LastIndexByte(name[:end], '.')
		module, isInstance := g.Top, true
		if end >= 0 {
			module, isInstance = g.Instances[name[:end]]
		}
		if isInstance && matches(p.module, module) {
			object := name[end+1:]
			if p.object == "" || matches(p.object, object) {
				return true
			}
		}
		// Without a dot, a pattern is about one module, and not about the instances in it.
		if end < 0 || isInstance && !strings.Contains(p.object, ".") {
			return false
		}
	}
}

// namesInstance reports whether the pattern selects the instance with a name in a module.
func (p pattern) namesInstance(module, instance string) bool {
	return matches(p.module, module) && matches(p.object, instance)
}

// placeOf returns the module in which an instance stands, and its name there, which includes those of generate blocks.
func placeOf(g *graph.Graph, path string) (module, name string) {
	for end := strings.LastIndexByte(path, '.'); end >= 0; end = strings.LastIndexByte(path[:end], '.') {
		if module, isInstance := g.Instances[path[:end]]; isInstance {
			return module, path[end+1:]
		}
	}
	return g.Top, path
}

// cut lets the signals that the pattern selects take any value in each cycle. Its instances are black boxes already.
func (p pattern) cut(g *graph.Graph, at source.Position) error {
	found := false
	for path := range g.Instances {
		found = found || !p.onlyWires && p.namesInstance(placeOf(g, path))
	}
	for index, signal := range g.Signals {
		if p.onlyCells || signal.Node == graph.None || !p.selects(g, signal.Name) {
			continue
		}
		if g.Memory(signal.Node) != nil {
			return fmt.Errorf("cutpoint: %s is a memory, which cannot be cut", signal.Name)
		}
		found = true
		g.Cut(index, graph.Cause{Position: at, Message: signal.Name + " is cut, and takes any value in each cycle"})
	}
	if !found {
		return errors.New("cutpoint: no signal or instance has this name")
	}
	return nil
}

// A change is what a chformal, or an option of a read, does to some properties.
type change struct {
	roles    []role    // none is all
	patterns []pattern // likewise
	where    func(*graph.Property) bool

	remove  bool
	swapped []role // assertions become assumptions, and the reverse
	skip    int
}

func (c change) selects(g *graph.Graph, p *graph.Property) bool {
	name := p.Name
	if !p.Labelled {
		name = strings.TrimPrefix(p.Instance+".$unnamed", ".")
	}
	named := slices.ContainsFunc(c.patterns, func(pattern pattern) bool { return pattern.selects(g, name) })
	return (named || c.patterns == nil) && (c.roles == nil || slices.Contains(c.roles, roleOf(g, p))) && (c.where == nil || c.where(p))
}

func (c change) apply(g *graph.Graph, at source.Position) error {
	var kept []*graph.Property
	for _, p := range g.Properties {
		selected := c.selects(g, p)
		if selected && c.remove {
			message := "the script removes this, at " + at.String()
			g.Omissions = append(g.Omissions, graph.Omission{
				Cause: graph.Cause{Position: p.Span.Start, Message: message}, Keyword: p.Kind.String(), Harmless: true,
			})
			continue
		}
		kept = append(kept, p)
		if !selected {
			continue
		}
		if c.skip > 0 {
			g.Postpone(p, c.skip, graph.Cause{Position: at,
				Message: fmt.Sprintf("properties are skipped in the first %d %ss", c.skip, g.Timing.Unit())})
		}
		if slices.Contains(c.swapped, roleOf(g, p)) {
			p.Kind = map[graph.PropertyKind]graph.PropertyKind{graph.Assert: graph.Assume, graph.Assume: graph.Assert}[p.Kind]
		}
	}
	g.Properties = kept
	return nil
}
