package session_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"assay/workbench/celltest"
	"assay/workbench/uclid"
)

func TestADraftIsReadAndChangesNothing(t *testing.T) {
	s := celltest.NewSession(uclid.Module())
	execute(t.Context(), s, 1, "m = 1\ncalls = []\nname = 'main'")
	const none = `^{"fault":null}$`
	for code, want := range map[string]string{
		"%%uclid m\nmodule main { var x : integer; }":                     none,
		"%%uclid m main=name\nmodule main {\n  var x : intger; }":         `"line":3,"column":11,"message":".*intger`,
		"%%time\n%%uclid m\nmodule main { var x : intger; }":              `"line":3,"column":23,`,
		"%%uclid m main=calls.append(1)\nmodule main { var x : intger; }": none,
		"%%ucld m\n": `"line":1,.*did you mean`,
		"%%smt2 m\n(declare-const x Int)\n(assert (> x y))\n(check-sat)": `"line":3,"column":14,`,
		"%%smt2 m\n(declare-const x Int)\n(assert (> x 1))\n(check-sat)": none,
		"calls.append(1)": none, "%%time\ncalls.append(1)": none, "": none,
	} {
		data, _ := json.Marshal(map[string]string{"code": code})
		if got := s.Answer(t.Context(), "assay.draft", data); !regexp.MustCompile(want).Match(got) {
			t.Errorf("%q gives %s, want %s", code, got, want)
		}
	}
	if _, failure := execute(t.Context(), s, 2, "expect([m, calls], [1, []])"); failure != nil {
		t.Error(failure)
	}
}
