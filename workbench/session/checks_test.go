package session_test

import (
	"testing"

	"assay/workbench/celltest"
)

func TestACheckThatEndsInAFalseValueFails(t *testing.T) {
	const notebook = "bits = 11\nbits == 12\ndef unsolved(x): pass\ndef even(x): return x % 2 == 0\nsly = print\nanswers = {}"
	s := celltest.NewSession()
	if _, failure := execute(t.Context(), s, 1, notebook); failure != nil {
		t.Fatalf("a cell of the notebook fails: %v", failure)
	}
	s.StartChecks(t.TempDir(), t.TempDir())
	for code, passes := range map[string]bool{
		"bits == 12": false, "bits == 11": true, "expect(bits, 11)": true, "x = False": true,
		"bits == 12;": false, "{'enough': bits == 12}": false, "{'enough': bits == 11}": true,
		"'refuted'": false, "'proved'": true, "bits == 11, bits == 12": false, "[bits == 11, 0]": true,
		"answer = None\nanswer": false, "answer = None\nanswer and answer == 3": false, "print(bits)": true,
		"bits == 12\nbits == 11": false, "if bits:\n    bits == 12": false, "bits == 11\nbits < 12": true,
		"(bits == 12)\nTrue": false, "not bits\nTrue": false, "even(bits)\nTrue": false, "unsolved(1)\nbits == 11": true,
		"unsolved(1)": false, "sly(1)": false, "answers.get('q1')": false, "[unsolved][0](1)": false, "[unsolved(x) for x in [1]]": false,
		"for x in [1]:\n    unsolved(x)": false, "for x in [1]:\n    expect(x, 1)": true, "float('nan')": false,
		"[None]": false, "{'a': [[bits == 12]]}": false, "set([False])": false, "{False: 1}": true, "'irreproducible'": false,
		"[expect(x) for x in [True]]": true, "expect(True), print(1)": true, "[].append(1)": true,
		"def own():\n    'Checks.'\n    expect(True)\nown()": true, "def own():\n    bits == 12\nown()": false,
	} {
		if _, failure := execute(t.Context(), s, 2, code); (failure == nil) != passes {
			t.Errorf("%s: got %v", code, failure)
		}
	}
}
