# Solutions to the exercises of 12-riscv.ipynb. In the course's folder: assay run solutions/12-riscv.star

# %%
isa = rtl.load("rtl/riscv_isa.sv")
cpu = rtl.load("rtl/riscv_pipeline.sv")

def check(pipeline, **options):
    return pipeline.corresponds(isa, flush="flush", reset="rst", confirm=False, **options)

# %% 1. Without the invariant, the first state has a write to x0 in flight. No run from the reset gets there.
loose = check(cpu, invariants=[], search=2)
expect(loose, "not-inductive")
expect(any([loose.trace.eval(stage + "_writes", 0) and loose.trace.eval(stage + "_rd", 0) == 0 for stage in ["e", "m", "w"]]))

# %% 2. Each cycle still stands for one instruction or for none, but from that address on it is always none.
halted = cpu.replace("if (!flush) pc", "if (!flush && pc != 8) pc").replace("<= !flush;", "<= !flush && pc != 8;")
stuck = check(halted, patience=4)
expect([stuck.verdicts["commutes"], stuck.verdicts["progresses"]], ["proved", "refuted"])

# %% 3. Three stages: the writer is in write-back while the reader is in decode, and gone when that executes.
late = check(cpu.replace("w_writes && w_rd == rs1 ? w_value : regs[rs1]", "regs[rs1]"))
expect(late, "refuted")
cycles = zip(*[late.trace.eval(name) for name in ["issue", "w_writes", "w_rd", "rs1"]])
expect(any([issue and writes and written == read for issue, writes, written, read in cycles]))
