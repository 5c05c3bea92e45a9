// Two caches and a memory that share one line, on a bus with the phases of the Pentium Pro's:
// arbitration, request, error, snoop, response, and four beats of data. Transactions do not overlap.
module bus (
  input        clk, rst,
  input        request,           // of a cache that has missed
  input        requester,
  input        requestOwn,        // it means to write
  input        store0, store1,    // the processors' stores
  input  [7:0] storeData0, storeData1,
  output       stored0, stored1,
  output       grant
);
  localparam [1:0] I = 0, S = 1, E = 2, M = 3;
  localparam SNOOP = 7, RESPONSE = 13, DATA = 15, FILL = 19;

  reg [4:0] phase;
  reg       agent, own, hit, hitm;
  reg [7:0] outgoing, incoming, memory = 0;

  assign grant = request && phase == 0;
  wire snoop = phase == SNOOP;
  wire fill = phase == FILL;
  wire [1:0] mesi0, mesi1;
  wire [7:0] word0, word1;
  cache cpu0 (clk, rst, store0, storeData0, stored0, own,
              snoop && agent, fill && !agent, hit, incoming, mesi0, word0);
  cache cpu1 (clk, rst, store1, storeData1, stored1, own,
              snoop && !agent, fill && agent, hit, incoming, mesi1, word1);
  wire [1:0] snooped = agent ? mesi0 : mesi1;

  always @(posedge clk) begin
    if (rst || fill)
      phase <= 0;
    else
      phase <= phase + (grant || phase != 0);
    if (grant)
      {agent, own} <= {requester, requestOwn};
    if (snoop) begin
      hit <= snooped != I;
      hitm <= snooped == M;
      outgoing <= agent ? word0 : word1;
    end
    if (phase == RESPONSE) begin
      if (hitm)                   // the implicit write-back
        memory <= outgoing;
      else
        outgoing <= memory;
    end
    if (phase >= DATA && phase < FILL)
      {incoming, outgoing} <= {incoming, outgoing} << 2;
  end

  takeover: assert property (@(posedge clk) disable iff (rst)
    grant && requestOwn && !requester |-> ##20 mesi0 == M && mesi1 == I);
endmodule
