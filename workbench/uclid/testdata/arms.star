%%uclid m
module main {
  type pc_t = enum { idle, trying, critical, lost };
  input p : integer;
  var pc : [integer]pc_t;
  var free : boolean;
  init { pc = const(idle, [integer]pc_t); free = true; }
  next {
    if (p >= 0) {
      case
        pc[p] == idle : { pc' = pc[p -> trying]; }
        pc[p] == trying && free : { pc' = pc[p -> critical]; free' = false; }
        pc[p] == critical : { pc' = pc[p -> idle]; free' = true; }
        pc[p] == lost : { free' = true; }
      esac
    }
  }
  invariant alone : forall (i, j : integer) :: (pc[i] == critical && pc[j] == critical) ==> i == j;
}
# ---
# Where the state chooses what a step does, the actions are the arms.
enter = "pc[p] == trying && free"
table = m.matrix()
expect(table.actions, ["pc[p] == idle", enter, "pc[p] == critical", "pc[p] == lost", "otherwise"])
expect([table.broken, table.rows[0]["pc[p] == lost"]], [[("alone", enter)], "untouched"])
expect(table.state("alone", enter).before["free"], True)
expect(m.with_invariants(m.prove().source).matrix(), "proved")
a = m.actions()
expect([a.never, a.idle, a.fires[enter]], [["pc[p] == lost"], ["otherwise"], 2])
# ---
# What happens beside the arms is checked in each of them, and where none applies.
beside = m.replace("var free", "var n : integer; var free").replace("free = true; }", "free = true; n = 0; }")
beside = beside.replace("if (p >= 0) {", "if (p == -1) { n' = 1; } if (p >= 0) {").with_invariants({"still": "n == 0"})
expect(beside.matrix(properties="still").broken, [("still", "otherwise")])
