package session_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"assay/kernel"
	"assay/workbench/celltest"
	"assay/workbench/session"
)

// frontEnd keeps the comm of each control by its name.
type frontEnd struct {
	celltest.Output
	comms  map[string]string
	closed int
}

func (f *frontEnd) OpenComm(comm kernel.Comm, data json.RawMessage) {
	var opened struct{ State struct{ Description string } }
	if json.Unmarshal(data, &opened) == nil {
		f.comms[opened.State.Description] = comm.ID
	}
}

func (f *frontEnd) CloseComm(string) { f.closed++ }

func TestControlsCallTheFunctionAgain(t *testing.T) {
	s, front := celltest.NewSession(session.Module()), &frontEnd{comms: map[string]string{}}
	failure := s.Execute(t.Context(), kernel.Cell{Count: 1, Code: `
def f(n, gain, unit="b", loud=False):
    print("loud" if loud else "quiet")
    return [12 // n, gain, unit]
interact(f, n=(0, 6), gain=(0, 1.0), unit={"first": "a", "second": "b"}, loud=False)`}, front)
	if want := "quiet\n\n[4, 0.5, \"b\"]\n\nn=3, gain=0.5, unit=second, loud=False"; failure != nil ||
		!strings.Contains(front.Text(), want) {
		t.Fatalf("got %q, %v", front.Text(), failure)
	}
	for _, step := range []struct{ control, state, want string }{
		{"n", `{"value": 6}`, `^update: quiet\s+\[2, 0.5`},
		{"n", `{"value": 0}`, `(?s)In\[1\]:4.*division by zero.*n=0`},
		{"n", `{"value": 7}`, `^$`},
		{"n", `{"value": 1}`, `\[12, `},
		{"gain", `{"value": 0.25}`, `0.25, "b"`},
		{"unit", `{"index": 0}`, `(?s)"a"\].*unit=first`},
		{"unit", `{"index": 2}`, `^$`},
		{"loud", `{"value": true}`, `^update: loud`},
		{"loud", `{"disabled": true}`, `^$`},
	} {
		output := &celltest.Output{}
		s.Receive(t.Context(), front.comms[step.control], []byte(`{"method": "update", "state": `+step.state+`}`), output)
		if !regexp.MustCompile(step.want).MatchString(output.Text()) {
			t.Errorf("%s %s shows %q, want %s", step.control, step.state, output.Text(), step.want)
		}
	}
	reloaded := &frontEnd{comms: map[string]string{}}
	s.Receive(t.Context(), front.comms["n"], []byte(`{"method": "assay.reopen"}`), reloaded)
	if reloaded.comms["n"] != front.comms["n"] || !strings.Contains(reloaded.Text(), "n=1, gain=0.25, unit=first, loud=True") {
		t.Errorf("a page that was loaded again gets the comms %v and %q", reloaded.comms, reloaded.Text())
	}
	s.Execute(t.Context(), kernel.Cell{Code: "for i in range(50): interact(lambda n: n, n=[1])"}, front)
	if front.closed != 6 {
		t.Errorf("%d comms were closed, want the 6 of the oldest panel", front.closed)
	}
}
