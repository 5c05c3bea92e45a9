// Package cli is the command line. Each command is a struct in a file of its
// own, with its flags as fields and a method
//
//	Run(*invocation) error
//
// An error means bad input, which is exit status 2. A command that has an
// answer sets invocation.status and returns nil.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/workbench"
	"assay/workbench/cell"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	// Set-up and Jupyter.
	Lab        labCommand        `cmd:"" help:"Set up what is missing, copy the course and open JupyterLab."`
	Setup      setupCommand      `cmd:"" help:"Install JupyterLab, Z3 and the Verilog tools in Assay's own environment."`
	Install    installCommand    `cmd:"" help:"Register the kernel with Jupyter."`
	Doctor     doctorCommand     `cmd:"" help:"Say what was found, what is missing and how to get it."`
	Course     courseCommand     `cmd:"" help:"Copy the course to a folder, without overwriting."`
	Completion completionCommand `cmd:"" help:"Print the script that completes commands in a shell."`
	Kernel     kernelCommand     `cmd:"" help:"Serve as a Jupyter kernel. Jupyter runs this."`

	// Notebooks.
	Run    runCommand    `cmd:"" help:"Run a notebook or script without Jupyter."`
	Worker workerCommand `cmd:"" hidden:"" help:"Do one of many tasks. Assay runs this, here or in a Slurm job."`

	// Filters.
	Validate validateCommand `cmd:"" help:"Replay DSVerifier counterexamples."`
	Filter   filterCommand   `cmd:"" help:"Check a filter in fixed point, from its saved coefficients."`

	// Models.
	Check checkCommand `cmd:"" help:"Check the properties of a model, a design or a circuit."`

	// RTL.
	Bugfix bugfixCommand `cmd:"" help:"Say whether a fixed bug in a Verilog design can come back."`
}

// A describer is a command with flags that are made from cell descriptions; see [options].
type describer interface{ describe() }

func (c *commands) described() map[string]describer {
	return map[string]describer{
		"check":  &c.Check,
		"filter": &c.Filter,
		"bugfix": &c.Bugfix,
	}
}

// The exit statuses.
const (
	statusHolds       = 0
	statusFails       = 1
	statusBadInput    = 2
	statusUndecided   = 3
	statusInterrupted = 130
)

// An invocation is what a command runs with.
type invocation struct {
	// context carries the limits, and ends on SIGINT or SIGTERM.
	context        context.Context
	arguments      []string // as given, for a report to record
	stdout, stderr io.Writer
	status         int
	partial        cell.Object // what a check knew when it was interrupted
}

// exit carries kong's wish to end the process, after --help or --version, up to Main.
type exit int

// Main runs a command line and returns its exit status.
func Main(arguments []string, stdout, stderr io.Writer) int {
	output := &checkedWriter{writer: stdout}
	status := execute(context.Background(), arguments, output, stderr)
	if err := output.failure(); err != nil {
		fmt.Fprintln(stderr, "assay: cannot write to standard output:", err)
		return statusBadInput
	}
	return status
}

func execute(ctx context.Context, arguments []string, stdout, stderr io.Writer) (status int) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case exit:
			status = int(cause)
		default:
			panic(cause)
		}
	}()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	run := &invocation{context: ctx, arguments: arguments, stdout: stdout, stderr: stderr}
	err := run.dispatch(arguments)
	switch {
	case err == nil:
		return run.status
	case ctx.Err() != nil:
		if run.partial != nil {
			_ = verdictFlags{JSON: slices.Contains(arguments, "--json")}.report(run, run.partial) // the status tells of the failure
		}
		fmt.Fprintln(stderr, "assay: interrupted")
		return statusInterrupted
	case slices.Contains(arguments, "--json"):
		_ = run.printJSON(map[string]string{"error": err.Error()}) // the status tells of the failure too
	default:
		fmt.Fprintln(stderr, "assay:", err)
		if positioned, ok := errors.AsType[*source.Error](err); ok && positioned.Excerpt() != "" {
			fmt.Fprintln(stderr, positioned.Excerpt())
		}
	}
	return statusBadInput
}

func (run *invocation) dispatch(arguments []string) error {
	if len(arguments) == 0 {
		arguments = []string{"--help"}
	}
	root := &commands{}
	for name, command := range root.described() {
		// Describing takes some work, which other commands should not wait for.
		if arguments[0] == name || arguments[0] == completeFlag {
			command.describe()
		}
	}
	parser, err := kong.New(root,
		kong.Name("assay"),
		kong.Description("A Jupyter kernel and workbench for verifying digital systems."),
		kong.Vars{"version": "assay " + workbench.Version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.WithHyphenPrefixedParameters(true),
		kong.NamedMapper("word", kong.MapperFunc(decodeWord)),
		kong.Writers(run.stdout, run.stderr),
		kong.Exit(func(status int) { panic(exit(status)) }))
	if err != nil {
		return err
	}
	if arguments[0] == completeFlag {
		return printCompletions(parser, run.stdout)
	}
	command, err := parser.Parse(arguments)
	if err != nil {
		return fmt.Errorf("%w (see --help)", err)
	}
	limits, err := verdict.LimitsFromEnvironment(os.Getenv)
	if err != nil {
		return err
	}
	limitHeap(limits.Memory)
	run.context = verdict.WithLimits(run.context, limits)
	return command.Run(run)
}

// printJSON prints a report for --json.
func (run *invocation) printJSON(report any) error {
	encoder := json.NewEncoder(run.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
