package waveform

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// textsOf returns every piece of text in the picture.
func textsOf(t *testing.T, w Waveform) []string {
	t.Helper()
	drawing, err := w.Layout()
	if err != nil {
		t.Fatal(err)
	}
	data, err := drawing.SVG()
	var svg struct {
		Text []string `xml:"g>text"`
	}
	if err != nil || xml.Unmarshal(data, &svg) != nil {
		t.Fatalf("%v in %s", err, data)
	}
	return svg.Text
}

func TestShortTrace(t *testing.T) {
	w := Waveform{StepName: "cycle", FirstStep: 7, Mark: &Mark{Step: 9, Label: "violation"}, Signals: []Signal{
		{Name: "valid", Bit: true, Values: []string{"x", "0", "1"}},
		{Name: "state", Values: []string{"IDLE", "IDLE", "BUSY"}},
	}}
	want := `[Waveform: cycles 7 to 9; violation at 9]
cycle     7     8      9
-----  ----  ----  -----
valid     x    *0     *1
state  IDLE  IDLE  *BUSY`
	if diff := cmp.Diff(want, w.Plain()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(strings.Fields("cycle 7 8 9 valid x state IDLE BUSY violation changed"), textsOf(t, w)); diff != "" {
		t.Error(diff)
	}
}

func TestLongTraceShowsTheMarkAndSaysWhatIsLeftOut(t *testing.T) {
	signal := Signal{Name: strings.Repeat("core.", 100) + "pc"}
	for step := range 100_000 {
		signal.Values = append(signal.Values, fmt.Sprint("v", step))
	}
	w := Waveform{Signals: slices.Repeat([]Signal{signal}, 100), Mark: &Mark{Step: 50_000}}
	for _, text := range []string{strings.Join(textsOf(t, w), "\n"), w.Plain()} {
		for _, want := range []string{"v50000", "of 0 to 99999", "the first 80 of 100 signals", ".pc"} {
			if !strings.Contains(text, want) {
				t.Errorf("%q is missing", want)
			}
		}
	}
}

func TestEmptyTraceAndMarksOutsideIt(t *testing.T) {
	for _, signals := range [][]Signal{nil, {{Name: "a"}}, {{Name: "a", Values: []string{"", "1"}}}} {
		w := Waveform{Signals: signals, Window: &Window{From: 9, To: -9}, Mark: &Mark{Step: 1 << 40}}
		if texts := textsOf(t, w); !slices.Contains(texts, "step") {
			t.Errorf("got %q", texts)
		}
	}
}
