# Solutions to the exercises of 10-cache-coherence.ipynb. In the course's folder: assay run solutions/10-cache-coherence.star

# %%
fixed = rtl.load(["rtl/cache.v", "rtl/bus.v"]).replace("!(own && state == S)", "!own").replace(
    "assign stored = store &&", "assign stored = store && !snoop &&")

def check(claim, **options):
    return rtl.classify(fixed, testbench="rtl/bus_tb.v", property=claim, **options)

# %% 1. The snoop is 13 cycles before the end. The data pass through outgoing and incoming, two bits at a time.
newest = check("disable iff (rst) snoop && !agent && mesi1 == M && mesi0 == I" +
               " |-> ##13 word0 == $past(word1, 13)")
expect(newest, "proved")
newest

# %% 2. The antecedent never matches, so the test shows nothing about the fix.
early = check("takeover", max_cycles=20)
expect([early.verdict, early.type], ["vacuous", None])
early

# %% 3. The snoop in cycle 7 takes effect in cycle 8. The fill comes in cycle 19, and so shows only in cycle 20.
takeover = "disable iff (rst) grant && requestOwn && !requester |-> "
expect(check(takeover + "##8 mesi1 == I"), "proved")
sooner = check(takeover + "##19 mesi0 == M")
expect(sooner, "refuted")
expect(any(["phase == FILL" in line["text"] for line in sooner.slice.lines]))
sooner.slice
