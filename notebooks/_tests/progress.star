# From stage 2 on, refinement speaks of an empty buffer. That says much only if the buffer can always be emptied.
files = glob("models/ooo/*.ucl")
waits = "forall (t : integer) :: (inflight(t) && !readyK[t]) ==> (head <= tagK[t] && tagK[t] < t && !done[tagK[t]])"
progress = {
    "renamed": "forall (r : reg_t) :: !reg_valid[r] ==> (inflight(reg_tag[r]) && rob_dest[reg_tag[r]] == r)",
    "waits1": waits.replace("K", "1"),
    "waits2": waits.replace("K", "2"),
    "oldest_moves": "head < tail ==> (can_retire() || can_execute(head))",
}
for stage in ["base", "exc", "exc_br", "exc_br_mem_simp", "exc_br_mem"]:
    model = uclid.load(files, main=stage).only_invariants("ordered").with_invariants(progress)
    expect(model.induction(), "proved")
deaf = model.replace("reg_valid[r] || done[reg_tag[r]]", "reg_valid[r]")
expect(deaf.bmc(4, "oldest_moves"), "refuted")
# ---
# The scan of the store buffer always ends somewhere, so its guards hold no load back.
scan = uclid.load(files, main="exc_br_mem").only_invariants("slots_ordered", "slot_in_buffer", "slot_youngest")
hit = "slot[value1[e]]"
ends = "buffer_misses(first) || (buffered(HIT) && address[HIT] == value1[e] && buffer_misses(HIT + 1))".replace("HIT", hit)
expect(scan.with_invariants({"scan_ends": ends}).induction(), "proved")
