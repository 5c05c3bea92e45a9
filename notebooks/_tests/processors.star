# What the processors' properties catch, and a proof without hints. Notebook 8 checks a deep bug, and make bench has the rest.
design = glob("models/ooo/[1-7]*.ucl")
stages = ["base", "exc", "exc_br", "exc_br_mem_simp", "exc_br_mem", "dual"]

def twin(stage, right, wrong):
    return uclid.load(design[:stages.index(stage) + 2], main=stage).replace(right, wrong)

# ---
# A processor that hangs computes nothing wrong, so only progress fails.
for stage, right, wrong in [
    ("exc_br", "taken[head] != guessed[head]", "taken[head] && !guessed[head]"),
    ("exc", "ready2[t] || tag2[t] == e", "ready2[t]"),
    ("exc", "call take_trap(); call isa_step();", "call flush(rob_pc[head]);"),  # it fetches one instruction for ever
]:
    hung = twin(stage, right, wrong)
    expect(hung.bmc(5, "progress"), "refuted", message=wrong)
    expect(hung.bmc(5, ["same_pc", "same_registers"]), "bounded", message=wrong)

# The registers are compared at once, although this buffer is never empty again.
scrambled = twin("exc", "call flush(handler(rob_pc[head]));", "havoc reg_value;").bmc(3, "same_registers")
expect([scrambled.verdict, scrambled.trace.eval("head < tail", -1)], ["refuted", True])

# ---
# No stage assumes anything, so no guard can hide a hang or state the right answer.
for stage in stages:
    expect(uclid.load(design, main=stage).bmc(1).assumptions, [], message=stage)

# ---
unaided = uclid.load(design, main="exc")
proof = unaided.prove()
expect([proof.verdict, proof.method], ["proved", "mined predicates"])
expect(unaided.with_invariants(proof.source).induction(), "proved")
