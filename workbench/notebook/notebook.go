// Package notebook reads, runs and writes notebooks without Jupyter.
//
// It takes nbformat 4 and Starlark scripts, and writes nbformat 4. Whatever it
// does not understand in a notebook, it writes back as it found it.
package notebook

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"assay/engines/base/files/plainjson"
	"assay/engines/base/source"
)

// maxSize is the largest notebook that is read, in bytes.
const maxSize = 512 << 20

// fields are the members of a JSON object, still encoded.
type fields map[string]json.RawMessage

// A Notebook is a list of cells.
type Notebook struct {
	Cells    []*Cell
	Script   *source.File // what it was read from, if that was a script
	metadata fields
	minor    int
	parts    shownParts // of the latest run
	others   fields
}

// A Cell is code, Markdown or raw text.
type Cell struct {
	Type        string                     `json:"cell_type"`
	ID          string                     `json:"id"`
	Source      Text                       `json:"source"`
	Count       int                        `json:"execution_count"` // 0 if it has not run
	Outputs     []*Output                  `json:"outputs"`
	Attachments map[string]json.RawMessage `json:"attachments"`
	Metadata    struct {
		Tags []string `json:"tags"`
	} `json:"metadata"`

	Title     string    `json:"-"` // what follows the cell's marker in a script
	firstLine int       // in the script, or 0
	stored    []*Output // what it had before the latest run
	others    fields
}

// The types of cell that mean something here.
const (
	Code     = "code"
	Markdown = "markdown"
	Raw      = "raw"
)

// HasTag reports whether the cell's metadata lists tag.
func (c *Cell) HasTag(tag string) bool { return slices.Contains(c.Metadata.Tags, tag) }

// Skipped reports whether the cell is code that is not to be run. Its outputs are those of some earlier run.
func (c *Cell) Skipped() bool { return c.Type == Code && c.HasTag("skip-execution") }

// Text is a string that a notebook may store as a list of lines.
type Text string

// UnmarshalJSON takes a string or a list of strings.
func (t *Text) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*string)(t))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*t = Text(strings.Join(lines, ""))
	return err
}

// MarshalJSON writes lines, as Jupyter does, so that version control shows small changes.
func (t Text) MarshalJSON() ([]byte, error) {
	return encode(slices.AppendSeq([]string{}, strings.Lines(string(t)))), nil
}

// Read reads an .ipynb notebook or a .star script.
func Read(path string) (*Notebook, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".ipynb" && extension != ".star" {
		return nil, fmt.Errorf("%s: want a notebook (.ipynb) or a script (.star)", path)
	}
	file, err := source.Read(path, maxSize)
	if err != nil {
		return nil, err
	}
	if extension == ".star" {
		return ParseScript(file)
	}
	return Parse(file)
}

// Parse reads nbformat 4.
func Parse(file source.File) (*Notebook, error) {
	var known struct {
		Major    int     `json:"nbformat"`
		Minor    int     `json:"nbformat_minor"`
		Metadata fields  `json:"metadata"`
		Cells    []*Cell `json:"cells"`
	}
	var whole struct {
		Cells []fields `json:"cells"`
	}
	notebook := &Notebook{}
	data := []byte(file.Text)
	if err := json.Unmarshal(data, &known); err != nil {
		return nil, positioned(file, err)
	}
	if err := errors.Join(json.Unmarshal(data, &whole), json.Unmarshal(data, &notebook.others)); err != nil {
		return nil, positioned(file, err)
	}
	if known.Major != 4 || known.Cells == nil {
		return nil, file.ErrorAt(0, 0, "this is not a notebook in nbformat 4; for an older one, open and save it in Jupyter")
	}
	for index, cell := range known.Cells {
		if cell == nil || cell.Type == "" || slices.Contains(cell.Outputs, nil) {
			return nil, file.ErrorAt(0, 0, fmt.Sprintf("cell %d has no cell_type, or an output that is null", index+1))
		}
		cell.others = whole.Cells[index]
	}
	notebook.Cells, notebook.metadata, notebook.minor = known.Cells, known.Metadata, known.Minor
	return notebook, nil
}

func positioned(file source.File, err error) error {
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return file.ErrorAtOffset(int(fault.Offset)-1, "the notebook is not valid JSON: "+fault.Error())
	}
	if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && fault.Field != "" {
		return file.ErrorAt(0, 0, fmt.Sprintf("this is not a valid notebook: %s cannot be a JSON %s", fault.Field, fault.Value))
	}
	return file.ErrorAt(0, 0, "this is not a notebook: want a JSON object with cells")
}

// Marshal returns the notebook as nbformat 4.5 or later, laid out as Jupyter saves it.
func (n *Notebook) Marshal() []byte {
	n.assignIDs()
	cells := make([]fields, len(n.Cells))
	for index, cell := range n.Cells {
		cells[index] = cell.fields()
	}
	whole := n.others.with(fields{
		"cells": encode(cells), "metadata": encode(n.metadata.with(nil)),
		"nbformat": encode(4), "nbformat_minor": encode(max(n.minor, 5)),
	})
	var indented bytes.Buffer
	_ = json.Indent(&indented, encode(whole), "", " ") // what encode returns is valid
	return append(indented.Bytes(), '\n')
}

func (c *Cell) fields() fields {
	own := fields{"cell_type": encode(c.Type), "id": encode(c.ID), "source": encode(c.Source)}
	if c.others["metadata"] == nil {
		own["metadata"] = encode(fields{})
		if len(c.Metadata.Tags) > 0 {
			own["metadata"] = encode(c.Metadata)
		}
	}
	if c.Type == Code {
		own["outputs"], own["execution_count"] = encode(append([]*Output{}, c.Outputs...)), count(c.Count)
	}
	return c.others.with(own)
}

// assignIDs gives each cell without an ID of its own one that follows from its text, so that runs agree.
func (n *Notebook) assignIDs() {
	owners := map[string]*Cell{"": nil}
	for _, cell := range n.Cells {
		if _, taken := owners[cell.ID]; !taken {
			owners[cell.ID] = cell
		}
	}
	for index, cell := range n.Cells {
		for seed := string(cell.Source); owners[cell.ID] != cell; seed = fmt.Sprint(cell.ID, index) {
			cell.ID = fmt.Sprintf("%.4x", sha256.Sum256([]byte(seed)))
			if owners[cell.ID] == nil {
				owners[cell.ID] = cell
			}
		}
	}
}

// with returns a copy of f, never nil, that also has the changes.
func (f fields) with(changes fields) fields {
	merged := fields{}
	maps.Copy(merged, f)
	maps.Copy(merged, changes)
	return merged
}

func count(number int) json.RawMessage {
	if number == 0 {
		return json.RawMessage("null")
	}
	return encode(number)
}

// encode is for this package's own values, all of which are valid JSON.
func encode[T any](value T) json.RawMessage {
	encoded, err := plainjson.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}
