package uclid

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/source"
	"assay/plotting"
	"assay/workbench/cell"
)

func textTopic() topic {
	return topic{classes: []cell.Described{listingClass()}, methods: []cell.Method[*Model]{{
		Name: "replace", Summary: "Returns a model in which one piece of the text is different, such as one with a seeded bug.",
		Details:    "It is an error if `old` occurs more than once, or not at all. No file is changed.",
		Parameters: []cell.Parameter{{Name: "old", Doc: "the text to find"}, {Name: "new", Doc: "what takes its place"}},
		Returns:    "a model", Example: `expect(counter.replace("n == 3", "n == 4").bmc(5), "refuted")`,
		Run: func(m *Model, call *cell.Call) (starlark.Value, error) {
			files, err := replaceOnce(m.files, call.String("old"), call.String("new"))
			if err != nil {
				return nil, err
			}
			changed, err := load(call.Context, m.options, files)
			return wrapped(modelClass(), changed, err)
		},
	}, {
		Name: "listing", Summary: "Shows the model's text with line numbers.",
		Parameters: []cell.Parameter{{Name: "module", Default: "None", Doc: "the one module to show; None shows all the text"}},
		Returns:    "a listing", Example: `counter.listing("main")`,
		Run: func(m *Model, call *cell.Call) (starlark.Value, error) {
			if call.Given("module") {
				parts, err := m.listModule(call.String("module"))
				return wrapped(listingClass(), parts, err)
			}
			var parts listing
			for _, file := range m.files {
				parts = append(parts, excerpt{file, 1})
			}
			return listingClass().New(parts), nil
		},
	}}}
}

func replaceOnce(files []source.File, old, replacement string) ([]source.File, error) {
	if old == "" {
		return nil, fmt.Errorf("the text to find is empty")
	}
	changed, count := slices.Clone(files), 0
	for index, file := range changed {
		text := strings.ReplaceAll(file.Text, "\r\n", "\n")
		count += strings.Count(text, old)
		changed[index].Text = strings.Replace(text, old, replacement, 1)
	}
	switch {
	case count == 0:
		return nil, fmt.Errorf("the model's text does not contain %q", old)
	case count > 1:
		return nil, fmt.Errorf("the model's text contains %q %d times; give more of its surroundings", old, count)
	}
	return changed, nil
}

type listing []excerpt

type excerpt struct {
	source.File
	firstLine int
}

func (e excerpt) numbered() string {
	lines := []string{e.Name}
	for index, line := range strings.Split(strings.TrimRight(e.Text, "\r\n"), "\n") {
		if line = strings.TrimRight(line, "\r"); line != "" || len(lines) > 1 {
			lines = append(lines, fmt.Sprintf("%3d  %s", e.firstLine+index, line))
		}
	}
	return strings.Join(lines, "\n")
}

func (m *Model) listModule(name string) (listing, error) {
	modules, err := modulesOf(m.files)
	if err != nil {
		return nil, err
	}
	var parts listing
	var names []string
	for _, module := range modules {
		if names = append(names, module.Name.Text); module.Name.Text == name {
			parts = append(parts, excerpt{source.File{Name: module.Position().File, Text: module.Source()}, module.Position().Line})
		}
	}
	if parts == nil {
		return nil, fmt.Errorf("there is no module %s; there are %s", name, strings.Join(names, ", "))
	}
	return parts, nil
}

func listingClass() *cell.Class[listing] {
	return &cell.Class[listing]{
		Name: "listing", Summary: "A model's text with line numbers.",
		Attributes: []cell.Attribute[listing]{{Name: "text", Doc: "without the numbers", Get: func(parts listing) starlark.Value {
			var all []string
			for _, part := range parts {
				all = append(all, part.Text)
			}
			return cell.String(strings.Join(all, "\n"))
		}}},
		View: func(parts listing) plotting.View {
			var page plotting.Page
			for _, part := range parts {
				page = append(page, plotting.CodeBlock(part.numbered()))
			}
			return page
		},
	}
}
