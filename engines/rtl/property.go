package rtl

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"assay/engines/base/source"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/token"
)

// bareProperty takes off what people paste along with a property: assert property ( ... );
func bareProperty(text string) string {
	text = strings.TrimSuffix(strings.TrimSpace(text), ";")
	tokens := token.Scan(text)
	if len(tokens) > 2 && tokens[1].Text == ":" {
		tokens = tokens[2:]
	}
	isStatement := len(tokens) > 4 && (tokens[0].Text == "assert" || tokens[0].Text == "assume") && tokens[1].Text == "property"
	if isStatement && tokens[len(tokens)-1].Text == ")" {
		text = text[tokens[2].Offset+1 : tokens[len(tokens)-1].Offset]
	}
	return strings.TrimSpace(text)
}

// checkBrackets makes sure that a text stays within the assertion that is put around it.
func checkBrackets(file source.File) error {
	tokens := token.Scan(file.Text)
	if len(tokens) == 0 {
		return file.ErrorAt(0, 0, "the property is empty")
	}
	var open []token.Token
	for _, t := range tokens {
		switch rest := file.Text[t.Offset:]; {
		case strings.HasPrefix(rest, "=>") && !strings.HasSuffix(file.Text[:t.Offset], "|"):
			const message = "=> is no operator; write |=> for the next cycle, |-> for the same one, or >= to compare"
			return file.ErrorAtOffset(t.Offset, message)
		case t.Text == "(":
			open = append(open, t)
		case t.Text == ")" && len(open) == 0:
			return file.ErrorAtOffset(t.Offset, "this ) closes nothing")
		case t.Text == ")":
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return file.ErrorAtOffset(open[0].Offset, "this ( is not closed")
	}
	return nil
}

// A place is how results name an assertion without a label: perhaps its instance, its file and line, and perhaps a count.
var place = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([^?]+?):(\d+)(?::\d+)?(?:#\d+)?$`) })

// ParsePlace reads a property that is given as file:line, which a column may follow.
func ParsePlace(text string) (at source.Position, found bool) {
	match := place().FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return at, false
	}
	line, err := strconv.Atoi(match[2])
	return source.Position{File: match[1], Line: line}, err == nil
}

// byPlace finds the property that spans a line. The file's folders may be left out.
func byPlace(g *graph.Graph, at source.Position) *graph.Property {
	var found []*graph.Property
	for _, property := range g.Properties {
		start, end := property.Span.Start, property.Span.End
		sameFile := absolute(start.File) == absolute(at.File) || strings.HasSuffix(start.File, string(filepath.Separator)+at.File)
		if sameFile && start.Line <= at.Line && at.Line <= max(start.Line, end.Line) {
			found = append(found, property)
		}
	}
	switch len(found) {
	case 0:
		return &graph.Property{Err: fmt.Errorf("%s has no assertion, assumption or cover at %s", g.Top, at)}
	case 1:
		return found[0]
	}
	return &graph.Property{Err: fmt.Errorf("%d properties are at %s, such as %q and %q; give the full name", len(found), at, found[0].Name,
		found[1].Name)}
}

// looksLikeLabel reports whether a text may name a property of the source.
func looksLikeLabel(text string) bool {
	if _, isPlace := ParsePlace(text); isPlace {
		return true
	}
	isForeign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_$.[]", r)
	}
	return text != "" && !strings.ContainsAny(text[:1], "0123456789$") && !strings.ContainsFunc(text, isForeign)
}

// names returns the labels, and then the signals.
func names(g *graph.Graph) (list []string) {
	for _, property := range g.Properties {
		list = append(list, property.Name)
	}
	for _, signal := range g.Signals {
		list = append(list, signal.Name)
	}
	return list
}

// byLabel finds a property by its full name, by its label alone if only one has it, or by its place.
func byLabel(g *graph.Graph, label string) *graph.Property {
	var found []*graph.Property
	for _, property := range g.Properties {
		if property.Name == label || g.Top+"."+property.Name == label {
			return property
		}
		if strings.HasSuffix(property.Name, "."+label) {
			found = append(found, property)
		}
	}
	if at, isPlace := ParsePlace(label); isPlace {
		return byPlace(g, at)
	}
	switch len(found) {
	case 0:
		return nil
	case 1:
		return found[0]
	}
	const format = "%d assertions have the label %s, such as %s and %s; give the full name"
	return &graph.Property{Err: fmt.Errorf(format, len(found), label, found[0].Name, found[1].Name)}
}

func askedLabel(index int) string { return fmt.Sprintf("assay$property%d", index) }

// propertyFile returns the text of a property as errors show it.
func propertyFile(texts []string, index int) source.File {
	if len(texts) == 1 {
		return source.File{Name: PropertyFile, Text: texts[index]}
	}
	return source.File{Name: fmt.Sprintf("property %d", index+1), Text: texts[index]}
}

// takeProperty removes a property that was given as text from those of the source.
func takeProperty(g *graph.Graph, index int, text string) *graph.Property {
	at := slices.IndexFunc(g.Properties, func(p *graph.Property) bool { return p.Name == askedLabel(index) })
	if at < 0 {
		return nil
	}
	property := g.Properties[at]
	g.Properties = slices.Delete(g.Properties, at, at+1)
	property.Name, property.Text = strings.Join(strings.Fields(text), " "), text
	return property
}

// PropertyFile is the name under which a graph's Files have the text of the one property that was given to Load.
const PropertyFile = "property"
