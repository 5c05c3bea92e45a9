package kernel

import (
	"context"
	"encoding/json"
)

// An Evaluator gives cells their meaning. The kernel calls one method at a time.
type Evaluator interface {
	// Describe returns what kernel_info reports.
	Describe() Description
	// Execute runs a cell until it ends or ctx does, and returns nil if it succeeded.
	Execute(ctx context.Context, cell Cell, output Output) *Failure
	// Complete proposes replacements for the text around a byte offset.
	Complete(code string, offset int) Completion
	// Inspect describes the name at a byte offset, if it knows it.
	Inspect(code string, offset int) (Display, bool)
	// IsComplete says whether a console should run code or ask for another line.
	IsComplete(code string) (status Completeness, indent string)
}

// A Description names the implementation and its language.
type Description struct {
	Implementation string
	Version        string
	Banner         string
	Language       Language
}

// Language is the protocol's language_info, which notebooks also store.
type Language struct {
	Name           string `json:"name"`
	Version        string `json:"version"`
	MIMEType       string `json:"mimetype"`
	FileExtension  string `json:"file_extension"`
	CodeMirrorMode string `json:"codemirror_mode"`
	PygmentsLexer  string `json:"pygments_lexer"`
}

// A Cell is code to run.
type Cell struct {
	Code  string
	Count int // the execution count shown beside it; 0 if it is not counted
}

// Output receives what a cell shows. Its methods may be called from any
// goroutine until Execute returns.
type Output interface {
	// Stream appends text to "stdout" or "stderr".
	Stream(name, text string)
	// Display shows something, which Update can replace if it has an ID.
	Display(Display)
	// Update replaces every display that has the same ID.
	Update(Display)
	// Result shows the value of the cell.
	Result(Display)
}

// A Display is one thing to show, in several MIME types.
type Display struct {
	Data     map[string]json.RawMessage
	Metadata map[string]json.RawMessage
	ID       string
}

// A Failure is why a cell stopped.
type Failure struct {
	Name      string   `json:"ename"`
	Message   string   `json:"evalue"`
	Traceback []string `json:"traceback"`
}

// A Completion offers Matches in place of the bytes from Start up to End.
type Completion struct {
	Matches    []Match
	Start, End int
}

// A Match is one way to complete a name.
type Match struct {
	Text string
	Kind string // such as "function", "module" or "path"; JupyterLab picks an icon by it
}

// Completeness is the answer to is_complete.
type Completeness string

// The answers to is_complete.
const (
	Complete   Completeness = "complete"
	Incomplete Completeness = "incomplete"
	Invalid    Completeness = "invalid"
)
