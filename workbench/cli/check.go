package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"assay/engines/solver"
	"assay/engines/solver/auto"
	"assay/engines/system"
	engine "assay/engines/uclid"
	"assay/engines/uclid/control"
	"assay/plotting"
	"assay/workbench/uclid"
)

type checkCommand struct {
	Files  []string `arg:"" name:"file.ucl" help:"The model's files, in order."`
	Main   string   `short:"m" default:"main" help:"The main module."`
	Solver string   `default:"auto" help:"auto, embedded, z3 or cvc5."`

	InferModifies bool `short:"M" help:"Let procedures write what their modifies clauses leave out."`

	BMC       *int     `name:"bmc" type:"steps" placeholder:"STEPS" help:"In place of the control block, check this many steps."`
	Induction *int     `type:"k" placeholder:"K" help:"In place of the control block, prove by k-induction; K is 1 if left out."`
	Verify    []string `placeholder:"PROCEDURE" help:"In place of the control block, verify these procedures."`
	Simulate  *int     `type:"steps" placeholder:"STEPS" help:"In place of the control block, run on random values."`
	Symbolic  *int     `type:"steps" placeholder:"STEPS" help:"In place of the control block, print the state at each step as terms."`

	Properties []string `aliases:"property" sep:"none" placeholder:"P,..." help:"Names or expressions for --bmc, --induction, --simulate, --prove and the like; the default is every invariant."`
	Assume     []string `sep:"none" placeholder:"P,..." help:"Names or expressions that --induction assumes without proof."`
	Show       []string `sep:"none" placeholder:"E,..." help:"Expressions to show in place of all the variables."`
	Seed       *uint64  `placeholder:"N" help:"The first seed of --simulate; the default is 0."`
	Runs       *int     `placeholder:"N" help:"How many runs --simulate tries; the default is 1."`
	Start      *string  `enum:"init,any" placeholder:"init|any" help:"Where --symbolic starts; the default is init."`

	proveFlags
	exportFlags
	checkFlags
}

func (c *checkCommand) Run(run *invocation) error {
	factory, err := auto.Named(c.Solver)
	if err = errors.Join(err, c.conflict(), c.proveConflict()); err != nil {
		return err
	}
	model, err := uclid.ReadFiles(run.context, engine.Options{Main: c.Main, InferModifies: c.InferModifies}, c.Files...)
	if err == nil {
		model, err = c.edit(run.context, model)
	}
	if err != nil {
		return err
	}
	ctx, cancel := c.limit(run.context)
	defer cancel()
	switch {
	case c.methods() > 0:
		return c.find(ctx, run, model, factory)
	case c.Simulate != nil:
		return c.simulate(ctx, run, model, factory)
	case c.Symbolic != nil:
		return c.symbolic(ctx, run, model)
	}
	return c.prove(ctx, run, model, factory)
}

// conflict refuses a flag that would otherwise be ignored.
func (c *checkCommand) conflict() error {
	proves := c.BMC != nil || c.Induction != nil || len(c.Verify) > 0
	simulates, symbolic := c.Simulate != nil, c.Symbolic != nil
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{simulates && symbolic || proves && (simulates || symbolic), "--simulate and --symbolic each run alone"},
		{len(c.Properties) > 0 && c.BMC == nil && c.Induction == nil && !simulates && c.methods() == 0, "--properties needs --bmc, --induction, --simulate, --prove or the like"},
		{len(c.Assume) > 0 && c.Induction == nil, "--assume needs --induction"},
		{(c.Seed != nil || c.Runs != nil) && !simulates, "--seed and --runs need --simulate"},
		{c.Start != nil && !symbolic, "--start needs --symbolic"},
		{(c.SMT2 != "" || c.DIMACS != "") && (simulates || symbolic), "a simulation has no queries for --smt2 or --dimacs"},
		{symbolic && (c.VCD != "" || c.Require == "proved"), "--symbolic has no trace for --vcd and no verdict for --require"},
	} {
		if rule.broken {
			return errors.New(rule.message)
		}
	}
	return nil
}

func (c *checkCommand) prove(ctx context.Context, run *invocation, model *uclid.Model, factory solver.Factory) error {
	request := control.Request{BMC: c.BMC, Induction: c.Induction, Verify: c.Verify, Properties: expressions(c.Properties), Assume: expressions(c.Assume)}
	report, err := model.Prove(ctx, request, expressions(c.Show), factory)
	if err != nil {
		return err
	}
	if err := c.export(run.context, model, report); err != nil {
		return err
	}
	run.status = c.status(report.Verdict)
	return c.print(run, report, report.Text)
}

func (c *checkCommand) simulate(ctx context.Context, run *invocation, model *uclid.Model, factory solver.Factory) error {
	simulation := uclid.Simulation{Steps: *c.Simulate, Runs: 1, Properties: expressions(c.Properties), Show: expressions(c.Show), Solver: factory}
	if c.Seed != nil {
		simulation.Seed = *c.Seed
	}
	if c.Runs != nil {
		simulation.Runs = *c.Runs
	}
	result, err := model.Simulate(ctx, simulation)
	if err == nil && c.VCD != "" {
		err = writeInto(c.VCD, "simulation.vcd", result.Trace.WriteVCD)
	}
	if err != nil {
		return err
	}
	run.status = c.status(result.Verdict())
	return c.print(run, result, func() string { return plotting.PlainText(result.View()) })
}

func (c *checkCommand) symbolic(ctx context.Context, run *invocation, model *uclid.Model) error {
	result, err := model.Symbolic(ctx, *c.Symbolic, system.Start(c.Start != nil && *c.Start == "any"), expressions(c.Show))
	if err != nil {
		return err
	}
	return c.print(run, result, func() string { return plotting.PlainText(result.View()) })
}

func (c *checkCommand) print(run *invocation, result json.Marshaler, text func() string) error {
	if c.JSON {
		return run.printJSON(result)
	}
	_, err := fmt.Fprintln(run.stdout, text())
	return err
}

// expressions splits each value of a flag at the commas that are outside brackets.
func expressions(values []string) []string {
	var all []string
	for _, value := range values {
		depth, start := 0, 0
		for index, char := range value + "," {
			switch {
			case strings.ContainsRune("([{", char):
				depth++
			case strings.ContainsRune(")]}", char):
				depth--
			case char == ',' && (depth <= 0 || index == len(value)):
				all, start = append(all, value[start:index]), index+1
			}
		}
	}
	return all
}
