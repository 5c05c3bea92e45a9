package vcd

import (
	"errors"
	"io"
	"math"
)

// A Reader streams the changes of a dump.
type Reader struct {
	Variables []Variable

	scanner
	started    bool
	multiple   uint64
	unit       string
	shortCodes []Code // by shortIndex, plus one
	longCodes  map[string]Code
	streams    []stream
	step       Step
	time       uint64 // of the step to come
	digits     []byte
	finished   bool
}

type stream struct {
	watched, changed bool
	digits           []byte
}

// A Step is all that happened at one time.
type Step struct {
	Time    uint64
	Changed []Code // the watched codes that were given a value
	Off     bool   // dumping was switched off, so what follows is missing
}

// shortIndex numbers the codes of up to three printable characters, which nearly all are.
func shortIndex(code []byte) int {
	if len(code) > 3 {
		return -1
	}
	index := 0
	for i := len(code) - 1; i >= 0; i-- {
		if code[i] > '~' {
			return -1
		}
		index = index*95 + int(code[i]-' ')
	}
	return index
}

func (r *Reader) lookUp(code []byte) Code {
	if index := shortIndex(code); index < 0 {
		return r.longCodes[string(code)] - 1
	} else if index < len(r.shortCodes) {
		return r.shortCodes[index] - 1
	}
	return -1
}

func (r *Reader) addCode(code []byte) Code {
	if known := r.lookUp(code); known >= 0 {
		return known
	}
	r.streams = append(r.streams, stream{})
	if index := shortIndex(code); index < 0 {
		r.longCodes[string(code)] = Code(len(r.streams))
	} else {
		r.shortCodes = append(r.shortCodes, make([]Code, max(0, index+1-len(r.shortCodes)))...)
		r.shortCodes[index] = Code(len(r.streams))
	}
	return Code(len(r.streams) - 1)
}

// Codes returns the number of codes. Every Code is below it.
func (r *Reader) Codes() int { return len(r.streams) }

// Watch asks for the changes of a code.
func (r *Reader) Watch(code Code) { r.streams[code].watched = true }

// Digits returns the latest value of a watched code, high bit first, as it was
// written: perhaps shortened, and with x, z or VHDL's letters. The next step may overwrite it.
func (r *Reader) Digits(code Code) []byte { return r.streams[code].digits }

// Next returns the next step, which is valid until the next call, or io.EOF.
// A last line that was cut short, as by a simulator that was killed, is ignored.
func (r *Reader) Next() (*Step, error) {
	if r.finished {
		return nil, io.EOF
	}
	for _, code := range r.step.Changed {
		r.streams[code].changed = false
	}
	r.step = Step{Time: r.time, Changed: r.step.Changed[:0]}
	for r.time == r.step.Time {
		if err := r.command(); errors.Is(err, io.EOF) || err != nil && r.cutShort() {
			r.finished = true
			break
		} else if err != nil {
			return nil, err
		}
	}
	return &r.step, nil
}

func (r *Reader) command() error {
	word, err := r.word()
	if err != nil {
		return err
	}
	switch word[0] {
	case '0', '1', 'x', 'X', 'z', 'Z', 'u', 'U', 'w', 'W', 'l', 'L', 'h', 'H', '-':
		if len(word) > 1 {
			return r.change(word[:1], word[1:])
		}
		return r.vector(word)
	case 'b', 'B':
		return r.vector(word[1:])
	case 'r', 'R', 's', 'S':
		_, err := r.word()
		return err
	case '#':
		return r.setTime(word)
	case '$':
		return r.keyword(string(word))
	}
	return r.errorf("found %s; want a time such as #10, or a value such as 1! or b101 !", quote(word))
}

func (r *Reader) vector(digits []byte) error {
	if len(r.buffer)-r.next < 64 || r.buffer[r.next+1] <= ' ' { // reading the code may move the buffer
		r.digits = append(r.digits[:0], digits...)
		digits = r.digits
	}
	code, err := r.word()
	if err != nil {
		return err
	}
	return r.change(digits, code)
}

func (r *Reader) change(digits, name []byte) error {
	code := r.lookUp(name)
	if code < 0 || len(name) >= 62 {
		return r.errorf("no $var declares the code %s", quote(name))
	}
	if s := &r.streams[code]; s.watched {
		s.digits = append(s.digits[:0], digits...)
		if !s.changed {
			s.changed = true
			r.step.Changed = append(r.step.Changed, code)
		}
	}
	return nil
}

func (r *Reader) setTime(word []byte) error {
	var time uint64
	for _, digit := range word[1:] {
		if digit < '0' || digit > '9' || time > math.MaxUint64/10-1 {
			return r.errorf("%s is not a time", quote(word))
		}
		time = time*10 + uint64(digit-'0')
	}
	if r.cutShort() {
		return io.EOF
	}
	if time < r.time {
		return r.errorf("time goes back from #%d to %s", r.time, quote(word))
	}
	r.time = time
	return nil
}

func (r *Reader) keyword(keyword string) error {
	switch keyword {
	case "$dumpoff":
		r.step.Off = true
	case "$dumpon":
		r.step.Off = false
	case "$dumpvars", "$dumpall", "$end":
	default:
		for {
			if word, err := r.word(); err != nil || string(word) == "$end" {
				return err
			}
		}
	}
	return nil
}
