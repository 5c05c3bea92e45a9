package notebook

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"

	"go.starlark.net/starlark"

	"assay/kernel"
	"assay/workbench/session"
)

// A Runner says how to execute a notebook.
type Runner struct {
	Session        *session.Session
	Stdout, Stderr io.Writer // get the outputs as plain text
	KeepGoing      bool      // past a cell that fails
}

// Execute runs the code cells in order, stores their outputs in place of the old
// ones, and returns the failures. It passes over cells tagged "skip-execution",
// and lets those tagged "raises-exception" fail.
func (n *Notebook) Execute(ctx context.Context, runner Runner) (failures []*kernel.Failure) {
	n.describe(runner.Session.Describe())
	for _, cell := range n.Cells {
		if !cell.Skipped() {
			cell.stored = cell.Outputs
			cell.Outputs, cell.Count = nil, 0
		}
	}
	count := 0
	for _, cell := range n.Cells {
		if cell.Type != Code || strings.TrimSpace(string(cell.Source)) == "" || cell.Skipped() {
			continue
		}
		count++
		cell.Count = count
		output := &recorder{cell: cell, stdout: runner.Stdout, stderr: runner.Stderr, byID: map[string]*Output{}}
		runner.Session.OnPart(func(part starlark.Value) { n.parts.note(cell, part) })
		var failure *kernel.Failure
		if cell.firstLine > 0 {
			failure = runner.Session.ExecutePart(ctx, *n.Script, cell.firstLine, string(cell.Source), output)
		} else {
			failure = runner.Session.Execute(ctx, kernel.Cell{Code: string(cell.Source), Count: count}, output)
		}
		if failure == nil {
			continue
		}
		cell.Outputs = append(cell.Outputs, &Output{Type: Error, Failure: *failure})
		if ctx.Err() == nil && cell.HasTag("raises-exception") {
			continue
		}
		failures = append(failures, failure)
		if ctx.Err() != nil || !runner.KeepGoing {
			break
		}
	}
	return failures
}

// Failure returns why the cell failed when it last ran, or nil.
func (c *Cell) Failure() *kernel.Failure {
	if last := len(c.Outputs) - 1; last >= 0 && c.Outputs[last].Type == Error {
		return &c.Outputs[last].Failure
	}
	return nil
}

// describe records which kernel ran the notebook, so that Jupyter opens it with the same.
func (n *Notebook) describe(description kernel.Description) {
	var spec struct{ Language string }
	_ = json.Unmarshal(n.metadata["kernelspec"], &spec) // it may be absent
	n.metadata = n.metadata.with(fields{"language_info": encode(description.Language)})
	if spec.Language != description.Language.Name {
		n.metadata["kernelspec"] = encode(map[string]string{
			"name": kernelName, "display_name": "Assay", "language": description.Language.Name,
		})
	}
}

const kernelName = "assay"

// Language returns the language of the kernel that the notebook names, or that kernel's name if it gives no language, or "".
func (n *Notebook) Language() string {
	var spec, info struct{ Name, Language string }
	_ = json.Unmarshal(n.metadata["kernelspec"], &spec) // either may be absent
	_ = json.Unmarshal(n.metadata["language_info"], &info)
	if spec.Language == "" && spec.Name == kernelName {
		return "starlark"
	}
	return strings.ToLower(cmp.Or(spec.Language, info.Name, spec.Name))
}
