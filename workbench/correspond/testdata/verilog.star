%%verilog isa
module isa (input clk, rst);
  reg [15:0] pc, acc;
  reg [15:0] code [0:255];
  wire [15:0] inst = code[pc[7:0]];
  always @(posedge clk)
    if (rst) pc <= 0;
    else if (inst[15] && acc == 0) pc <= inst;
    else begin pc <= pc + 1; if (!inst[15]) acc <= acc * inst; end
endmodule
# ---
%%verilog cpu
module cpu (input clk, rst, flush, grant);
  reg [15:0] pc, total, inst;
  reg [15:0] code [0:255];
  reg valid;
  wire jump = valid && inst[15] && total == 0;
  always @(posedge clk)
    if (rst) begin pc <= 0; valid <= 0; end
    else if (grant) begin
      if (valid && !inst[15]) total <= inst * total;
      valid <= !flush && !jump;
      inst <= code[pc[7:0]];
      if (jump) pc <= inst; else if (!flush) pc <= pc + 1;
    end
endmodule
# ---
def check(pipeline, specification=isa, **changes):
    usual = dict(flush="flush", ready="grant", reset="rst", shared={"pc": "pc", "acc": "total", "code": "code"}, confirm=False)
    return pipeline.corresponds(specification, **(usual | changes))

def failing(r):
    return [(p["name"], p["verdict"]) for p in r.properties if p["verdict"] not in ["proved", "unknown"]]

r = check(cpu, confirm=True)
expect([r.verdict, r.depth, r.patience], ["proved", 1, 2])
r
# shows: never again(.|\n)*cpu: Icarus Verilog agrees(.|\n)*isa: Icarus Verilog agrees
# ---
# The instruction behind a jump is not discarded. The trace is a run from the reset, and ends in the state that is wrong.
bug = check(cpu.replace("!flush && !jump", "!flush"))
expect(failing(bug), [("commutes", "refuted")])
expect([bug.trace.eval("rst", 0), bug.trace.eval("jump", bug.failure.step)], [True, True])
expect(bug.differences[0]["name"], "pc")
expect(bug.differences[0]["flushed after"], bug.trace.eval("pc", -1))
# ---
# A pipeline that does nothing commutes with any specification.
expect(failing(check(cpu.replace("else if (grant)", "else if (grant && 1'b0 || flush && grant)"))), [("progresses", "refuted")])
# So does one that stops for good at one address, though no short run gets there.
stuck = cpu.replace("wire jump", "wire halt = flush || pc == 16'h1234; wire jump")
stuck = stuck.replace("!flush && !jump", "!halt && !jump").replace("if (!flush) pc", "if (!halt) pc")
expect(failing(check(stuck, search=3)), [("progresses", "not-inductive")])
expect(failing(check(stuck.replace("16'h1234", "16'h8234"))), [("progresses", "refuted")])
expect(failing(check(cpu, patience=1)), [("progresses", "refuted")])
# ---
# It never drains: it ignores the flush, or waits for an input that is not named.
expect(failing(check(cpu.replace("if (!flush) pc", "pc"), depth=3)), [("drains", "refuted")])
expect(failing(check(cpu, ready=None, depth=2)), [("drains", "refuted")])
# ---
# The initial states differ, or the pipeline does not start empty.
expect(failing(check(cpu.replace("pc <= 0;", "pc <= 4;"))), [("starts", "refuted")])
expect(failing(check(cpu.replace("valid <= 0;", ""))), [("starts", "refuted")])
expect(failing(check(cpu, isa.replace("if (rst) pc <= 0;", "if (rst) begin pc <= 0; acc <= 1; end"))), [("starts", "refuted")])
expect(check(cpu.replace("pc <= 0;", "pc <= 0; total <= 1;")), "proved")
# A specification that has only one of two resets still starts from that one.
two_resets = cpu.replace("flush, grant)", "flush, grant, wipe)").replace("if (rst)", "if (rst || wipe)")
expect(check(two_resets, reset="rst && wipe"), "proved")
for both in ["rst && wipe", "rst & wipe", "rst, wipe"]:
    expect(failing(check(two_resets.replace("pc <= 0;", "pc <= 4;"), reset=both)), [("starts", "refuted")], message=both)
# ---
# Assumptions cannot make it pass by leaving no run, or none that does anything.
expect(check(cpu, assume="flush"), "vacuous")
expect(check(cpu, assume="rst"), "vacuous")
forbids = lambda r: any(["may forbid going on" in note for note in r.notes])
expect([forbids(r), forbids(check(cpu, assume="pc == 9 |-> flush"))], [False, True])
expect(check(cpu.replace("if (!flush) pc", "pc"), assume="!flush", depth=2, search=3), "not-inductive")
# ---
# A copy of a bit is right in every state that can be reached, which takes an invariant. A false one is not relied on.
copied = cpu.replace("reg valid;", "reg valid, again = 0, mode = 0; always @(posedge clk) begin again <= grant; mode <= grant; end")
copied = copied.replace("inst <= code[pc[7:0]];", "inst <= code[pc[7:0]] ^ {16{again != mode}};")
expect(failing(check(copied, search=3)), [("commutes", "not-inductive")])
expect(check(copied, invariants="again == mode"), "proved")
wrong = check(cpu.replace("!flush && !jump", "!flush"), invariants="rst || !jump")
expect([wrong.verdict, wrong.verdicts["commutes"]], ["refuted", "unknown"])
# ---
check(cpu, flush="flsh")  ### "\"flsh\" is no input of cpu .*flush"
# ---
check(cpu, flush="rst")  ### "named twice"
# ---
check(cpu, shared=None)  ### "cpu has no signal acc.*shared says what stands for acc"
# ---
check(cpu, shared=["pc", "code"])  ### "depends on acc, which must therefore be shared"
# ---
check(cpu, shared=[])  ### "share no state"
# ---
check(cpu, shared={"pc": "valid"})  ### "pc is of type bv16 in isa, but boolean in cpu"
# ---
check(cpu, isa.replace("acc * inst", "acc / inst"))  ### "must be deterministic"
# ---
check(cpu, isa.replace("endmodule", "assume property (@(posedge clk) acc != 0); endmodule"))  ### "may assume nothing"
# ---
check(cpu, "isa.sv")  ### "a design"
# ---
# Both machines start at an address that comes in during the reset.
def booting(design):
    return design.replace("(input clk,", "(input [15:0] boot, input clk,").replace("pc <= 0;", "pc <= boot;")
expect(check(booting(cpu), booting(isa)), "proved")
for pipeline, specification in [(booting(cpu), isa), (cpu, booting(isa)), (booting(cpu).replace("<= boot", "<= ~boot"), booting(isa))]:
    expect(failing(check(pipeline, specification)), [("starts", "refuted")])
# ---
# The contents of a read-only memory are part of the initial state.
def holding(design, word):
    return design.replace("always", "initial code[0] = %d; always" % word)
expect(check(holding(cpu, 1), holding(isa, 1)), "proved")
expect(failing(check(holding(cpu, 2), holding(isa, 1))), [("starts", "refuted")])
# ---
# A hang is noted even if the assumptions take some cycles to end each run that does not flush there.
expect(forbids(check(stuck, assume="pc == 16'h1234 && !flush |-> ##2 0")), True)
# ---
# Two black boxes of one name need not agree, since they may be given different values.
def boxed(name, factor):
    return rtl.parse("""module times (input [15:0] a, b, output [15:0] y); endmodule
module %s (input clk, flush); reg [15:0] n = 1; wire [15:0] y; times unit (n, 16'd%d, y);
  always @(posedge clk) if (!flush) n <= y;
endmodule""" % (name, factor), top=name, black_boxes=["times"])
boxed("fast", 5).corresponds(boxed("slow", 3), flush="flush")  ### "may not read unit.y, .* black box"
# ---
%%verilog logs
module logs (input clk, rst, flush);
  reg [7:0] n = 0, log [0:19];
  always @(posedge clk)
    if (rst) for (int i = 0; i < 20; i++) log[i] <= 0;
    else if (!flush) begin n <= n + 1; log[n[3:0] + 5'd1] <= n; end
endmodule
# ---
# Only the words that a memory has are compared, and an index means the same in both.
cleared = logs.replace("always", "initial for (int i = 0; i < 20; i++) log[i] = 0; always").replace("(rst)", "(0)")
def logging(pipeline, **options):
    return pipeline.corresponds(cleared, flush="flush", reset="rst", confirm=False, **options)
expect([logging(logs).verdict, logging(logs.replace("[0:19]", "[19:0]")).verdict], ["proved", "proved"])
expect(failing(logging(logs.replace("i < 20", "i < 19"))), [("starts", "refuted")])
# State that is left out is named.
logging(logs.replace("<= n;", "<= 0;"), shared=["n"])
# shows: nothing is claimed of the state of logs that is not shared: log
# ---
logging(logs.replace("[0:19]", "[1:20]").replace("5'd1", "5'd2"))  ### "log has the indices .0:19. in logs, but .1:20."
# ---
# State that is not modelled is not left out unasked.
latching = logs.replace("endmodule", "reg [7:0] odd; always @* if (n[0]) odd = n; endmodule")
logs.corresponds(latching, flush="flush", reset="rst")  ### "to leave odd out of the comparison, give shared"
# ---
cpu.corresponds(isa, flush="flush", ready="grant", shared={"pc": "pc", "acc": "total", "code": "code"}, confirm=False)
# shows: no reset was applied; if runs start with one, it is likely .*reset="rst"
# ---
# What the model of a specification leaves open is no choice of its own, so it does not excuse a pipeline that starts at 4.
def counter(code, start="4", ports=""):
    return rtl.parse("""module rom (output [7:0] y); assign y = 5; endmodule
module counter (input clk, rst, flush %s); reg [7:0] n; %s
  always @(posedge clk) if (rst) n <= %s; else if (!flush) n <= n + 1;
endmodule""" % (ports, code, start), top="counter", black_boxes=["rom"] if "rom" in code else [])
def against(specification):
    return counter("").corresponds(specification, flush="flush", reset="rst", confirm=False)
expect([against(counter(code, "n")).verdict for code in ["", "initial n = 4;", "initial n = 5;"]], ["proved", "proved", "refuted"])
# ---
against(counter("wire [7:0] y; rom boot (y);", "y"))  ### "may not read boot.y"
# ---
against(counter("", "bus", ", inout [7:0] bus"))  ### "no inout port; make bus"
# ---
against(counter("wire [7:0] five = 5; initial n = five;", "n"))  ### "what n holds at time 0"
# ---
against(counter("reg [7:0] first = boot;", "first", ", input [7:0] boot"))  ### "not determined, since first has no driver"
# ---
against(counter("initial n = 5; initial n = 6;", "n"))  ### "what n holds at time 0"
# ---
against(counter("initial if (1'bx) n = 7; else n = 0;", "n"))  ### "what n holds at time 0"
# ---
against(counter("", "n").replace("reg [7:0] n", "(* init = 5 *) reg [7:0] n"))  ### "what n holds at time 0"
# ---
against(counter("wire [7:0] loose;", "loose"))  ### "start of the specification may depend on .* loose has no driver"
# ---
against(counter("", "$past(n)"))  ### "a value from before cycle 0"
# ---
# A free constant is a choice of the design itself.
expect(counter("").corresponds(counter("wire [7:0] k = $anyconst;", "k"), flush="flush", reset="rst", shared=["n"], confirm=False), "proved")
# ---
# Only an X that can reach the start is refused, and that one is named.
harmless = "wire [7:0] loose, four = n + 8'd1 == n ? loose : 4;"
expect(against(counter(harmless, "four")), "proved")
against(counter(harmless, "four / n"))  ### "a divisor is zero"
# ---
%%verilog filed
module filed (input clk, rst, flush);
  reg [7:0] pc, regs [0:15], code [0:19];
  always @(posedge clk)
    if (rst) pc <= 0;
    else if (!flush) begin pc <= pc + 1; regs[pc[3:0]] <= code[pc[3:0]]; end
endmodule
# ---
def filled(code):
    return filed.replace("always", code + " always")
def files(pipeline, specification):
    return pipeline.corresponds(specification, flush="flush", reset="rst", confirm=False).verdicts["starts"]
# Loops may share their counter, and may leave words open.
loops = filled("integer i; initial for (i = 0; i < 16; i++) regs[i] = 0; initial for (i = 0; i < 8; i++) code[i] = i;")
expect([files(loops, loops), files(loops, filed), files(filed, loops)], ["proved", "proved", "refuted"])
# A two-state register starts at zero, or as its like in the pipeline does.
bits = filed.replace("reg [", "bit [")
zeros = filled("initial for (int i = 0; i < 20; i++) begin regs[i % 16] = 0; code[i] = 0; end")
expect([files(pipeline, bits) for pipeline in [bits, zeros, filed]], ["proved", "proved", "refuted"])
expect(files(bits.replace("always", "initial regs[3] = 4; always"), bits), "refuted")
# ---
files(filed, filled("initial code[1] = code[0];"))  ### "what code holds at time 0"
# ---
mixed = filed.replace("always", "struct { bit [7:0] a; logic b; } s; always @(posedge clk) s <= s; always").replace("pc <= 0", "pc <= s.a")
filed.corresponds(mixed, flush="flush", reset="rst", shared=["pc"])  ### "what s holds at time 0"
# ---
%%verilog wraps
module wraps (input clk, rst, flush);
  reg full; reg [7:0] n;
  always @(posedge clk) if (rst) full <= 0; else if (!flush) full <= n == 3;
  always @(posedge clk or posedge rst) if (rst) n <= 0; else if (!flush) n <= n + 1;
endmodule
# ---
# An asynchronous reset may come from an input. One from a register would change n after the step that is compared.
expect(wraps.corresponds(wraps, flush="flush", reset="rst", confirm=False), "proved")
wraps.corresponds(wraps.replace("posedge rst) if (rst)", "posedge full) if (full)"), flush="flush", reset="rst")  ### "resets n asynchronously"
# ---
wraps.corresponds(wraps.replace("posedge rst) if (rst)", "negedge rst) if (!rst)"), flush="flush", reset="rst")  ### "keeps n in its asynchronous reset"
# ---
# Only the pipeline spells out that a two-state register starts at zero.
def bits_with(code):
    return bits.replace("always", code + " always")
def resetting(design, code):
    return design.replace("if (rst) pc <= 0;", "if (rst) begin pc <= 0; %s end" % code)
for value, verdict in [(0, "proved"), (1, "refuted")]:
    expect(files(bits_with("initial regs[3] = %d;" % value), bits), verdict)
    expect(files(resetting(bits, "for (int i = 0; i < 16; i++) regs[i] <= i == 3 ? %d : 0;" % value), bits), verdict)
    expect(files(bits_with("initial begin code[0] = 7; code[1] = %d; end" % value), bits_with("initial code[0] = 7;")), verdict)
    plain = counter("", "n").replace("reg [7:0] n", "bit [7:0] n")
    expect(files(plain.replace("bit [7:0] n", "bit [7:0] n = %d" % value), plain), verdict)
# ---
%%verilog grid
module grid (input clk, rst, flush);
  reg [1:0] n; reg [7:0] words [0:1][2:0];
  always @(posedge clk)
    if (rst) begin n <= 0; for (int i = 0; i < 6; i++) words[i / 3][i % 3] <= 8'(i); end
    else if (!flush) begin n <= n + 1; words[n[0]][n[1]] <= words[n[1]][2] + 1; end
endmodule
# ---
# One design uses an array a word at a time, and the other as a whole. The words are paired by their indices.
whole = grid.replace("for (int i = 0; i < 6; i++) words[i / 3][i % 3] <= 8'(i);", "words <= '{'{2, 1, 0}, '{5, 4, 3}};")
def both_ways(other):
    return [a.corresponds(b, flush="flush", reset="rst", confirm=False).verdict for a, b in [(grid, other), (other, grid)]]
expect(both_ways(whole), ["proved", "proved"])
expect(both_ways(whole.replace("[0:1][2:0]", "[1:0][0:2]").replace("'{2, 1, 0}, '{5, 4, 3}", "'{3, 4, 5}, '{0, 1, 2}")), ["proved", "proved"])
for wrong in [whole.replace("[0:1]", "[1:0]"), whole.replace("[2:0]", "[0:2]"), whole.replace("[2] + 1", "[0] + 1")]:
    expect(both_ways(wrong), ["refuted", "refuted"])
