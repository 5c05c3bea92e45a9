package waveform

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
)

// Limits on what travels to the viewer. Past them it gets the stretch that leads up to the mark.
const (
	maxViewerValues = 8_000_000 // signals times steps
	maxViewerBytes  = 3 << 20   // once compressed
)

// A recording is what the viewer in workbench/lab draws; src/waveform/data.ts there reads it.
type recording struct {
	Title     string  `json:"title"`
	StepName  string  `json:"stepName"`
	FirstStep int     `json:"firstStep"`
	Length    int     `json:"length"`
	Omission  string  `json:"omission"`
	Window    *Window `json:"window"`
	Mark      *Mark   `json:"mark"`
	Tracks    []track `json:"tracks"`
}

// A track is a signal as runs of equal values.
type track struct {
	Name    string   `json:"name"`
	Bit     bool     `json:"bit"`
	Strong  bool     `json:"strong"`
	Width   int      `json:"width"`
	Values  []string `json:"values"`
	Lengths []int    `json:"lengths"`
	Origins []Origin `json:"origins"`
	// SetBy has, for each run, an index into Origins or -1. It is empty if the signal has no origins.
	SetBy []int `json:"setBy"`
}

// ViewerData implements plotting.Viewable. It returns the whole waveform as JSON, compressed with gzip.
func (w Waveform) ViewerData() ([]byte, error) {
	steps := min(w.length(), max(1, maxViewerValues/max(1, len(w.Signals))))
	for {
		var compressed bytes.Buffer
		writer, _ := gzip.NewWriterLevel(&compressed, gzip.BestSpeed) // the level is valid
		if err := json.NewEncoder(writer).Encode(w.record(steps)); err != nil {
			return nil, err
		}
		if err := writer.Close(); err != nil {
			return nil, err
		}
		switch {
		case compressed.Len() <= maxViewerBytes:
			return compressed.Bytes(), nil
		case steps <= 1:
			return nil, fmt.Errorf("one %s takes more than %d MiB", w.stepName(), maxViewerBytes>>20)
		}
		steps = max(1, int(0.9*float64(steps)*maxViewerBytes/float64(compressed.Len())))
	}
}

func (w Waveform) record(steps int) recording {
	from, to := w.stretch(steps)
	recorded := recording{
		Title: w.Title, StepName: w.stepName(), FirstStep: w.FirstStep + from, Length: to - from,
		Window: w.Window, Mark: w.Mark, Tracks: []track{},
	}
	if to-from < w.length() {
		recorded.Omission = "Holding " + w.describeStretch(from, to) + "."
	}
	for _, signal := range w.Signals {
		if signal.ViewerOnly {
			recorded.Title = "" // it tells of the picture's choice of signals
		}
		recorded.Tracks = append(recorded.Tracks, signal.track(from, to))
	}
	return recorded
}

func (s Signal) track(from, to int) track {
	t := track{
		Name: s.Name, Bit: s.Bit, Strong: s.Strong, Width: s.Width,
		Values: []string{}, Lengths: []int{}, Origins: []Origin{}, SetBy: []int{},
	}
	numbers := map[Origin]int{{}: -1}
	for index := from; index < to; index++ {
		if index > from && s.at(index) == s.at(index-1) {
			t.Lengths[len(t.Lengths)-1]++
			continue
		}
		t.Values, t.Lengths = append(t.Values, s.at(index)), append(t.Lengths, 1)
		if s.Origin == nil {
			continue
		}
		var origin Origin
		if index < len(s.Values) {
			origin = s.Origin(index)
		}
		if _, known := numbers[origin]; !known {
			numbers[origin] = len(t.Origins)
			t.Origins = append(t.Origins, origin)
		}
		t.SetBy = append(t.SetBy, numbers[origin])
	}
	return t
}
