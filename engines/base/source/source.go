// Package source reads users' text files and points at places in them.
// Every reader reports bad input as an *Error, which the cell, the report and
// the command line all show with the offending line and a caret.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A File is text with the name that errors call it by.
type File struct {
	Name string
	Text string
}

// Read returns the file at path as UTF-8, honouring a byte order mark. It
// refuses a file of more than limit bytes, and one that is compressed.
func Read(path string, limit int64) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, pathError(path, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return File{}, tooLarge(path, limit)
	}
	var text strings.Builder
	limited := &io.LimitedReader{R: file, N: limit + 1}
	if _, err := io.Copy(&text, transform.NewReader(limited, unicode.BOMOverride(transform.Nop))); err != nil {
		return File{}, pathError(path, err)
	}
	if limited.N == 0 { // a pipe or a device has no size
		return File{}, tooLarge(path, limit)
	}
	if format := compression(text.String()); format != "" {
		return File{}, &Error{Position: Position{File: path}, Message: "the file is compressed with " + format + "; unpack it first"}
	}
	return File{Name: path, Text: text.String()}, nil
}

// compression names the program whose signature starts the content, or returns "". No signature could start a text.
func compression(content string) string {
	for signature, program := range map[string]string{"\x1f\x8b": "gzip", "\xfd7zXZ\x00": "xz", "\x28\xb5\x2f\xfd": "zstd"} {
		if strings.HasPrefix(content, signature) {
			return program
		}
	}
	return ""
}

func tooLarge(path string, limit int64) error {
	return &Error{Position: Position{File: path},
		Message: fmt.Sprintf("the file is larger than the limit of %g MiB", float64(limit)/(1<<20))}
}

func pathError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return &Error{Position: Position{File: path}, Message: err.Error()}
}

// Line returns the line with the given number, counted from 1, without its ending.
func (f File) Line(number int) string {
	for line := range strings.Lines(f.Text) {
		number--
		if number == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// PositionAt returns the position of a byte offset.
func (f File) PositionAt(offset int) Position {
	before := f.Text[:max(0, min(offset, len(f.Text)))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return Position{File: f.Name, Line: 1 + strings.Count(before, "\n"), Column: 1 + len([]rune(line))}
}

// ErrorAt returns an error that points at a line and column of the file.
func (f File) ErrorAt(line, column int, message string) *Error {
	return &Error{Position: Position{File: f.Name, Line: line, Column: column}, Message: message, LineText: f.Line(line)}
}

// ErrorAtOffset returns an error that points at a byte offset of the file.
func (f File) ErrorAtOffset(offset int, message string) *Error {
	position := f.PositionAt(offset)
	return f.ErrorAt(position.Line, position.Column, message)
}
