package cli

import (
	"reflect"
	"slices"
	"testing"

	"go.starlark.net/starlark"

	"assay/workbench/cell"
	"assay/workbench/dsp"
)

func TestEveryFilterOptionHasItsFlag(t *testing.T) {
	cells, module := newCaller(&invocation{context: t.Context()}), dsp.Module().Value()
	design, err := cells.call(module, "tf", starlark.Tuple{starlark.Float(0.5)})
	if err != nil {
		t.Fatal(err)
	}
	implemented, err := cells.call(design, "fixed", texts("q15"))
	if err != nil {
		t.Fatal(err)
	}
	check := func(function starlark.Value, groups ...any) {
		covered := []string{"path", "text", "kind", "plant", "timeout"} // the file, --cmsis, --plant and --timeout
		for _, group := range groups {
			for field := range reflect.TypeOf(group).Fields() {
				covered = append(covered, field.Tag.Get("cell"))
			}
		}
		for _, parameter := range function.(*cell.Builtin).Parameters() {
			if !slices.Contains(covered, parameter.Name) {
				t.Errorf("%s of %v has no flag", parameter.Name, function)
			}
		}
	}
	check(attribute(module, "load"), readingFlags{})
	check(attribute(design, "fixed"), formatFlags{}, modeFlags{})
	check(attribute(design, "cmsis"), modeFlags{})
	check(attribute(design, "word_length"), heldFormats{}, searchFlags{}, modeFlags{}, questionFlags{})
	check(attribute(implemented, "check"), questionFlags{})
}
