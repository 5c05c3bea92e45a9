// Four lines of a processor's cache, kept coherent by the MESI protocol.
module cache (
  input        clk, rst,
  input        store,             // from the processor
  input  [1:0] storeLine,
  input  [7:0] storeData,
  output       stored,            // otherwise it tries again
  input  [1:0] line,              // of the transaction on the bus
  input        own,               // which is a read for ownership
  input        snoop,             // the other cache asks for the line
  input        fill, shared,      // this cache receives it
  input  [7:0] fillData,
  output [1:0] mesi,              // this cache's state and data for that line
  output [7:0] word
);
  localparam [1:0] I = 0, S = 1, E = 2, M = 3;
  reg [1:0] state [0:3];
  reg [7:0] data [0:3];
  assign mesi = state[line];
  assign word = data[line];

  wire keep = mesi != I && !(own && mesi == S);   // a shared copy, after a snoop
  assign stored = store && state[storeLine] >= E;

  reg [2:0] i;
  always @(posedge clk)
    if (rst)
      for (i = 0; i < 4; i = i + 1)
        state[i] <= I;
    else begin
      if (snoop)
        state[line] <= {1'b0, keep};
      if (stored) begin
        state[storeLine] <= M;
        data[storeLine] <= storeData;
      end
      if (fill) begin
        state[line] <= own ? M : shared ? S : E;
        if (mesi == I)
          data[line] <= fillData;
      end
    end
endmodule
