package cell

import (
	"strings"

	"go.starlark.net/starlark"
)

// maxDepth is how deep Repr follows nested containers.
const maxDepth = 200

// Repr returns the value as Starlark prints it, and whether that is all of it:
// it stops after about limit bytes. Unlike Value.String, it is safe on a
// container of any depth, and on one that holds the same part very many times.
func Repr(value starlark.Value, limit int) (text string, whole bool) {
	printer := printer{limit: limit}
	printer.value(value)
	text = printer.text.String()
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…", false
	}
	return text, true
}

// Brief returns a value short enough to quote in an error.
func Brief(value starlark.Value) string {
	text, _ := Repr(value, 60)
	return text
}

type printer struct {
	text  strings.Builder
	limit int
	path  []starlark.Value // the containers being printed; nil for a tuple, which cannot be compared
}

func (p *printer) value(value starlark.Value) {
	switch value := value.(type) {
	case *starlark.List:
		p.container(value, value, "[", "]", p.value)
	case *starlark.Set:
		p.container(value, value, "set([", "])", p.value)
	case starlark.Tuple:
		closing := ")"
		if len(value) == 1 {
			closing = ",)"
		}
		p.container(nil, value, "(", closing, p.value)
	case *starlark.Dict:
		p.container(value, value, "{", "}", func(key starlark.Value) {
			item, _, _ := value.Get(key)
			p.value(key)
			p.text.WriteString(": ")
			p.value(item)
		})
	case starlark.String:
		p.text.WriteString(value[:min(len(value), p.limit)].String())
	case *starlark.Function:
		p.text.WriteString("<function " + strings.TrimSpace(value.Name()) + ">")
	default:
		p.text.WriteString(value.String())
	}
}

func (p *printer) container(identity starlark.Value, items starlark.Iterable, opening, closing string, print func(starlark.Value)) {
	p.text.WriteString(opening)
	defer p.text.WriteString(closing)
	for _, outer := range p.path {
		if outer == identity && identity != nil || len(p.path) >= maxDepth {
			p.text.WriteString("...")
			return
		}
	}
	p.path = append(p.path, identity)
	separator := ""
	for item := range starlark.Elements(items) {
		if p.text.Len() > p.limit {
			break
		}
		p.text.WriteString(separator)
		separator = ", "
		print(item)
	}
	p.path = p.path[:len(p.path)-1]
}
