// Package dsverifier replays the counterexamples of DSVerifier bit for bit, and
// says why one does not replay. It does the work of DSValidator (Chaves, Bessa,
// Cordeiro and Kroening, HSCC 2018) in exact arithmetic.
//
// The steps are outfile.Read, Simulate and Compare. Validate takes one file
// through the last two, and ValidatePaths takes many through all three.
//
// The replay loops share no code with package filter, so that each checks the other.
package dsverifier

import (
	"strings"
	"time"

	"assay/engines/dsverifier/outfile"
	"assay/engines/fixed"
)

// A Status is the outcome for one file.
type Status string

const (
	// Reproducible means that the replay gives exactly the file's outputs and violates the property.
	Reproducible Status = "reproducible"
	// Irreproducible means that it gives other outputs, or no violation.
	Irreproducible Status = "irreproducible"
	// Inconsistent means that the file contradicts itself.
	Inconsistent Status = "inconsistent"
	// Incomplete means that the verifier failed but left nothing to replay.
	Incomplete Status = "incomplete"
	// NoCounterexample means that the verifier found no violation.
	NoCounterexample Status = "no-counterexample"
	// NoVerdict means that the log ends before the verifier answered.
	NoVerdict Status = "no-verdict"
	// Unreadable means that the file could not be opened or parsed.
	Unreadable Status = "unreadable"
	// Unknown means that time ran out before the file was judged.
	Unknown Status = "unknown"
)

// Statuses returns all of them, in the order of reports.
func Statuses() []Status {
	return []Status{Reproducible, Irreproducible, Inconsistent, Incomplete, NoCounterexample, NoVerdict, Unreadable, Unknown}
}

// Options choose the arithmetic of a replay. A nil mode is read from the file.
type Options struct {
	Overflow *fixed.Overflow
	// Rounding applies to the coefficients. Products always round to nearest.
	Rounding *fixed.Rounding
	// IgnoreIntermediateOverflow fits only the output to the format, as
	// DSVerifier did before November 2016.
	IgnoreIntermediateOverflow bool
}

// ParseModes returns the options for two modes' names, each of which may be "auto".
func ParseModes(overflow, rounding string) (Options, error) {
	var options Options
	if !strings.EqualFold(overflow, "auto") {
		mode, err := fixed.ParseOverflow(overflow)
		if err != nil {
			return Options{}, err
		}
		options.Overflow = &mode
	}
	if !strings.EqualFold(rounding, "auto") {
		mode, err := fixed.ParseRounding(rounding)
		if err != nil {
			return Options{}, err
		}
		options.Rounding = &mode
	}
	return options, nil
}

// A Result is the outcome for one file, with its evidence.
type Result struct {
	Path   string
	Status Status
	// Reason is one or more sentences that read on from the status.
	Reason string
	// File is nil if the file is unreadable, and Err is then the cause.
	File *outfile.File
	Err  error
	// Simulation is nil unless the file is reproducible or irreproducible.
	Simulation *Simulation
	// Difference is nil unless the replay's outputs differ from the file's.
	Difference *Difference
	// Explanation names one change of mode or format under which an irreproducible file would replay.
	Explanation string
	// LoggedFormat is the format that the log of an inconsistent file really used, if it tells.
	LoggedFormat fixed.Format
	Elapsed      time.Duration
}

// Property returns the property that the file is about, or "" if it does not say.
func (r *Result) Property() outfile.Property {
	if r.File == nil {
		return ""
	}
	return r.File.Property
}

// A Difference is the first sample at which a replay and its file disagree.
type Difference struct {
	Sample   int     `json:"sample"`
	Replayed float64 `json:"replayed"`
	Recorded float64 `json:"recorded"`
	// Count is the number of samples that differ in all.
	Count int `json:"count"`
	// Operation is the step of the arithmetic at which the two part, as far as that can be told.
	Operation string `json:"operation"`
}
