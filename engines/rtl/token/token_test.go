package token_test

import (
	"strings"
	"testing"

	"assay/engines/rtl/token"
)

func TestBlank(t *testing.T) {
	for _, c := range [][2]string{
		{"a; p: assert property (@(posedge c) a |=> (b))\n else $error(\";\"); b;", "a; b;"},
		{"property p(x);\n x |-> y;\nendproperty : p wire w;", "wire w;"},
		{"sequence s; a ##1 b; endsequence default disable iff (r); bind a b c(.*); x", "x"},
		{"default clocking @(posedge c); endclocking default clocking cb; y", "y"},
		{"if (a) assert (b); else c = 1;", "if (a) begin end else c = 1;"},
		{"if (a) l: assume (b) else begin $stop; end d;", "if (a) begin end d;"},
		{"case (s) A: assert (b); B: begin l: cover (c); end endcase", "case (s) A: begin end B: begin end endcase"},
		{"initial if (v) $dumpvars(0, tb); x", "initial if (v) begin end x"},
		{"assert property (a\n`ifdef B\n&& b\n`endif\n); z", "`ifdef B `endif z"},
		{"// assert (a);\nwire sequence; $display(\"assert (a);\"); `assert(a)",
			"// assert (a); wire sequence; $display(\"assert (a);\"); `assert(a)"},
		{"checker c(x); endchecker module m; c u(a); d v(c); endmodule", "module m; d v(c); endmodule"},
		{"module m; let a(x) = x; let b = a(1); assert property (b); endmodule", "module m; endmodule"},
		{"module m; let a = 1; let b = a; wire w = a; endmodule", "module m; let a = 1; wire w = a; endmodule"},
		{"package p; let a = 1; endpackage", "package p; let a = 1; endpackage"},
		{"module let (input a); endmodule", "module let (input a); endmodule"},
		{"assert property (", ""},
	} {
		got := token.Blank(c[0], token.Blanking{Immediate: true, Dumping: true})
		if strings.Join(strings.Fields(got), " ") != c[1] || strings.Count(got, "\n") != strings.Count(c[0], "\n") {
			t.Errorf("%q became %q, want %q", c[0], got, c[1])
		}
	}
}

func TestAppend(t *testing.T) {
	const text = "/* module a; */ module ab; endmodule module automatic a; // endmodule\n`define E endmodule\nendmodule"
	if got, found := token.Append(text, "a", "X "); !found || got != strings.TrimSuffix(text, "endmodule")+"X endmodule" {
		t.Errorf("got %q", got)
	}
}
