package token_test

import (
	"strings"
	"testing"

	"assay/engines/rtl/token"
)

// Whatever the text, each change keeps its lines.
func FuzzChangesKeepLines(f *testing.F) {
	f.Add("module automatic m; `include \"a.vh\"\n`define X(a) a \\\n b\n p: assert property (a |=> b)\n else if (c) $error(\";\"); else begin end\nendmodule")
	f.Add("module \\m ; /* c\n */ sequence s;\n a ##1 b; endsequence : s\n default clocking @(posedge c); endclocking\n initial $dumpvars(0,\n m); bind m n i(); endmodule")
	f.Add("assert #0 (a) else $error(\"two \\\nlines\");")
	f.Fuzz(func(t *testing.T, text string) {
		appended, _ := token.Append(text, "m", " x ")
		for _, changed := range []string{
			appended, token.Blank(text, token.Blanking{}), token.Blank(text, token.Blanking{Immediate: true, Dumping: true}),
			token.Relocate(text, func(name string) string { return name }, "`include"),
		} {
			if strings.Count(changed, "\n") != strings.Count(text, "\n") {
				t.Fatalf("the lines differ in %q", changed)
			}
		}
	})
}
