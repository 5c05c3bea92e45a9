# Solutions to the exercises of 09-bug-fixes.ipynb. In the course's folder: assay run solutions/09-bug-fixes.star

# %%
buggy = rtl.load(["rtl/wb.v", "rtl/l2.v"])
fixed = buggy.replace("wbCamHit && kind == STORE", "wbCamHit")
no_stale_read = "wbCamHit |=> ##5 !dramRdReq"

def test(ready):
    quiet = dict(evict=0, evictAddr=0x40, miss=0, missAddr=0x40, kind=1, dramWrAck=0, enbl=1)
    story = [dict(evict=1), dict(evict=0, miss=1), dict(miss=0)]
    return [quiet | dict(dramPkEn=ready)] + story + [{}] * 6

# %% 1. The path still depends on dramPkEn, so the type stays 2. But the other path is safe too.
ungated = fixed.replace("    if (enbl)\n", "")
r = rtl.classify(ungated, inputs=test(1), property=no_stale_read)
expect([r.type, r.wp.text, r.verdict], [2, "dramPkEn@7", "proved"])
r

# %% 2. Both are Type 2: a busy DRAM gets no request at all. A type speaks only of the path that
# the test took, and this test misses the bug. Giving the version before the fix shows that.
for design in [fixed, buggy]:
    r = rtl.classify(design, inputs=test(0), property=no_stale_read)
    expect([r.type, r.wp.text, r.verdict], [2, "!dramPkEn@7", "refuted"])
blind = rtl.classify(fixed, inputs=test(0), property=no_stale_read, before=buggy).before
expect(blind.fails, False)
blind

# %% 3. With enbl low, wbHit keeps an old hit, and a true miss is lost. The fix of exercise 1 mends that.
def blocked(design):
    return design.replace("assign dramRdReq = dramPick;", """reg [5:0] waits = 0;
  always @(posedge rclk) waits <= {waits[4:0], wbCamHit};
  assign dramRdReq = !waits[5] && dramPick;""")

served = "miss && !wbCamHit ##5 dramPkEn |=> dramRdReq"
lost = blocked(fixed).prove(served)
expect(lost, "refuted")
expect(blocked(ungated).prove([served, no_stale_read]), "proved")
lost.trace.show("miss", "wbCamHit", "enbl", "wbHit", "trueMissFlag", "dramPkEn", "dramRdReq")
