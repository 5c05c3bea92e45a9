# Solutions to the exercises of 06-pipeline.ipynb. In the course's folder: assay run solutions/06-pipeline.star

# %%
pipeline = uclid.load(["models/isa.ucl", "models/pipeline.ucl"])
cpu = uclid.load("models/flushing.ucl", uses=pipeline)

# %% 1. The reader is forwarded the load's address in place of its data. That can spoil any part of the state.
hasty = cpu.replace("!jump() && !stall()", "!jump()").check()
expect(hasty.verdicts, {"drained": "proved", "same_pc": "refuted", "same_regs": "refuted", "same_mem": "refuted"})
expect(hasty.trace.eval("impl.e.valid && kind(impl.e.inst) == LOAD", 0))
hasty.trace.show("impl.e.valid", "kind(impl.e.inst)", "dest(impl.e.inst)", "src1(impl.e.inst)", "src2(impl.e.inst)")

# %% 2. An empty e causes neither a jump nor a stall. At step 0 there is no earlier cycle to speak of.
expect(cpu.replace("!flush && !jump() && !stall()", "false").check(), "proved")
running = uclid.parse("""
module main {
  instance cpu : pipeline(flush : (false));
  var started : boolean;
  init { started = false; }
  next { started' = true; next(cpu); }
  invariant progress : started ==> cpu.e.valid || past(cpu.e.valid);
}""", uses=pipeline)
expect(running.replace("!flush && !jump() && !stall()", "false").bmc(2), "refuted")
progress = running.induction()
expect(progress, "proved")
progress

# %% 3. The reader is in decode while the writer is in write-back: three cycles apart, too far for forwarding.
lockstep = uclid.parse("""
module main {
  type * = isa.*;
  function * = isa.*;
  define * = isa.*;
  instance cpu : pipeline(flush : (false));
  var program : state_t;
  const r : reg_t;
  init {
    assume !cpu.e.valid && !cpu.m.valid && !cpu.w.valid;
    program = const_record(pc := cpu.pc, regs := cpu.regs, mem := cpu.mem);
  }
  next { if (cpu.w.valid) { program' = execute(program); } next(cpu); }
  invariant same_regs : cpu.regs[r] == program.regs[r];
}""", uses=pipeline)
stale = lockstep.replace("a := regs'[", "a := regs[").bmc(7)
expect([stale.verdict, stale.failure.step], ["refuted", 7])
expect(stale.trace.eval("dest(cpu.w.inst)", 3), stale.trace.eval("src1(cpu.w.inst)", 6))
stale.trace.show("cpu.w.valid", "dest(cpu.w.inst)", "src1(cpu.w.inst)", "cpu.regs[r]", "program.regs[r]")
