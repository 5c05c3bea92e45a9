package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestValidate(t *testing.T) {
	scratch := t.TempDir()
	t.Chdir("../../notebooks/counterexamples")
	for _, c := range []struct {
		arguments string
		status    int
		prints    string
	}{
		{"granular.out stable.out", 0, "2 files: 1 reproducible, 1 no-counterexample."},
		{". --json", 1, `"logged_format": "<2,2>"`},
		{"wrapping_state.out --overflow saturate", 1, "would reproduce with overflow mode wrap"},
		{"state_never_wrapped.out --ignore-intermediate-overflow", 0, ": reproducible"},
		{"unstable.out --rounding round", 1, "would reproduce with floor rounding"},
		{"unstable.out overflow.out --property s", 0, "unstable.out: reproducible"},
		{"stable.out", 3, "no-counterexample"},
		{"cut_off.out", 2, "^"},
		{"cut_off.out granular.out --json", 2, `"error": "cut_off.out:17:13: this list has no closing brace"`},
		{"absent --json", 2, `"error": "absent: no such file`},
		{". --rounding float", 2, "not a rounding mode"},
		{". --csv absent.out", 2, "named like a counterexample"},
		{". --timeout 1ns", 3, "time ran out"},
	} {
		var printed strings.Builder
		status := Main(append([]string{"validate"}, strings.Fields(c.arguments)...), &printed, &printed)
		if status != c.status || !strings.Contains(printed.String(), c.prints) {
			t.Errorf("validate %s: status %d\n%s\nwant status %d and %s", c.arguments, status, &printed, c.status, c.prints)
		}
	}

	var printed strings.Builder
	Main([]string{"validate", ".", "--csv", filepath.Join(scratch, "r.csv"), "--mat", filepath.Join(scratch, "r.mat")}, &printed, &printed)
	for name, start := range map[string]string{"r.csv": "path,property,", "r.mat": "MATLAB 5.0"} {
		if data, err := os.ReadFile(filepath.Join(scratch, name)); err != nil || !strings.HasPrefix(string(data), start) {
			t.Errorf("%s: %.20q, %v", name, data, err)
		}
	}
}
