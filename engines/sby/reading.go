package sby

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
)

// A frontEnd is the state of Yosys's reader of Verilog.
type frontEnd struct {
	reads    []read
	defaults []string // options that each read_verilog has first
	// pending holds the lines of Verilog that define and undefine macros before the next file, for good.
	pending    []string
	includes   []string
	viaVerific bool // read stands for the commercial front end
}

// A read is one file that the script reads, with the options of that command.
type read struct {
	name    string
	at      line
	before  []string          // lines that define and undefine macros for good
	defines map[string]string // for this file alone
	library bool              // its modules are black boxes

	removed, swapped []role
	noRestrict       bool
}

// definition returns the line of Verilog for NAME or NAME=VALUE.
func definition(name, value string) string { return strings.TrimSpace("`define " + name + " " + value) }

func (f *frontEnd) define(assignment string) {
	name, value, _ := strings.Cut(assignment, "=")
	f.pending = append(f.pending, definition(name, value))
}

func (s *script) read(a *arguments) error {
	switch option := a.option(); option {
	case "-verific", "-noverific":
		s.viaVerific = option == "-verific"
		return a.end()
	case "-define":
		for _, word := range a.words {
			s.define(word)
		}
	case "-undef":
		for _, word := range a.words {
			s.pending = append(s.pending, "`undef "+word)
		}
	case "-incdir":
		s.includes = append(s.includes, a.words...)
	case "-formal", "-sv", "-sv2005", "-sv2009", "-sv2012", "-sv2017", "-vlog95", "-vlog2k":
		if option == "-formal" {
			a.words = slices.Insert(a.words, 0, option)
		}
		if s.viaVerific {
			a.words = slices.Insert(a.words, 0, "-DVERIFIC=1")
		}
		return s.readVerilog(a)
	case "":
		return errors.New("want an option such as -formal or -sv first")
	default:
		return unsupported(option)
	}
	return nil
}

// verific reads the command of the commercial front end, for which read is the usual wrapper.
func (s *script) verific(a *arguments) error {
	s.viaVerific = true
	option := a.option()
	if option == "-import" {
		if option := a.option(); option != "" {
			return unsupported(option)
		}
		return cmp.Or(s.setTop(a.value(option)), a.end())
	}
	if rest, found := strings.CutPrefix(option, "-vlog-"); found {
		option = "-" + rest
	}
	a.words = slices.Insert(a.words, 0, option)
	return s.read(a)
}

// attached returns the value of an option such as -D, which may be part of the same word.
func attached(option string, a *arguments) string {
	if len(option) > 2 {
		return option[2:]
	}
	return a.value(option)
}

func (s *script) readVerilog(a *arguments) error {
	a.words = slices.Concat(s.defaults, a.words)
	r, purpose := read{at: s.at, defines: map[string]string{"YOSYS": "1"}}, "SYNTHESIS"
	for option := a.option(); option != ""; option = a.option() {
		switch {
		case option == "-formal":
			purpose = "FORMAL"
		case option == "-nosynthesis" && purpose == "SYNTHESIS":
			purpose = ""
		case option == "-lib":
			r.library = true
		case option == "-norestrict":
			r.noRestrict = true
		case option == "-noassert" || option == "-noassume":
			r.removed = append(r.removed, rolesOf(strings.TrimPrefix(option, "-no"))...)
		case option == "-assume-asserts":
			r.swapped = append(r.swapped, rolesOf("assert")...)
		case option == "-assert-assumes":
			r.swapped = append(r.swapped, rolesOf("assume")...)
		case strings.HasPrefix(option, "-D"):
			name, value, _ := strings.Cut(attached(option, a), "=")
			r.defines[name] = value
		case strings.HasPrefix(option, "-I"):
			s.includes = append(s.includes, attached(option, a))
		case !slices.Contains([]string{"-sv", "-defer", "-noautowire", "-noopt", "-mem2reg", "-nomem2reg", "-nosynthesis",
			"-nodisplay"}, option):
			return unsupported(option)
		}
	}
	if purpose != "" {
		r.defines[purpose] = "1"
	}
	if len(a.words) == 0 {
		return errors.New("name a file")
	}
	for _, name := range a.words {
		r.name, r.before, s.pending = strings.Trim(name, `"`), s.pending, nil
		s.reads = append(s.reads, r)
	}
	return nil
}

func (s *script) verilogDefines(a *arguments) error {
	for option := a.option(); option != ""; option = a.option() {
		switch {
		case strings.HasPrefix(option, "-D"):
			s.define(attached(option, a))
		case strings.HasPrefix(option, "-U"):
			s.pending = append(s.pending, "`undef "+attached(option, a))
		case option != "-list":
			return unsupported(option)
		}
	}
	return a.end()
}

func (s *script) verilogDefaults(a *arguments) error {
	switch option := a.option(); option {
	case "-add":
		s.defaults = append(s.defaults, a.words...)
	case "-clear":
		s.defaults = nil
	default:
		return errors.New("want -add or -clear")
	}
	return nil
}

// preamble returns the Verilog that goes before a file, given the macros that the file before it had for itself alone.
// lasting has the definition of each macro that the script has made for good, and is brought up to date.
func (r read) preamble(previous map[string]string, lasting map[string]string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(previous)) {
		if value, kept := r.defines[name]; !kept || value != previous[name] {
			lines = append(lines, "`undef "+name, lasting[name])
		}
	}
	for _, directive := range r.before {
		words := strings.Fields(directive)
		lines, lasting[words[1]] = append(lines, "`undef "+words[1], directive), directive
	}
	for _, name := range slices.Sorted(maps.Keys(r.defines)) {
		if value, kept := previous[name]; !kept || value != r.defines[name] || len(r.before) > 0 {
			lines = append(lines, "`undef "+name, definition(name, r.defines[name]))
		}
	}
	return lines
}
