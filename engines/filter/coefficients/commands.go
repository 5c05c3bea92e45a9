package coefficients

import (
	"math/cmplx"
	"slices"
	"strings"
)

// This file has what is particular to a pasted session of MATLAB, Octave or Python: its commands.

var (
	promptPattern = pattern(`^\s*(?:K?>>>?|octave:\d+>|In \[\d+\]:)`)
	// Assignments of numbers, and of lists that hold nothing else.
	typedLists = pattern(`^(?:\s*\w+\s*=\s*(?:(?:\w+\.array\()?\[[-+.\deEij\s,;\[\]]*(?:dtype=[\w.]+)?\)?|[-+]?` +
		unsigned + `)[\s;,]*)+$`)
	// Assignments of single numbers.
	typedScalars = pattern(`^(?:\s*\w+\s*=\s*[-+]?` + unsigned + `[\s;,]*)+$`)
	// The left side of an assignment: names, or one name with an index.
	targetsPattern = pattern(`(?:(?:^|[;,:])\s*(\w+)[(\[][^=;]*?[)\]]|(?:^|;)\s*[\[(]?([\w\s,~]+)[\])]?)\s*[-+*/]?=[^=]`)
	// A method that changes a Python list.
	changingCall = pattern(`(\w+)\.(?:append|extend|insert|pop|remove|reverse|sort|resize)\(`)
	targetName   = pattern(`\w+`)
)

// A command is a line after a prompt.
type command struct {
	start, end int
	targets    []string // the names that it assigns
}

func (d *document) commandAt(offset int) *command {
	index, found := slices.BinarySearchFunc(d.commands, offset, func(c command, offset int) int {
		return max(0, c.start-offset) + min(0, c.end-offset)
	})
	if !found {
		return nil
	}
	return &d.commands[index]
}

// readCommand returns what is to be read of a line: all of it if it has no prompt,
// the numbers if a command types in scalars or parts of the design, and nothing of any other command.
func (s *listing) readCommand(text string, offset int) string {
	shown := promptPattern().FindString(text)
	if shown == "" {
		return text
	}
	typed, found := text[len(shown):], command{start: offset, end: offset + len(text)}
	for _, match := range targetsPattern().FindAllStringSubmatch(typed, -1) {
		found.targets = append(found.targets, targetName().FindAllString(match[1]+match[2], -1)...)
	}
	for _, match := range changingCall().FindAllStringSubmatch(typed, -1) {
		found.targets = append(found.targets, match[1])
	}
	s.commands = append(s.commands, found)
	if typedScalars().MatchString(typed) || typedLists().MatchString(typed) && slices.ContainsFunc(found.targets, isKnownName) {
		return blank(shown) + typed
	}
	return blank(text)
}

// dropEchoes sets aside each printout of a list that was typed in, since it has no more digits than that.
func (d *document) dropEchoes() {
	typed := map[string]*variable{}
	d.variables = slices.DeleteFunc(d.variables, func(v *variable) bool {
		if d.commandAt(v.offset) != nil {
			typed[v.name] = v
			return false
		}
		if typed[v.name] == nil || !isPrintoutOf(values(v), values(typed[v.name])) {
			return false
		}
		d.echoes = append(d.echoes, v)
		return true
	})
}

// isPrintoutOf allows for the four decimals that MATLAB prints after any common factor.
func isPrintoutOf(printed, typed []complex128) bool {
	tolerance := 0.6e-4
	for _, value := range typed {
		if size := cmplx.Abs(value); size >= 100 {
			tolerance = max(tolerance, 0.6e-4*size)
		}
	}
	return slices.EqualFunc(printed, typed, func(x, y complex128) bool { return cmplx.Abs(x-y) <= tolerance })
}

// checkCommands refuses a session that computes a part of the design and does not print it afterwards.
func (d *document) checkCommands(c *choice, wanted Layout) error {
	lastNumber := map[part]int{}
	for role, v := range c.parts {
		if numbers := v.numbers(); len(numbers) > 0 && role != sampleTime && role != sampleRate {
			lastNumber[role] = numbers[len(numbers)-1].offset
		}
	}
	for _, typed := range d.commands {
		for _, name := range typed.targets {
			role := partOf(name)
			at, isRead := lastNumber[role]
			isFeedback := role == denominator || role == poles || role == sectionRows || strings.HasPrefix(strings.ToLower(name), "den")
			isGain := role == anyGain || role == scaleValues && (name == "g" || c.layout == Sections)
			isMissing := !isRead && (c.layout == Taps && isFeedback || isGain && !c.has(scaleValues) && !c.has(rootGain))
			switch {
			case isRead && at < typed.start:
				return d.errorf(typed.start, "this changes %s, and commands are not run; print %[1]s after it", name)
			case isMissing && wanted == Detect:
				return d.errorf(typed.start, "%s may be part of the design, but its numbers are not shown; "+
					"print it, or give the layout %s to leave it out", name, c.layout)
			case isMissing:
				d.leftOut = append(d.leftOut, name)
			}
		}
	}
	return nil
}
