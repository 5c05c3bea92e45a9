// Each module that nothing instantiates is checked. Each label begins with the verdict that it must get.
module first (input clk, input [1:0] d);
  logic [1:0] q = 0;
  always @(posedge clk) q <= d;
  proved_follows: assert property (@(posedge clk) ##1 q == $past(d));
  refuted_any:    assert property (@(posedge clk) q != 3);
endmodule

module second (input clk, d);
  proved_hit: cover property (@(posedge clk) d ##1 !d);
endmodule

module unchecked (inout pad);
endmodule
