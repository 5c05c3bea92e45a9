package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"assay/engines/atomicfile"
	"assay/engines/verdict"
	"assay/workbench"
	"assay/workbench/builtins"
	"assay/workbench/notebook"
	"assay/workbench/report"
)

type runCommand struct {
	Files      []string `arg:"" name:"file" help:"A notebook (.ipynb), which runs in its own folder, or a script (.star). Several run in turn."`
	Parameters []string `short:"p" name:"parameter" sep:"none" placeholder:"NAME=VALUE" help:"Set a variable; a value that is not a Starlark literal is a string."`
	Output     string   `short:"o" placeholder:"OUT" help:"Write the executed notebook (.ipynb) or a report (.html), and not the outputs as text."`
	Check      bool     `help:"Fail where a verdict differs from the one stored in the notebook."`
}

func (c *runCommand) Run(run *invocation) error {
	if c.Output != "" {
		if extension := strings.ToLower(filepath.Ext(c.Output)); extension != ".ipynb" && extension != ".html" {
			return fmt.Errorf("cannot write %s: want a name that ends in .ipynb or .html", c.Output)
		}
		if len(c.Files) > 1 {
			return errors.New("-o takes one notebook at a time")
		}
		if _, err := os.Stat(filepath.Dir(c.Output)); err != nil {
			return fmt.Errorf("cannot write %s: there is no folder %s", c.Output, filepath.Dir(c.Output))
		}
	}
	for _, path := range c.Files {
		if err := c.runFile(run, path); err != nil {
			return err
		}
	}
	return nil
}

func (c *runCommand) read(path string) (*notebook.Notebook, error) {
	document, err := notebook.Read(path)
	if err != nil {
		return nil, err
	}
	if language := document.Language(); language != "" && language != "starlark" {
		return nil, fmt.Errorf("%s is a notebook for a %s kernel; in Jupyter, change its kernel to Assay and save it", path, language)
	}
	if c.Check && document.Script != nil {
		return nil, fmt.Errorf("%s is a script and stores no verdicts to check; use expect in it, or save it with -o as a notebook", path)
	}
	return document, document.SetParameters(c.Parameters)
}

func (c *runCommand) runFile(run *invocation, path string) error {
	document, err := c.read(path)
	if err != nil {
		return err
	}
	stored := document.Verdicts()
	stdout, folder := run.stdout, "."
	if c.Output != "" || c.Check {
		stdout = io.Discard
	}
	if document.Script == nil {
		folder = filepath.Dir(path)
	}
	var faults []string
	if err := inFolder(folder, func() {
		session := workbench.NewBatchSession(verdict.LimitsOf(run.context))
		if failure := document.Execute(run.context, session, stdout, run.stderr); failure != nil {
			faults = append([]string{"a cell failed"}, failure.Traceback...)
		}
	}); err != nil {
		return err
	}
	if err := run.context.Err(); err != nil {
		return err
	}
	if c.Check && faults == nil {
		if differences := document.Differences(stored); differences != nil {
			faults = append([]string{"verdicts differ"}, differences...)
		} else {
			fmt.Fprintf(run.stdout, "%s: all cells ran, and the verdicts in %d of them are as stored\n", path, len(stored))
		}
	}
	if faults != nil {
		fmt.Fprintf(run.stderr, "%s: %s\n", path, strings.Join(faults, "\n"))
		run.status = statusFails
	}
	return c.write(run, document, path, faults == nil)
}

// write saves the outcome. That of a failed run is saved only where it replaces nothing.
func (c *runCommand) write(run *invocation, document *notebook.Notebook, path string, succeeded bool) error {
	if c.Output == "" {
		return nil
	}
	if _, err := os.Stat(c.Output); err == nil && !succeeded {
		fmt.Fprintf(run.stderr, "%s is left as it was\n", c.Output)
		return nil
	}
	if strings.EqualFold(filepath.Ext(c.Output), ".ipynb") {
		return atomicfile.Write(c.Output, document.Marshal())
	}
	page, err := report.HTML(document, report.Options{
		Name: filepath.Base(path), Folder: os.DirFS(filepath.Dir(path)),
		Versions: builtins.Versions(run.context, workbench.Version()),
	})
	if err != nil {
		return err
	}
	return atomicfile.Write(c.Output, page)
}

// inFolder runs work with folder as the working directory.
func inFolder(folder string, work func()) error {
	previous, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := os.Chdir(folder); err != nil {
		return err
	}
	work()
	return os.Chdir(previous)
}
