# %%
name = r"""MARKUP"""
comment = "/* " + name + " */"
write_text(name + ".ucl", """module main { // NAME
  input up : boolean;
  var x, y : integer;
  init { x = 0; y = 0; }
  next { if (up) { x' = x + 1; } y' = x; assert x /* NAME */ < 9; }
  axiom true /* NAME */ || false;
  invariant small : x /* NAME */ < 2;
  invariant natural : y /* NAME */ >= 0;
  predicate x /* NAME */ >= 0, y >= 0;
  control { r = bmc(3); check; print_results; print("<blink>$x$"); r.print_cex(x /* NAME */ + 1); }
}""".replace("NAME", name))
model = uclid.load(name + ".ucl")
model
# %% shows
model.listing()
# %% shows
result = model.check()
result.json("out/result.json")
result
# %% shows
result = model.bmc(2, properties="x " + comment + " < 1", show="x " + comment + " + y")
result.checks[-1].smt2("out/query.smt2")
result.trace.vcd("out/trace.vcd")
result.trace.waveform().save("out/waveform.svg")
result.trace.table().csv("out/steps.csv")
result.trace.table().latex("out/steps.tex")
result
# %%
display(model.induction(), model.matrix(), model.dependencies(), model.simulate(steps=4), model.symbolic(show="x " + comment))
display(model.prove(properties="natural"), model.abstract(properties="natural"))
# %%
valid = uclid.valid("x == y " + comment + " ==> f(x) == f(z)")
display(valid, valid.explain())
# %% shows
%%smt2 answer
; MARKUP
(declare-sort |SMARKUP| 0)
(declare-const |MARKUP| |SMARKUP|)
(declare-fun |fMARKUP| (|SMARKUP|) Int)
(assert (! (< 1 (|fMARKUP| |MARKUP|)) :named |aMARKUP|))
(check-sat)
(get-model)
# %%
answer.smt2("out/answer.smt2")
explanation = answer.explain()
explanation.circuit().save("out/circuit.svg")
explanation
# %% shows tags=["raises-exception"]
model.bmc(1, properties=name)
