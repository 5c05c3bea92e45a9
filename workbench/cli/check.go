package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize/english"
	"go.starlark.net/starlark"

	"assay/engines/base/source"
	"assay/workbench/cell"
	"assay/workbench/result"
)

// checkCommand loads files with a cell function, and calls one method of what that returns.
type checkCommand struct {
	Files []string `arg:"" optional:"" name:"file" help:"The files, in order. Their ending says what language they are in."`

	verdictFlags
	exportFlags
	manyFlags
	options
	modelFlags   `group:"UCLID5"`
	circuitFlags `group:"BTOR2 and AIGER"`
	designFlags  `group:"Verilog"`
	sbyFlags     `group:"SymbiYosys"`
}

// exportFlags name the folders that `assay check` writes to.
type exportFlags struct {
	VCD    string `name:"vcd" placeholder:"DIR" help:"Write each property's trace, or the random run, to this folder."`
	SMT2   string `name:"smt2" placeholder:"DIR" help:"Write each check's query to this folder, as SMT-LIB."`
	DIMACS string `name:"dimacs" placeholder:"DIR" help:"Write each check's query to this folder, as DIMACS clauses."`
}

// A language is a kind of file that `assay check` reads.
type language struct {
	name    string   // also the group of the flags that only it takes
	shares  string   // another group whose flags it takes, or ""
	endings []string // of its files, in lower case
	module  cell.Module
	load    string   // the module's function whose first argument is the list of files
	class   string   // of what that returns
	methods []string // of that class. The flag of the same name chooses one; the first is the default.

	// The hooks may be nil. The first may read the command's own flags and call c.add, before anything is loaded.
	prepare func(c *checkCommand, method string) error
	// edit changes what was loaded, and adds to the arguments that the flags give the method.
	edit func(c *checkCommand, cells caller, subject starlark.Value) (starlark.Value, []starlark.Tuple, error)
	// finish sees the result before it is printed, and may write files.
	finish func(c *checkCommand, run *invocation, checked cell.Object) error
	// status gives the exit status, in place of the verdict.
	status func(c *checkCommand, checked cell.Object) int
}

// languages lists what `assay check` reads. A file with an ending that none of them has is in the first.
func languages() []language {
	return []language{
		modelLanguage(),
		circuitLanguage(),
		verilogLanguage(),
		sbyLanguage(),
	}
}

func (l language) loading() step {
	return step{Function: l.module.Describe(l.load), group: l.name, passed: 1}
}

func (l language) method(name string) step {
	return step{Function: l.module.Describe(l.class + "." + name), group: l.name, needs: "--" + name}
}

// describe gives each method a flag: that of its first parameter if the two have one name, as in --bmc 10, or else a switch.
func (c *checkCommand) describe() {
	var steps []step
	var switches []*option
	for _, l := range languages() {
		steps = append(steps, l.loading())
		for _, name := range l.methods {
			method := l.method(name)
			steps = append(steps, method)
			if method.takes(name) {
				continue
			}
			if !slices.ContainsFunc(switches, func(flag *option) bool { return flag.Name == name }) {
				switches = append(switches, &option{Flag: cell.Flag{Name: name, Kind: cell.Switch}})
			}
			index := slices.IndexFunc(switches, func(flag *option) bool { return flag.Name == name })
			switches[index].describeIn(l.name, method.Summary)
		}
	}
	c.declare(steps, switches...)
}

func (c *checkCommand) Run(run *invocation, parsed *kong.Context) error {
	if c.asked() {
		return c.checkMany(run, parsed)
	}
	l, err := c.language(parsed)
	if err != nil {
		return err
	}
	method, err := c.chosenMethod(l)
	if err != nil {
		return err
	}
	if err := cmp.Or(c.refuseUnused(l.loading(), method), refuseOtherGroups(parsed, l.name, l.shares)); err != nil {
		return err
	}
	if l.prepare != nil {
		if err := l.prepare(c, method.Name); err != nil {
			return err
		}
	}
	checked, err := c.check(newCaller(run), l, method)
	if err != nil || checked == nil {
		explainLanguage(run, l, err)
		return err
	}
	if holder, ok := checked.Unwrap().(result.Holder); ok {
		if err := holder.Shared().Export(run.context, result.Folders(c.exportFlags)); err != nil {
			return err
		}
	}
	if l.finish != nil {
		if err := l.finish(c, run, checked); err != nil {
			return err
		}
	}
	err = c.report(run, checked)
	if l.status != nil {
		run.status = l.status(c, checked)
	}
	return err
}

func (c *checkCommand) check(cells caller, l language, method step) (cell.Object, error) {
	subject, err := cells.run(l.module.Value(), l.loading(), &c.options, starlark.Tuple{cell.List(c.Files, cell.String)})
	if err != nil {
		return nil, err
	}
	var further []starlark.Tuple
	if l.edit != nil {
		subject, further, err = l.edit(c, cells, subject)
		if err != nil {
			return nil, err
		}
	}
	checked, err := cells.run(subject, method, &c.options, nil, further...)
	if err != nil || checked == starlark.None { // An export has no result.
		return nil, err
	}
	return checked.(cell.Object), nil
}

// language returns the one that the files are in. With no files, it is the one whose flags are given, such as a list of files.
func (c *checkCommand) language(parsed *kong.Context) (language, error) {
	all := languages()
	found := -1
	for _, file := range c.Files {
		ending := strings.ToLower(filepath.Ext(file))
		index := slices.IndexFunc(all, func(l language) bool { return slices.Contains(l.endings, ending) })
		if index >= 0 && found >= 0 && index != found {
			return language{}, fmt.Errorf("%s is %s, but the files before it are %s; check one language at a time", file,
				all[index].name, all[found].name)
		}
		found = max(found, index)
	}
	if len(c.Files) > 0 {
		return all[max(found, 0)], nil
	}
	for _, l := range all[1:] {
		isOwn := func(flag *kong.Flag) bool { return flag.Group != nil && flag.Group.Key == l.name }
		if slices.ContainsFunc(givenFlags(parsed), isOwn) {
			return l, nil
		}
	}
	return language{}, errors.New("give the files to check (see --help)")
}

// explainLanguage says what a faulty file was taken for, if its ending did not decide that.
func explainLanguage(run *invocation, chosen language, err error) {
	fault, isInFile := errors.AsType[*source.Error](err)
	if !isInFile || fault.Position.Line == 0 || chosen.name != languages()[0].name {
		return
	}
	file := fault.Position.File
	if _, err := os.Stat(file); err != nil || slices.Contains(chosen.endings, strings.ToLower(filepath.Ext(file))) {
		return
	}
	var others []string
	for _, l := range languages()[1:] {
		others = append(others, l.endings...)
	}
	fmt.Fprintf(run.stderr, "assay: %s was read as %s; a file in another language must end in %s\n",
		file, chosen.name, english.WordSeries(others, "or"))
}

func (c *checkCommand) chosenMethod(l language) (step, error) {
	var chosen []string
	for _, name := range l.methods {
		if c.given(name) {
			chosen = append(chosen, "--"+name)
		}
	}
	switch len(chosen) {
	case 0:
		return l.method(l.methods[0]), nil
	case 1:
		return l.method(strings.TrimPrefix(chosen[0], "--")), nil
	}
	return step{}, fmt.Errorf("%s each run alone", english.WordSeries(chosen, "and"))
}

func givenFlags(parsed *kong.Context) (flags []*kong.Flag) {
	for _, element := range parsed.Path {
		if element.Flag != nil {
			flags = append(flags, element.Flag)
		}
	}
	return flags
}

// refuseOtherGroups returns an error for a flag that belongs to another language.
func refuseOtherGroups(parsed *kong.Context, groups ...string) error {
	for _, flag := range givenFlags(parsed) {
		if flag.Group != nil && !slices.Contains(groups, flag.Group.Key) {
			return fmt.Errorf("--%s is only for %s", flag.Name, flag.Group.Key)
		}
	}
	return nil
}
