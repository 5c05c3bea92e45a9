package notebook

import (
	"context"
	"encoding/json"
	"io"
	"strings"

	"assay/kernel"
	"assay/workbench/session"
)

// Execute runs the code cells in order and stores their outputs in place of the
// old ones, echoing them as plain text. It stops at the first cell that fails,
// unless that is tagged "raises-exception", and passes over those tagged "skip-execution".
func (n *Notebook) Execute(ctx context.Context, evaluator *session.Session, stdout, stderr io.Writer) *kernel.Failure {
	n.describe(evaluator.Describe())
	for _, cell := range n.Cells {
		cell.Outputs, cell.Count = nil, 0
	}
	count := 0
	for _, cell := range n.Cells {
		if cell.Type != Code || strings.TrimSpace(string(cell.Source)) == "" || cell.HasTag("skip-execution") {
			continue
		}
		count++
		cell.Count = count
		output := &recorder{cell: cell, stdout: stdout, stderr: stderr, byID: map[string]*Output{}}
		var failure *kernel.Failure
		if cell.firstLine > 0 {
			failure = evaluator.ExecutePart(ctx, *n.Script, cell.firstLine, string(cell.Source), output)
		} else {
			failure = evaluator.Execute(ctx, kernel.Cell{Code: string(cell.Source), Count: count}, output)
		}
		if failure != nil {
			cell.Outputs = append(cell.Outputs, &Output{Type: Error, Failure: *failure})
			if ctx.Err() != nil || !cell.HasTag("raises-exception") {
				return failure
			}
		}
	}
	return nil
}

// describe records which kernel ran the notebook, so that Jupyter opens it with the same.
func (n *Notebook) describe(description kernel.Description) {
	n.metadata = n.metadata.with(fields{"language_info": encode(description.Language)})
	if n.Language() != description.Language.Name {
		n.metadata["kernelspec"] = encode(map[string]string{"name": "assay", "display_name": "Assay", "language": description.Language.Name})
	}
}

// Language returns the language of the kernel that the notebook names, or "".
func (n *Notebook) Language() string {
	var spec struct {
		Language string `json:"language"`
	}
	_ = json.Unmarshal(n.metadata["kernelspec"], &spec) // it may be absent
	return spec.Language
}
