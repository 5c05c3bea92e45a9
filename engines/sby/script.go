package sby

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/engines/base/source"
	"assay/engines/formal"
)

// A script is what the commands of [script] say about the design.
type script struct {
	frontEnd
	top        string
	parameters []parameter
	blackBoxes []string
	cuts       []pattern
	edits      []edit // of the graph, in order
	conflicts  bool   // drivers that conflict are a failure
	multiclock bool
	flat       bool // the design has been flattened

	at         line  // of the command that is being read
	unfinished *line // the lines so far of a command that goes on
}

// A parameter is set for a module, or for the top module if that is "".
type parameter struct {
	module, name, value string
	at                  line
}

// take reads a line, in which a semicolon ends a command. As in Yosys, a final backslash joins the next line to it.
func (s *script) take(f *File, l line) error {
	if s.unfinished != nil {
		l = line{s.unfinished.text + l.text, s.unfinished.number}
		s.unfinished = nil
	}
	if start, goesOn := strings.CutSuffix(l.text, `\`); goesOn {
		s.unfinished = &line{start, l.number}
		return nil
	}
	s.at = l
	var command []string
	for _, word := range append(scriptWords(l.text), ";") {
		if trimmed := strings.TrimRight(word, ";"); trimmed != "" {
			command = append(command, trimmed)
		}
		if !strings.HasSuffix(word, ";") || len(command) == 0 {
			continue
		}
		if err := s.run(command[0], &arguments{words: command[1:]}); err != nil {
			return f.fault(l, command[0]+": "+err.Error())
		}
		command = nil
	}
	return nil
}

// scriptWords splits a line at the spaces outside double quotes, and drops any comment.
func scriptWords(text string) []string {
	quoted := false
	words := strings.FieldsFunc(text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && (r == ' ' || r == '\t')
	})
	if at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "#") }); at >= 0 {
		return words[:at]
	}
	return words
}

// arguments are the words of a command that have not been read yet.
type arguments struct {
	words []string
	err   error // of the first value that was missing
}

// option takes the next word if it starts with a hyphen, and otherwise returns "".
func (a *arguments) option() string {
	if len(a.words) == 0 || !strings.HasPrefix(a.words[0], "-") {
		return ""
	}
	return a.value("")
}

// value takes the word that must follow an option.
func (a *arguments) value(option string) string {
	if len(a.words) == 0 {
		a.err = fmt.Errorf("%s needs a value", option)
		return ""
	}
	word := a.words[0]
	a.words = a.words[1:]
	return word
}

// end returns an error if words are left, or a value was missing.
func (a *arguments) end() error {
	if len(a.words) > 0 {
		return fmt.Errorf("a selection such as %s is not supported here", a.words[0])
	}
	return a.err
}

func unsupported(option string) error { return fmt.Errorf("%s is not supported", option) }

// neutral lists the commands that only print, write files or optimise, each with the options that would make it do more.
// Optimising may give an X some value, but a proof covers every value.
func neutral() map[string][]string {
	commands := map[string][]string{
		"techmap": {"-map"}, "rename": {"-top", "-output"}, "memory": {"-bram"}, "memory_map": {"-rom-only"},
	}
	for name := range strings.FieldsSeq(`proc flatten clean check stat log echo ls dump show scc debug
		opt opt_clean opt_expr opt_merge opt_muxtree opt_reduce opt_dff opt_share opt_mem opt_demorgan
		memory_nordff memory_collect memory_dff memory_share memory_memx memory_narrow
		simplemap splitnets splitcells wreduce alumacc share peepopt pmuxtree bmuxmap demuxmap dffunmap aigmap
		async2sync autoname uniquify write_verilog write_rtlil write_ilang write_json write_smt2 write_btor write_aiger`) {
		commands[name] = nil
	}
	return commands
}

func (s *script) run(command string, a *arguments) error {
	commands := map[string]func(*arguments) error{
		"read": s.read, "read_verilog": s.readVerilog, "verilog_defines": s.verilogDefines, "verilog_defaults": s.verilogDefaults,
		"hierarchy": s.hierarchy, "prep": s.prep, "chparam": s.chparam, "chformal": s.chformal, "cutpoint": s.cutpoint,
		"blackbox": s.blackbox, "tribuf": s.tribuf, "clk2fflogic": s.clk2fflogic, "setundef": setundef, "setattr": setattr,
		"select": selectAll, "verific": s.verific,
	}
	if read, known := commands[command]; known {
		return read(a)
	}
	changing, known := neutral()[command]
	if !known {
		names := slices.Concat(slices.Sorted(maps.Keys(commands)), slices.Sorted(maps.Keys(neutral())))
		return errors.New("this command is not supported" + source.Suggestion(command, names))
	}
	if at := slices.IndexFunc(a.words, func(word string) bool { return slices.Contains(changing, word) }); at >= 0 {
		return unsupported(a.words[at])
	}
	s.flat = s.flat || command == "flatten" && len(a.words) == 0
	if command == "rename" && !slices.ContainsFunc(a.words, func(word string) bool { return strings.HasPrefix(word, "-") }) {
		return errors.New("renaming one object is not supported")
	}
	return nil
}

func (s *script) setTop(name string) error {
	name = strings.TrimPrefix(name, `\`)
	if s.top != "" && s.top != name {
		return fmt.Errorf("the top module is already %s", s.top)
	}
	s.top = name
	return nil
}

func (s *script) hierarchy(a *arguments) error {
	for option := a.option(); option != ""; option = a.option() {
		switch option {
		case "-top":
			if err := s.setTop(a.value(option)); err != nil {
				return err
			}
		case "-chparam":
			s.parameters = append(s.parameters, parameter{name: a.value(option), value: a.value(option), at: s.at})
		case "-auto-top", "-check", "-simcheck", "-smtcheck", "-purge_lib", "-keep_positionals", "-keep_portwidths":
		default:
			return unsupported(option)
		}
	}
	return a.end()
}

func (s *script) prep(a *arguments) error {
	for option := a.option(); option != ""; option = a.option() {
		switch option {
		case "-top":
			if err := s.setTop(a.value(option)); err != nil {
				return err
			}
		case "-flatten":
			s.flat = true
		case "-auto-top", "-nordff", "-rdff", "-nomem", "-memx", "-nokeepdc":
		default:
			return unsupported(option)
		}
	}
	return a.end()
}

func (s *script) chparam(a *arguments) error {
	var set []parameter
	for option := a.option(); option != ""; option = a.option() {
		switch option {
		case "-set":
			set = append(set, parameter{name: a.value(option), value: a.value(option), at: s.at})
		case "-list":
		default:
			return unsupported(option)
		}
	}
	if len(set) > 0 && len(a.words) != 1 {
		return errors.New("name the one module whose parameters are set")
	}
	for _, p := range set {
		p.module = strings.TrimPrefix(a.words[0], `\`)
		s.parameters = append(s.parameters, p)
	}
	return a.err
}

// finish checks what depends on the whole script.
func (s *script) finish(f *File) error {
	if s.unfinished != nil {
		if err := s.take(f, line{}); err != nil {
			return err
		}
	}
	for _, p := range s.parameters {
		if s.top == "" {
			s.top = p.module
		}
		if p.module != "" && p.module != s.top {
			return f.fault(p.at, fmt.Sprintf("chparam: only parameters of the top module, %s, can be set", s.top))
		}
	}
	return nil
}

func (s *script) blackbox(a *arguments) error {
	if option := a.option(); option != "" {
		return unsupported(option)
	}
	if len(a.words) == 0 || strings.ContainsAny(strings.Join(a.words, ""), "*?[/%:@") {
		return errors.New("name the modules one by one")
	}
	if s.flat {
		return errFlat
	}
	s.blackBoxes = append(s.blackBoxes, a.words...)
	return nil
}

func (s *script) tribuf(a *arguments) error {
	for option := a.option(); option != ""; option = a.option() {
		switch option {
		case "-formal":
			s.conflicts = true
		case "-merge", "-logic":
		default:
			return unsupported(option)
		}
	}
	return a.end()
}

func (s *script) clk2fflogic(a *arguments) error {
	s.multiclock = true
	return a.end()
}

func setundef(a *arguments) error {
	for option := a.option(); option != ""; option = a.option() {
		if option != "-anyseq" && option != "-undriven" {
			return fmt.Errorf("%w: an X is always any value", unsupported(option))
		}
	}
	return nil
}

func setattr(a *arguments) error {
	for option := a.option(); option != ""; option = a.option() {
		if option == "-mod" {
			continue
		}
		name := a.value(option)
		if option == "-set" {
			a.value(option)
		}
		if !slices.Contains([]string{"keep", "keep_hierarchy", "src"}, name) {
			return unsupported("the attribute " + name)
		}
	}
	return a.err
}

// selectAll allows the uses of select that leave everything selected.
func selectAll(a *arguments) error {
	option := a.option()
	if option == "-clear" || option == "-list" || strings.HasPrefix(option, "-assert-") {
		return nil
	}
	return errors.New("a lasting selection is not supported; give it to the command that needs it")
}

func (s *script) cutpoint(a *arguments) error {
	for option := a.option(); option != ""; option = a.option() {
		switch option {
		case "-blackbox": // the outputs of a black box are free already
			return a.end()
		case "-undef", "-noscopeinfo":
		default:
			return unsupported(option)
		}
	}
	if len(a.words) == 0 {
		return errors.New("name the wires, the instances or the modules to cut")
	}
	for _, word := range a.words {
		pattern, err := parsePattern(word)
		switch {
		case err != nil:
			return err
		case pattern.object == "" && s.flat:
			return errFlat
		case pattern.object == "" && !strings.ContainsAny(word, "*?["):
			s.blackBoxes = append(s.blackBoxes, pattern.module)
		case pattern.object == "":
			return errors.New("name the modules one by one")
		default:
			// A flat design has no instances, but a final * selects all that was in one.
			pattern.onlyWires = pattern.onlyWires || s.flat && !strings.HasSuffix(pattern.object, "*")
			s.edits = append(s.edits, edit{s.at, pattern.cut})
			s.cuts = append(s.cuts, pattern)
		}
	}
	return nil
}

var errFlat = errors.New("after flattening, only the module named with -top can be selected; put this command before that")

func (s *script) chformal(a *arguments) error {
	var c change
	for option := a.option(); option != ""; option = a.option() {
		switch word := strings.TrimPrefix(option, "-"); word {
		case "assert", "assume", "live", "fair", "cover":
			c.roles = append(c.roles, role(word))
		case "remove":
			c.remove = true
		case "assert2assume", "assume2assert", "live2fair", "fair2live":
			from, _, _ := strings.Cut(word, "2")
			c.swapped = append(c.swapped, role(from))
		case "skip":
			cycles, err := strconv.Atoi(a.value(option))
			if err != nil || cycles < 0 || cycles > formal.MaxDepth {
				return fmt.Errorf("-skip needs a number from 0 to %d", formal.MaxDepth)
			}
			c.skip = cycles
		case "early", "lower": // a property always speaks of the cycle that it samples
		default:
			return unsupported(option)
		}
	}
	for _, word := range a.words {
		pattern, err := parsePattern(word)
		if err != nil {
			return err
		}
		if s.flat && pattern.module != "*" && pattern.module != s.top {
			return errFlat
		}
		if s.flat && (pattern.object == "" || pattern.object == "*") {
			pattern.module = "*" // all that was in an instance now belongs to the top module
		}
		c.patterns = append(c.patterns, pattern)
	}
	s.edits = append(s.edits, edit{s.at, c.apply})
	return nil
}
