module clock_gate(input clk, en, output gated);
  logic held;
  always_latch if (!clk) held = en;
  assign gated = clk & held;
endmodule

module top(input clk, en, input [3:0] x);
  wire gated;
  wire [3:0] data, address = x;
  reg [3:0] count = 0, cycles = 0;
  clock_gate gate(clk, en, gated);
  vendor_ram ram(.clk, .address, .data);
  always @(posedge gated) count <= count + 1;
  always @(posedge clk) cycles <= cycles + 1;

  assert property (@(posedge clk) count <= cycles);
  assert property (@(posedge clk) count == cycles); // fails gate .clock_gate. is a black box: its clock output
  assert property (@(posedge clk) data == 0); // fails ram .vendor_ram. is a black box: its outputs
  assert property (@(posedge clk) address == x);
endmodule
