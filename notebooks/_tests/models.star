# The processor's stages, the benchmarks of predicate abstraction and the protocols.
design = glob("models/ooo/[1-7]*.ucl")
stages = ["base", "exc", "exc_br", "exc_br_mem_simp", "exc_br_mem", "dual"]
benchmarks = ["base", "german", "german_fifo", "brp", "bakery"]
protocols = [path[len("models/"):-len(".ucl")] for path in glob("models/protocols/*.ucl")]

def model(name):
    if name not in stages:
        return uclid.load("models/%s.ucl" % name)
    return uclid.load(design[:stages.index(name) + 2], main=name)

# ---
for stage in stages:
    expect(uclid.load(design + ["models/ooo/proof.ucl"], main=stage).check(), "proved", message=stage)
    expect(model(stage).warnings, [])

# ---
for name in benchmarks:
    expect(model(name).abstract(), "proved", message=name)
    proof = model(name).prove()
    expect([name, proof.verdict, proof.method], [name, "proved", "given predicates"])
expect(model("xy").abstract().iterations, [["LGG"], ["LGG", "LLL"], ["EGG", "GGG", "LGG", "LLL"]])

# ---
for name in protocols:
    proof = model(name).prove()
    expect([name, proof.verdict, proof.method], [name, "proved", "mined predicates"])
    expect(model(name).actions(), "proved", message=name)

# ---
# No proof is vacuous: every action fires in some run.
for name, count in zip(stages + benchmarks[1:], [3, 4, 5, 6, 9, 11, 10, 10, 8, 7]):
    actions = model(name).actions()
    expect([name, len(actions.fires), actions.never], [name, count, []])

# ---
# Where a bug has steps, that is the length of its shortest trace. The slower ones are left to make bench.
bugs = read_csv("models/bugs.csv")
for bug in [bug for bug in bugs if not bug["steps"] or bug["steps"] <= 5]:
    twin = model(bug["model"]).replace(bug["right"], bug["wrong"])
    result = twin.bmc(bug["steps"]) if bug["steps"] else twin.prove()
    expect(result, "refuted", message=bug["bug"])
    if bug["steps"]:
        expect([len(result.trace) - 1, result.trace.partial], [bug["steps"], False], message=bug["bug"])
for name in stages + benchmarks + protocols:
    count = len([bug for bug in bugs if bug["model"] == name])
    expect(count >= (2 if name in stages else 1), message=name + " has too few seeded bugs")
