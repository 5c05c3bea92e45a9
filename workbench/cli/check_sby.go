package cli

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"assay/engines/sby"
	"assay/workbench/batch"
	"assay/workbench/cell"
	"assay/workbench/result"
	"assay/workbench/rtl"
	"assay/workbench/rtl/rtlview"
)

// sbyFlags are those of `assay check` on a .sby file that are no parameter of a cell function.
type sbyFlags struct {
	JUnit string `name:"junit" placeholder:"FILE" help:"Write a JUnit report, with a test case for each task."`
}

func sbyLanguage() language {
	return language{
		name: "SymbiYosys", shares: "Verilog", endings: []string{".sby"}, module: rtl.Module(), load: "sby", class: "sby_file",
		methods: []string{"check"}, prepare: (*checkCommand).prepareTasks, finish: (*checkCommand).exportTasks, status: tasksStatus,
	}
}

func (c *checkCommand) prepareTasks(string) error {
	if c.SMT2 != "" || c.DIMACS != "" || len(c.Folders) > 0 {
		return errors.New("a .sby file takes no --smt2, --dimacs or --library-folder")
	}
	// As in SymbiYosys, the names of tasks may follow the file.
	isFile := func(word string) bool { return strings.EqualFold(filepath.Ext(word), ".sby") }
	if len(c.Files) > 1 && !slices.ContainsFunc(c.Files[1:], isFile) {
		c.add("task", c.Files[1:]...)
		c.Files = c.Files[:1]
	}
	return c.prepare(nil, &c.options)
}

// exportTasks gives each task a folder of its own, if there are several.
func (c *checkCommand) exportTasks(run *invocation, checked cell.Object) error {
	tasks := checked.Unwrap().(*rtlview.Tasks)
	var cases []batch.Outcome
	for _, task := range tasks.Runs {
		cases = append(cases, testCase(tasks.File, task))
		if task.Report == nil {
			continue
		}
		within := func(folder string) string {
			if folder == "" || len(tasks.Runs) == 1 {
				return folder
			}
			return filepath.Join(folder, task.Folder())
		}
		if err := task.Report.Export(run.context, result.Folders{VCD: within(c.VCD)}); err != nil {
			return err
		}
		if c.Out == "" {
			continue
		}
		page := reportPage{command: "assay check", title: "Do the assertions hold?", inputs: append(task.Task.Inputs(), tasks.File)}
		if err := (designFlags{Out: within(c.Out)}).write(run, page, task.Report, task.Report.Traces()); err != nil {
			return err
		}
	}
	if c.JUnit == "" {
		return nil
	}
	return result.WriteInto(filepath.Dir(c.JUnit), filepath.Base(c.JUnit), func(w io.Writer) error {
		report, err := batch.JUnit(cases)
		if err == nil {
			_, err = w.Write(report)
		}
		return err
	})
}

func testCase(file string, task *rtlview.TaskRun) batch.Outcome {
	outcome := batch.Outcome{Path: file, Status: batch.Passed, Seconds: task.Seconds}
	if task.Name != "" {
		outcome.Path += " " + task.Name
	}
	if !task.AsExpected() {
		outcome.Status, outcome.Problems = batch.Failed, []string{task.Verdict().String() + ": " + task.Summary()}
	}
	return outcome
}

// tasksStatus lets each task's expect decide. A pass that is expected must still meet --require.
func tasksStatus(c *checkCommand, checked cell.Object) int {
	var statuses []int
	for _, task := range checked.Unwrap().(*rtlview.Tasks).Runs {
		switch {
		case task.Report == nil:
			return statusBadInput
		case task.AsExpected() && task.Status != sby.Pass:
		case task.Status == sby.Pass && (!task.AsExpected() || c.Require == "proved" && task.Report.Idle() > 0):
			statuses = append(statuses, statusFails)
		default:
			statuses = append(statuses, c.status(task.Verdict()))
		}
	}
	for _, status := range []int{statusFails, statusUndecided} {
		if slices.Contains(statuses, status) {
			return status
		}
	}
	return statusHolds
}
