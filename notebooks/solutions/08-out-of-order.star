# Solutions to the exercises of 08-out-of-order.ipynb. In the course's folder:
# assay run solutions/08-out-of-order.star

# %%
design = glob("models/ooo/[1-7]*.ucl")
base = uclid.load(design, main="base")

# %% 1. It never computes a wrong value. But it can wait for a broadcast that is over, for ever.
deaf = base.replace("reg_valid[r] || done[reg_tag[r]]", "reg_valid[r]")
expect(deaf.prove(properties=["same_pc", "same_registers", "same_retirement"]), "proved")
stuck = deaf.bmc(6, "progress")
expect([stuck.verdict, stuck.failure.step], ["refuted", 5])
stuck.trace.show("action", "head", "tail", "ready1[1]", "ready2[1]").table()

# %% 2. An operand waits for the entry at the tail, and dispatch then gives that a new shadow. Or the oldest entry waits for ever.
proved = uclid.load(design + ["models/ooo/proof.ucl"], main="base")
holes = proved.without_invariants("tag1_older").matrix()
expect(holes.broken, [("progress", "execute"), ("tag1_predicts", "dispatch")])
state = holes.state("tag1_predicts", "dispatch")
expect(state.trace.eval("tag1[%d] == tail" % state.given["t"], 0))
state

# %% 3. Claim that there is no such run. A store retires, and a load follows before it drains.
last = uclid.load(design, main="exc_br_mem")
loads = "action == load_buffered && tail == 2 && done[1] && history(!done[1], 1)"
run = last.bmc(5, "!(%s && result[1] != ram[value1[1]])" % loads)
expect([run.verdict, run.failure.step], ["refuted", 5])
run.trace.show("action", "first", "free", "data[0]", "ram[address[0]]", "result[1]").table()
