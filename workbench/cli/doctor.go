package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"assay/install"
	"assay/workbench"
)

type doctorCommand struct {
	Program string `arg:"" optional:"" help:"Only print the path of this program, such as z3 or jupyter-lab."`
	Tests   bool   `help:"Also look for what Assay's own tests need."`
	JSON    bool   `help:"Print the findings as JSON."`
}

// Run sets status 1 if anything that is not optional is missing or broken.
func (c *doctorCommand) Run(run *invocation) error {
	if c.Program != "" {
		return c.locate(run)
	}
	findings := install.Examine(run.context, c.Tests)
	if err := run.context.Err(); err != nil {
		return err
	}
	for _, finding := range findings {
		if finding.Problem != "" && !finding.Optional {
			run.status = statusFails
		}
	}
	if c.JSON {
		return run.printJSON(struct {
			Version  string            `json:"version"`
			Findings []install.Finding `json:"findings"`
		}{workbench.Version(), findings})
	}
	fmt.Fprintln(run.stdout, "assay", workbench.Version())
	table := tabwriter.NewWriter(run.stdout, 0, 0, 2, ' ', 0)
	for _, finding := range findings {
		state, detail := "ok", finding.Path
		if finding.Problem != "" {
			state, detail = "PROBLEM", finding.Problem
			if finding.Optional {
				state = "optional"
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", state, finding.Name, finding.Version, detail)
	}
	return table.Flush()
}

func (c *doctorCommand) locate(run *invocation) error {
	var names []string
	for _, program := range install.Programs(true) {
		if program.Name == c.Program {
			path, err := program.Find()
			if err == nil {
				fmt.Fprintln(run.stdout, path)
			}
			return err
		}
		names = append(names, program.Name)
	}
	return fmt.Errorf("%q is not a program that Assay uses; want one of %s", c.Program, strings.Join(names, ", "))
}
