package workload

// setup binds hard problems and everyday ones. To show that 2^61 - 1 has no factors is beyond every solver.
const setup = `
narrow = dsp.butterworth(8, 0.004, fs=1)
precise = narrow.fixed("<4,28>", form="cascade-DFII")
long_fir = dsp.tf([math.sin(n) / 300 for n in range(500)])
lowpass = dsp.tf([0.0201, 0.0402, 0.0201], [1, -1.561, 0.6414])
many_roots = dsp.tf([1], [1] + [math.sin(n) / 70 for n in range(64)]).fixed("<2,30>")
write_text(scratch + "/long.out", long_run)

no_factors = "bv_zero_extend(48, a) * bv_zero_extend(48, b) != 2305843009213693951bv96"
factoring = uclid.parse("""module main {
  input p, q : bv48;
  var a, b : bv48;
  procedure multiply() { assert %s; }
  init { a = 0bv48; b = 0bv48; }
  next { a' = p; b' = q; }
  invariant prime : %s;
  predicate a == b, %s;
  control { bmc(2); check; }
}""" % (no_factors, no_factors, no_factors))
write_text(scratch + "/factoring.smt2", """(declare-const a (_ BitVec 48)) (declare-const b (_ BitVec 48))
(assert (= (bvmul ((_ zero_extend 48) a) ((_ zero_extend 48) b)) (_ bv2305843009213693951 96))) (check-sat)""")
counter = uclid.parse("""module main {
  input up : boolean;
  var n, total : integer;
  init { n = 0; total = 0; }
  next { if (up && n < 3) { n' = n + 1; } else { n' = 0; } total' = total + n; }
  invariant small : n <= 3;
}""")

multiplier = rtl.parse("""module multiplier (input clk, load, input [47:0] a, b, output reg [95:0] product = 0);
  always @(posedge clk) if (load) product <= a * b;
  prime: assert property (@(posedge clk) load |=> product != 96'd2305843009213693951);
endmodule""")
bench = "module bench; reg clk = 0; multiplier m (clk, 1'b1, 48'd2, 48'd3, ); %s endmodule"
write_text(scratch + "/endless.v", bench % "always #5 clk = !clk;")
write_text(scratch + "/stuck.v", bench % "initial forever #0 clk = 0;")
lock = "module lock (input clk, take, output reg held = 0); always @(posedge clk) held <= take; endmodule // %d"
`

// A LongCheck is an expression that takes from seconds to years, or is among the slowest of its kind.
type LongCheck struct {
	Expression string
	Program    string // that it keeps running, if any
}

// LongChecks returns every check that cells offer, and each solver at least once.
func LongChecks() []LongCheck {
	return []LongCheck{
		{Expression: `many_roots.stability()`},
		{Expression: `long_fir.fixed("<2,30>").minimum_phase()`},
		{Expression: `many_roots.closed_loop(narrow)`},
		{Expression: `precise.overflow()`},
		{Expression: `precise.overflow(steps=100000, at="output")`},
		{Expression: `precise.limit_cycles(input=(-1, 1))`},
		{Expression: `precise.output_error()`},
		{Expression: `precise.estimates()`},
		{Expression: `precise.check()`},
		{Expression: `precise.step_response(steps=1000000)`},
		{Expression: `narrow.word_length()`},
		{Expression: `dsp.validate(scratch)`},

		{Expression: `factoring.check()`},
		{Expression: `factoring.bmc(2, solver="embedded")`},
		{Expression: `factoring.bmc(2, solver="z3")`, Program: "z3"},
		{Expression: `factoring.bmc(2, solver="cvc5")`, Program: "cvc5"},
		{Expression: `factoring.induction(solver="z3")`, Program: "z3"},
		{Expression: `factoring.verify("multiply")`},
		{Expression: `factoring.prove()`},
		{Expression: `factoring.prove(solver="z3")`, Program: "z3"},
		{Expression: `factoring.abstract()`},
		{Expression: `factoring.matrix()`},
		{Expression: `factoring.dependencies()`},
		{Expression: `counter.bmc(100000)`},
		{Expression: `counter.simulate(steps=1000, runs=1000000)`},
		{Expression: `counter.symbolic(steps=1000)`},
		{Expression: `uclid.valid("var a, b : bv48; " + no_factors)`},
		{Expression: `uclid.load_smt2(scratch + "/factoring.smt2")`},

		{Expression: `multiplier.bmc(2)`},
		{Expression: `multiplier.prove()`},
		{Expression: `multiplier.bmc(2, solver="z3")`, Program: "z3"},
		{Expression: `rtl.classify(multiplier, inputs={"load": [1, 0], "a": 2, "b": 3})`},
		{Expression: `rtl.classify(multiplier, testbench=scratch + "/endless.v", max_cycles=2000000000)`, Program: "vvp"},
		{Expression: `rtl.classify(multiplier, testbench=scratch + "/stuck.v")`, Program: "vvp"},
	}
}

// mixed are everyday cells, in which NUMBER stands for the cell's count.
var mixed = []string{
	`x = [n * NUMBER for n in range(200)]` + "\nx",
	"def scale(value):\n    return value * NUMBER\nscale(2)",
	`print("cell NUMBER")`,
	`undefined_NUMBER  # fails`,
	`f = lowpass.scaled(1 - 1 / (1 + NUMBER)).fixed("<2,10>")` + "\nstr(f.stability().verdict)",
	`r = lowpass.fixed("<3,8>").overflow(inputs=(-0.5, 1 / (1 + NUMBER)))`,
	`table([{"cell": NUMBER, "row": n} for n in range(10)])`,
	"%%uclid m\nmodule main { var xNUMBER : integer; init { xNUMBER = NUMBER; } next { xNUMBER' = xNUMBER + 1; } invariant up : xNUMBER > 0; }",
	`counter.bmc(10, properties="total < NUMBER + 100")`,
	`t = counter.simulate(steps=5, seed=NUMBER).trace.eval("total + NUMBER")`,
	`counter.induction(properties="n < NUMBER + 4").verdict`,
	`uclid.valid("var x : integer; x < x + NUMBER")`,
	"%%smt2\n(declare-const xNUMBER Int) (assert (< NUMBER xNUMBER)) (check-sat)",
	"%%uclid broken\nmodule main { var NUMBER } // # fails",
	`rtl.classify(rtl.parse(lock % NUMBER), inputs={"take": [1, 0]}, property="take |=> held").verdict if NUMBER % 5 == 0 else multiplier`,
	`help(lowpass.fixed) # NUMBER`,
	`picture = plot([1, 2, 3], [NUMBER, 0, 1], title="cell NUMBER")`,
}
