// Clocks with iff, and clocking blocks. Each label begins with the verdict that it must get.
module gated (input clk, rst, en, input [3:0] d);
  logic [3:0] count = 0, taken = 0, plain = 0, cleared = 0, model = 0, previous = 0;
  always_ff @(posedge clk iff en) begin
    taken <= d;
    previous <= $past(d);
    proved_inferred: assert property (count == 3 |=> count == 4);
    proved_inside:   assert (en);
  end
  always_ff @(posedge clk) if (en) {count, plain} <= {count + 4'd1, d};
  always_ff @(posedge clk iff en or posedge rst) if (rst) cleared <= 0; else cleared <= d;
  always_ff @(posedge clk or posedge rst) if (rst) model <= 0; else if (en) model <= d;

  proved_enable:   assert property (@(posedge clk) taken == plain);
  proved_reset:    assert property (@(posedge clk) cleared == model);
  proved_ticks:    assert property (@(posedge clk iff en) count == 3 |=> count == 4);
  refuted_cycles:  assert property (@(posedge clk) count == 3 |=> count == 4);
  refuted_ticks:   assert property (@(posedge clk iff en) count == 3 |-> ##2 count == 4);
  proved_past:     assert property (@(posedge clk iff en) ##1 taken == $past(d));
  proved_block:    assert property (@(posedge clk iff en) ##2 previous == $past(d, 2));
  proved_waits:    assert property (@(posedge clk iff en) count == 1 |-> count != 0 throughout (count == 5)[->1]);
  proved_cover:    cover property (@(posedge clk iff en) count == 1 ##1 count == 2);
  refuted_cover:   cover property (@(posedge clk iff en) count == 1 ##1 count == 1);
  unknown_strong:  assert property (@(posedge clk iff en) s_eventually count == 3);

  clocking cb @(posedge clk); input d, en, low = plain[0]; input #0 late = plain; endclocking
  proved_input:    assert property (@(cb) cb.en && cb.d[0] |=> cb.low);
  refuted_input:   assert property (@(cb) cb.d[0] |=> cb.low);
  unknown_skew:    assert property (@(cb) cb.late == plain);
  unknown_clock:   assert property (@(negedge clk) cb.d == d);

  clocking slow @(posedge clk iff en); input d; endclocking
  unknown_held:    assert property (@(slow) ##1 $past(slow.d, 1, , @(posedge clk)) == $past(d, 1, , @(posedge clk)));
  unknown_disable: assert property (@(slow) disable iff (slow.d[0]) en |=> en);

  // An attempt that a block starts would wait for the assertion's own clock.
  wire same = clk;
  always @(posedge clk) if (d[0]) begin
    proved_alias:   assert property (@(posedge same) d[0]);
    unknown_queued: assert property (@(negedge clk) d[0]);
    unknown_gate:   assert property (@(posedge clk iff en) d[0]);
  end

  // An iff is not sampled, so it may see what its own edge changes.
  logic racing = 0;
  always @(posedge clk) racing = !racing;
  unknown_race:    assert property (@(posedge clk iff racing) racing);
  unknown_past:    assert property (@(posedge clk) ##2 $past(racing, 1, , @(posedge clk iff racing)));
  unknown_itself:  assert property (@(posedge clk iff clk) en);
  logic half = 0, other = 0;
  always @(posedge clk) {half, other} <= ~{half, other};
  unknown_divided: assert property (@(posedge half iff other) en);
endmodule
