// A memory with byte enables and a registered read. A shadow register follows one address.
module ram #(parameter A = 8) (input clk, input [3:0] strobe, input [A-1:0] to, from, input [31:0] in, output reg [31:0] out);
  reg [31:0] words [0:(1 << A) - 1];
  integer lane;
  always @(posedge clk) begin
    for (lane = 0; lane < 4; lane = lane + 1) if (strobe[lane]) words[to][8*lane +: 8] <= in[8*lane +: 8];
    out <= words[from];
  end

  (* anyconst *) reg [A-1:0] followed;
  reg [31:0] shadow, expected;
  reg written = 0, due = 0;
  wire [31:0] mask = {{8{strobe[3]}}, {8{strobe[2]}}, {8{strobe[1]}}, {8{strobe[0]}}};
  always @(posedge clk) begin
    if (to == followed) {written, shadow} <= {written || &strobe, shadow & ~mask | in & mask};
    {due, expected} <= {written && from == followed, shadow};
  end
  always @* if (due) assert (out == expected);
endmodule
