isa = uclid.load("../../notebooks/models/isa.ucl")
loose = uclid.load("../../notebooks/models/pipeline.ucl", uses=isa)
cpu = loose.replace("  next {", "  init { assume !e.valid && !m.valid && !w.valid; }\n  next {")
# ---
%%uclid machine uses=isa
module machine {
  type * = isa.*;
  define * = isa.*;
  var s : state_t;
  next { s' = execute(s); }
}
# ---
%%uclid flat uses=isa
module flat {
  type * = isa.*;
  define * = isa.*;
  var pc : word_t;
  var regs : [reg_t]word_t;
  var mem : [word_t]word_t;
  define after() : state_t = execute(const_record(pc := pc, regs := regs, mem := mem));
  init { havoc pc; }
  next { pc' = after().pc; regs' = after().regs; mem' = after().mem; }
}
# ---
r = cpu.corresponds(flat, flush="flush")
expect([r.verdict, r.depth, r.patience], ["proved", 3, 2])
r.assumptions
# shows: both machines mean the same by .*isa.alu
# ---
expect(cpu.corresponds(machine, flush="flush", shared={"s": "const_record(pc := pc, regs := regs, mem := mem)"}), "proved")
expect(cpu.corresponds(flat, flush="flush", issue="issue()"), "proved")
expect(cpu.corresponds(flat, flush="flush", issue="!flush").verdicts["commutes"], "refuted")
expect(loose.corresponds(flat, flush="flush").verdicts["starts"], "refuted")
# ---
right = "if (in_m(r)) then m.value else if (in_w(r)) then w.value"
bug = cpu.replace(right, "if (in_w(r)) then w.value else if (in_m(r)) then m.value").corresponds(flat, flush="flush")
expect([bug.verdict, bug.failure.step], ["refuted", 2])
expect([bug.trace.eval("e.valid && m.valid && w.valid", 3), bug.trace.eval("flush", -1)], [True, True])
# ---
%%uclid count
module count { var n : integer; init { n = 0; } next { n' = n + 1; } }
# ---
%%uclid twice
module twice {
  input stop : boolean;
  var n, due : integer;
  init { n = 0; due = 0; }
  next { n' = n + due; due' = if (stop) then 0 else 2; }
}
# ---
expect(twice.corresponds(count, flush="stop"), "refuted")
expect(twice.corresponds(count, flush="stop", width=2), "proved")
expect(twice.replace("else 2", "else 3").corresponds(count, flush="stop", width=2), "refuted")
# A specification that does nothing is matched by a pipeline that does nothing.
expect(twice.replace("else 2", "else 0").corresponds(count.replace("n + 1", "n"), flush="stop"), "vacuous")
# What the specification assumes of its start is to be shown, and what the pipeline asserts is proved.
expect(twice.corresponds(count.replace("n = 0;", "assume n > 0;"), flush="stop", width=2).verdicts["starts"], "refuted")
expect(twice.replace("next {", "next { assert n < 4;").corresponds(count, flush="stop", width=2), "refuted")
# ---
%%uclid clears
module clears { var at : integer; var m : [integer]boolean; next { m' = m[at -> false]; } }
# ---
%%uclid lazily
module lazily { input stop : boolean; var at : integer; var m : [integer]boolean; next { if (!stop) { m' = m[at -> false]; } } }
# ---
# A step may change one word of a memory and nothing else. A pipeline that leaves out just that step does not progress.
expect(lazily.corresponds(clears, flush="stop"), "proved")
expect(lazily.replace("(!stop)", "(!stop && at != 7)").corresponds(clears, flush="stop").verdicts["progresses"], "refuted")
# ---
twice.corresponds(count.replace("n' = n + 1;", "havoc n;"), flush="stop")  ### "must be deterministic"
# ---
twice.corresponds(count.replace("var n", "input k : integer; var n").replace("n + 1", "n + k"), flush="stop")  ### "reads the input k"
# ---
twice.corresponds(count, flush="stop", shared=["due"])  ### "due is no state of count"
# ---
# The specification may start in any state that some choices of its init lead to.
def starting(code):
    return twice.corresponds(count.replace("n = 0;", code), flush="stop", width=2).verdicts["starts"]
expect([starting("if (*) { n = %d; } else { n = 1; }" % first) for first in [0, 2]], ["proved", "refuted"])
expect([starting("var k : integer; havoc k; n = 2 * k + %d;" % rest) for rest in [0, 1]], ["proved", "refuted"])
expect(starting("n = n + 1;"), "proved")
# ---
%%uclid skips
module skips { input stop : boolean; var n : integer; init { n = 0; } next { if (!stop) { n' = if (n == 2) then 7 else n + 1; } } }
# ---
# A step into a state that an axiom rules out is no counterexample.
expect(skips.corresponds(count, flush="stop"), "refuted")
excused = skips.replace("next {", "axiom n != 7; next {").corresponds(count, flush="stop")
expect([excused.verdict, any(["may forbid going on" in note for note in excused.notes])], ["proved", True])
# ---
# An input is the same in both machines from the start, and a free choice never is.
def begun(model, code):
    return model.replace("var n", "input x : integer; var n").replace("init { n = 0;", "init { var k : integer; " + code)
def starts_alike(pipeline, specification):
    return begun(twice, pipeline).corresponds(begun(count, specification), flush="stop", width=2).verdicts["starts"]
expect([starts_alike(code, "n = x;") for code in ["n = x;", "n = x + 1;", "n = 0;"]], ["proved", "refuted", "refuted"])
expect(starts_alike("n = k + 1;", "n = k;"), "proved")
# ---
def guessing(model):
    return model.replace("next { n' = n +", "next { var k : integer; n' = n + k +")
guessing(twice).corresponds(guessing(count), flush="stop")  ### "must be deterministic.*any.k."
# ---
# This loop ends at 1, but its invariants would let it end at 0, where the pipeline starts.
looping = count.replace("init { n = 0; }", "procedure run() modifies n; { n = -3; while (n < 0) { n = n + 2; } } init { call run(); }")
twice.corresponds(looping, flush="stop", width=2)  ### "may not start with a while loop"
# ---
# So would a contract, and even more so the lack of one.
promising = count.replace("init { n = 0; }", "procedure [noinline] run() modifies n; { n = 5; } init { call run(); }")
twice.corresponds(promising, flush="stop", width=2)  ### "may not start with a call of the noinline procedure run"
# ---
# What the specification assumes of an input at its start is to be shown too, also where that defines the input.
for code in ["assume x == n + 1;", "assume x == 0; n = x;"]:
    expect([starts_alike("n = 0;", code), starts_alike(code, code)], ["refuted", "proved"], message=code)
expect(starts_alike("n = x - 1;", "assume x == n + 1;"), "proved")
# ---
# A constant is no choice of the specification, even if the pipeline has none like it.
based = count.replace("init { n = 0;", "const base : integer; init { n = base;")
expect(twice.replace("init { n = 0;", "const base : integer; init { n = base;").corresponds(based, flush="stop", width=2), "proved")
offset = twice.replace("init { n = 0;", "const base : integer = 5; init { n = base + 1;").corresponds(based, flush="stop", width=2)
expect(offset.verdicts["starts"], "refuted")
offset
# shows: must hold for every value of base
# ---
def relating(model):
    return model.replace("next {", "hyperinvariant[2] alike : n.1 == n.2; next {")
relating(twice).corresponds(count, flush="stop")  ### "twice relates 2 runs, as with a hyperinvariant"
# ---
twice.corresponds(relating(count), flush="stop")  ### "count relates 2 runs"
