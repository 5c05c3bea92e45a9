// A register slice for a valid and ready handshake. With BUG, it overwrites a word that is waiting.
module skid #(parameter W = 32, BUG = 0) (
  input clk, in_valid, out_ready, input [W-1:0] in,
  output in_ready, output reg out_valid = 0, output reg [W-1:0] out
);
  reg waiting = 0;
  reg [W-1:0] spare;
  wire moves = !out_valid || out_ready;
  assign in_ready = !waiting;
  always @(posedge clk) begin
    if (moves) {out_valid, out} <= {in_valid || waiting, waiting ? spare : in};
    if (in_ready || BUG) spare <= in;
    waiting <= !moves && (in_valid || waiting);
  end

  reg started = 0;
  always @(posedge clk) begin
    started <= 1;
    if (started && $past(in_valid && !in_ready)) assume (in_valid && $stable(in));
    if (started && $past(out_valid && !out_ready)) assert (out_valid && $stable(out));
    if (started && $past(waiting) && waiting) assert ($stable(spare));
    if (started && $past(waiting && out_ready)) assert (out == $past(spare));
    if (waiting) assert (out_valid);
    cover (waiting);
    cover (started && $past(waiting) && !waiting && out != 0);
  end
endmodule
