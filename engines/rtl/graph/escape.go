package graph

import "strings"

// NeedsEscape reports whether Verilog can write a declared name only after a backslash.
func NeedsEscape(name string) bool {
	return name != "" && (name[0] == '$' || '0' <= name[0] && name[0] <= '9' || strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && r != '$' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}))
}

// Reference returns a signal's name, which selects may follow, as Verilog must
// write it: with the parts that were declared as escaped identifiers escaped again.
func (g *Graph) Reference(name string) string {
	if len(g.Escaped) == 0 || name == "" {
		return name
	}
	part, rest := "", name
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], ".[") {
		if g.Escaped[name[:end]] {
			part, rest = `\`+name[:end]+" ", name[end:]
			break
		}
	}
	own, below, found := strings.Cut(rest, ".")
	if !found {
		return part + own
	}
	return part + own + "." + g.Reference(below)
}
