package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layout lists, for each folder, the others that its code may import. The longest folder that
// holds a file decides. Code may always import from that folder itself, and, but for the kernel, from engines/base.
var layout = map[string]string{
	"engines/base":        "",
	"engines/logic":       "",
	"engines/sat":         "",
	"engines/trace":       "engines/logic",
	"engines/system":      "engines/logic engines/trace",
	"engines/aig":         "engines/logic engines/system engines/sat",
	"engines/solver":      "engines/logic engines/aig engines/sat",
	"engines/temporal":    "engines/logic engines/system",
	"engines/certificate": "engines/logic engines/system engines/aig",
	"engines/check":       systems + " engines/sat engines/aig engines/solver engines/certificate",

	// A front end knows no engine.
	"engines/uclid": systems + " engines/temporal",
	"engines/rtl":   systems + " engines/temporal",
	"engines/btor2": systems,

	// These put questions to the model checker.
	"engines/control":   questions + " engines/uclid",
	"engines/handproof": questions,
	"engines/flushing":  questions,
	"engines/formal":    questions + " engines/rtl engines/flushing",
	"engines/sby":       questions + " engines/rtl engines/formal",
	"engines/hardware":  questions + " engines/rtl engines/formal engines/fixed engines/filter",
	"engines/bugfix":    questions + " engines/rtl engines/formal",

	"engines/fixed":      "",
	"engines/filter":     questions + " engines/fixed engines/dsverifier",
	"engines/dsverifier": "engines/fixed engines/filter",

	"kernel":    "",
	"plotting":  "engines/trace",
	"install":   "",
	"notebooks": "",
	"main.go":   "workbench/cli",
	"bench":     "engines kernel workbench install notebooks",
	"e2e":       "install notebooks",

	"workbench":        "engines plotting kernel install notebooks",
	"workbench/cell":   "plotting workbench/farm/inputs",
	"workbench/result": cells + " " + questions + " engines/aig engines/btor2",
	"workbench/dsp":    cells + " " + questions + " engines/fixed engines/filter engines/dsverifier engines/hardware workbench/rtl",
	"workbench/uclid":  cells + " " + questions + " engines/uclid engines/control engines/handproof engines/flushing workbench/correspond",
	"workbench/rtl": cells + " " + questions + " engines/rtl engines/formal engines/sby engines/bugfix engines/flushing " +
		"engines/uclid/write workbench/correspond",
}

const (
	systems   = "engines/logic engines/system engines/trace"
	questions = systems + " engines/temporal engines/solver engines/check"
	cells     = "plotting workbench/cell workbench/display workbench/listing workbench/query workbench/result"
)

// onlyIn lists the folders to which a library is confined.
var onlyIn = map[string][]string{
	"C":                          {},
	"go.starlark.net":            {"workbench"},
	"github.com/go-zeromq":       {"kernel"},
	"gonum.org/v1/plot":          {"plotting"},
	"github.com/go-air/gini":     {}, // it is an oracle for tests
	"github.com/alecthomas/kong": {"workbench/cli"},
}

func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

// folderOf returns the entry of the layout that decides for a file, or "".
func folderOf(file string) (longest string) {
	for folder := range layout {
		if within(file, folder) && len(folder) > len(longest) {
			longest = folder
		}
	}
	return longest
}

func allowed(file, imported string) bool {
	if own, found := strings.CutPrefix(imported, "assay/"); found {
		folder := folderOf(file)
		if within(own, "engines/base") {
			return folder != "kernel"
		}
		return folder != "" && within(own, append(strings.Fields(layout[folder]), folder)...)
	}
	for library, folders := range onlyIn {
		if within(imported, library) && !within(file, folders...) {
			return false
		}
	}
	return true
}

func TestImportsPointOneWay(t *testing.T) {
	if allowed("engines/fixed/x.go", "assay/plotting") || allowed("engines/fixed/x.go", "go.starlark.net/starlark") {
		t.Fatal("the rules let an engine import the workbench's libraries")
	}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Base(path) == "node_modules" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !allowed(filepath.ToSlash(path), imported) {
				t.Errorf("%s must not import %s", path, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// What checks a proof must not use what searched for it, even through other packages.
func TestCheckersShareNoCodeWithSearch(t *testing.T) {
	for checker, forbidden := range map[string][]string{
		"./engines/certificate":      {"engines/sat", "engines/solver", "engines/check", "engines/aig/reduce", "engines/aig/mapping"},
		"./engines/certificate/lrat": {"engines/sat", "engines/aig", "engines/logic"},
		"./engines/system":           {"engines/sat", "engines/aig", "engines/solver"},
	} {
		listed, err := exec.CommandContext(t.Context(), "go", "list", "-deps", checker).Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, dependency := range strings.Fields(string(listed)) {
			if within(strings.TrimPrefix(dependency, "assay/"), forbidden...) {
				t.Errorf("%s depends on %s", checker, dependency)
			}
		}
	}
}
