package session

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"assay/engines/base/source"
	"assay/workbench/cell"
)

var (
	// magicLine matches `%%name variable options`, where an option is told from the variable by its =.
	magicLine = regexp.MustCompile(`^%%(\w*)[ \t]*(?:([\pL_][\pL\d_]*)(?:[ \t,]+|$))?([^=].*)?$`)
	// modelLine matches whatever may be meant as such a line: the magic's name, the next word, and an = after that.
	modelLine = regexp.MustCompile(`^\s*%+[ \t]*(\w+)[ \t]+([\pL_][\pL\d_]*)[ \t]*(=?)`)
	question  = regexp.MustCompile(`^(?:\?+\s*([%\pL\d_.]*)|([%\pL\d_.]+)\s*\?+)$`)
)

// evaluate runs a cell of any kind: a question, a magic or plain Starlark.
func (e *execution) evaluate(file source.File) (starlark.Value, error) {
	code := strings.TrimLeftFunc(file.Text, unicode.IsSpace)
	if match := question.FindStringSubmatch(strings.TrimSpace(code)); match != nil {
		return e.session.answer(match[1] + match[2])
	}
	if asked, found := strings.CutSuffix(strings.TrimSpace(code), "?"); found && !strings.HasPrefix(code, "%") {
		if name := locate(asked).name; strings.Contains(name, callSuffix) { // as in h.fixed("<2,14>").overflow?
			return e.session.answer(name)
		}
	}
	if !strings.HasPrefix(code, cell.MagicPrefix) {
		value, err := e.run(file, e.session.globals)
		if fault, ok := errors.AsType[syntax.Error](err); ok && fault.Pos.Filename() == file.Name {
			e.session.unbindModel(file.Line(int(fault.Pos.Line))) // it may be a magic that is mistyped, or not on the first line
		}
		return value, err
	}
	head, _, _ := strings.Cut(code, "\n")
	scope := maps.Clone(e.session.globals) // in which the options can still use the variable's old value
	e.session.unbindModel(head)
	magic, err := e.session.readMagic(file)
	if err != nil {
		return nil, err
	}
	if magic.name == "time" {
		defer e.startTimer()()
		return e.evaluate(magic.body)
	}
	value, err := e.callMagic(magic, scope)
	if err == nil && magic.variable != "" {
		err = liveGlobals{globals: e.session.globals}.SetKey(starlark.String(magic.variable), value)
	}
	return value, err
}

// A magicCell is a cell that starts with a magic.
type magicCell struct {
	name, variable string
	body           source.File
	// call is Starlark that calls _ with the options, which may use variables. It is laid out so that they keep their columns.
	call source.File
}

func (s *Session) readMagic(file source.File) (magicCell, error) {
	code := strings.TrimLeftFunc(file.Text, unicode.IsSpace)
	start := len(file.Text) - len(code)
	head, _, _ := strings.Cut(code, "\n")
	match := magicLine.FindStringSubmatch(strings.TrimSpace(head))
	if match == nil {
		return magicCell{}, file.ErrorAtOffset(start, "want a first line of the form %%magic variable option=value, option=value")
	}
	name, variable, options := match[1], match[2], match[3]
	switch {
	case name == "time" && variable+options != "":
		return magicCell{}, file.ErrorAtOffset(start, "%%time takes its code on the lines below")
	case name != "time" && s.magics[name] == nil:
		return magicCell{}, file.ErrorAtOffset(start, "there is no magic %%"+name+s.magicHint(name))
	}
	linesBefore := strings.Repeat("\n", strings.Count(file.Text[:start], "\n"))
	call := "_(" + strings.Repeat(" ", len(match[0])-len(options)-2) + options + "\n)"
	return magicCell{
		name: name, variable: variable,
		body: source.File{Name: file.Name, Text: linesBefore + code[len(head):]},
		call: source.File{Name: file.Name, Text: linesBefore + call},
	}, nil
}

// callMagic changes scope, which must be a copy of the globals.
func (e *execution) callMagic(magic magicCell, scope starlark.StringDict) (starlark.Value, error) {
	scope["_"] = e.session.magics[magic.name].WithBody(magic.body)
	return e.run(magic.call, scope)
}

// unbindModel forgets the variable that a magic's line names, even if the line is faulty.
// Otherwise the cells after a failed magic would check the model as it was before the edit.
func (s *Session) unbindModel(line string) {
	match := modelLine.FindStringSubmatch(line)
	if match == nil || match[1] == "time" || slices.Contains([]string{"True", "False", "None"}, match[2]) {
		return
	}
	isOption := func(parameter cell.Parameter) bool { return parameter.Name == match[2] }
	if magic := s.magics[match[1]]; match[3] != "" && magic != nil && slices.ContainsFunc(magic.Parameters(), isOption) {
		return
	}
	delete(s.globals, match[2])
	s.unbound[match[2]] = true
}

func (s *Session) magicNames() []string {
	return slices.Sorted(slices.Values(append(slices.Collect(maps.Keys(s.magics)), "time")))
}

func (s *Session) magicHint(name string) string {
	if nearest := source.Nearest(name, s.magicNames()); nearest != "" {
		return "; did you mean %%" + nearest + "?"
	}
	return "; there are %%" + strings.Join(s.magicNames(), ", %%")
}
