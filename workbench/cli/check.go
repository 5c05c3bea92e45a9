package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assay/engines/atomicfile"
	"assay/engines/solver/auto"
	"assay/engines/solver/smtlib"
	"assay/engines/system"
	"assay/engines/uclid"
	"assay/engines/uclid/check"
	"assay/engines/uclid/control"
	"assay/engines/uclid/syntax"
)

type checkCommand struct {
	Files  []string `arg:"" name:"file.ucl" help:"The model's files, in order."`
	Main   string   `short:"m" default:"main" help:"The main module."`
	Solver string   `default:"auto" help:"auto, embedded, z3 or cvc5."`

	InferModifies bool `short:"M" help:"Let procedures write what their modifies clauses leave out."`

	BMC        *int     `name:"bmc" placeholder:"STEPS" help:"In place of the control block, check this many steps."`
	Induction  *int     `placeholder:"K" help:"In place of the control block, prove by k-induction."`
	Verify     []string `placeholder:"PROCEDURE" help:"In place of the control block, verify these procedures."`
	Properties []string `placeholder:"NAME" help:"The properties for --bmc and --induction; the default is all."`
	Assume     []string `placeholder:"NAME" help:"Properties that --induction assumes without proof."`

	VCD  string `name:"vcd" placeholder:"DIR" help:"Write each property's first counterexample to this folder."`
	SMT2 string `name:"smt2" placeholder:"DIR" help:"Write each check's query to this folder, as SMT-LIB."`
	checkFlags
}

func (c *checkCommand) Run(run *invocation) error {
	factory, err := auto.Named(c.Solver)
	if err != nil {
		return err
	}
	model, err := uclid.ReadFiles(run.context, uclid.Options{Main: c.Main, InferModifies: c.InferModifies}, c.Files...)
	if err != nil {
		return err
	}
	ctx, cancel := c.limit(run.context)
	defer cancel()
	report, err := c.prove(ctx, model, system.Options{Solver: factory})
	if err != nil {
		return err
	}
	if err := c.export(model, report); err != nil {
		return err
	}
	run.status = c.status(report.Verdict)
	return c.print(run, model.Warnings, report)
}

func (c *checkCommand) prove(ctx context.Context, model *uclid.Model, options system.Options) (*control.Report, error) {
	commands, err := c.commands(model)
	if err != nil {
		return nil, err
	}
	if len(commands) == 0 {
		commands = model.Main.Control
	}
	return control.RunCommands(ctx, model, commands, options)
}

// commands returns what the flags ask for in place of the control block.
func (c *checkCommand) commands(model *uclid.Model) ([]*check.Command, error) {
	switch {
	case len(c.Properties) > 0 && c.BMC == nil && c.Induction == nil:
		return nil, fmt.Errorf("--properties needs --bmc or --induction")
	case len(c.Assume) > 0 && c.Induction == nil:
		return nil, fmt.Errorf("--assume needs --induction")
	}
	checked, err := model.Main.FindProperties(c.Properties...)
	if err != nil {
		return nil, err
	}
	assumed, err := model.Main.FindProperties(c.Assume...)
	if err != nil {
		return nil, err
	}
	if len(checked) == 0 {
		checked = model.Main.Properties
	}
	var commands []*check.Command
	if c.BMC != nil {
		commands = append(commands, &check.Command{Action: check.Unroll, Name: "bmc", Steps: *c.BMC, Checked: checked})
	}
	if c.Induction != nil {
		commands = append(commands, &check.Command{Action: check.Induct, Name: "induction", Steps: *c.Induction, Checked: checked, Assumed: slices.Concat(checked, assumed)})
	}
	for _, name := range c.Verify {
		procedure, err := model.Main.FindProcedure(name)
		if err != nil {
			return nil, err
		}
		commands = append(commands, &check.Command{Action: check.Verify, Name: "verify", Procedure: procedure})
	}
	return commands, nil
}

func (c *checkCommand) print(run *invocation, warnings []syntax.Warning, report *control.Report) error {
	texts := []string{}
	for _, warning := range warnings {
		texts = append(texts, warning.String())
	}
	if c.JSON {
		return run.printJSON(struct {
			control.Summary
			Warnings []string `json:"warnings"`
		}{control.Summarize(&report.Result), texts})
	}
	var text bytes.Buffer
	for _, warning := range texts {
		fmt.Fprintln(&text, "warning:", warning)
	}
	report.WriteText(&text)
	_, err := text.WriteTo(run.stdout)
	return err
}

// export writes the files of --vcd and --smt2. A model cannot make it write anywhere else.
func (c *checkCommand) export(model *uclid.Model, report *control.Report) error {
	for number, proof := range report.Proofs {
		if proof.Dump && c.VCD == "" && proof.Failed() > 0 {
			report.Notes = append(report.Notes, proof.Label+".dump_cex_vcds wrote nothing; name a folder with --vcd")
		}
		for index, outcome := range proof.Properties {
			if failure := outcome.Witness; c.VCD != "" && outcome.Verdict.Fails() && failure != nil && failure.Trace != nil {
				name := fmt.Sprintf("%d-%d-%s.vcd", number+1, index+1, fileWord(outcome.Name))
				if err := writeInto(c.VCD, name, func(w io.Writer) error { return failure.Trace.WriteVCD(w, model.Main.Name, failure.Trace.Rows()) }); err != nil {
					return err
				}
			}
		}
		for index, one := range proof.Checks {
			if c.SMT2 != "" && one.Query() != nil {
				name := fmt.Sprintf("%d-%d-%s.smt2", number+1, index+1, fileWord(one.Subject))
				if err := writeInto(c.SMT2, name, func(w io.Writer) error { return smtlib.Export(w, model.Store, one.Query()...) }); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func writeInto(folder, name string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(folder, name), content.Bytes())
}

// fileWord returns the first word of a name, which is an identifier or the kind of an assertion.
func fileWord(name string) string {
	const longest = 60
	word, _, _ := strings.Cut(name, " ")
	return word[:min(len(word), longest)]
}
