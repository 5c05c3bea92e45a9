// One line of a processor's cache, kept coherent by the MESI protocol.
module cache (
  input            clk, rst,
  input            store,           // from the processor
  input      [7:0] storeData,
  output           stored,          // otherwise it tries again
  input            own,             // the transaction on the bus is a read for ownership
  input            snoop,           // the other cache asks for the line
  input            fill, shared,    // this cache receives it
  input      [7:0] fillData,
  output reg [1:0] state,
  output reg [7:0] data
);
  localparam [1:0] I = 0, S = 1, E = 2, M = 3;

  wire keep = state != I && !(own && state == S);
  assign stored = store && state >= E;

  always @(posedge clk) begin
    if (snoop)
      state <= {1'b0, keep};        // S or I
    if (stored) begin
      state <= M;
      data <= storeData;
    end
    if (fill) begin
      state <= own ? M : shared ? S : E;
      if (state == I)
        data <= fillData;
    end
    if (rst)
      state <= I;
  end
endmodule
