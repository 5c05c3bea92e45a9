// A write-back buffer: dirty lines that have left the cache and are on their way to DRAM.
// A miss on one of them must wait, and is woken when DRAM has the line.
module wb (
  input            rclk,
  input            evict,       // a dirty line leaves the cache
  input      [7:0] evictAddr,
  input            dramWrAck,   // DRAM has the oldest line
  input            miss,        // a request has missed in the cache
  input      [7:0] missAddr,
  input      [3:0] missMbid,    // its entry in the miss buffer
  output           wbCamHit,    // its line is here
  output           full,
  output reg       depEn = 0,   // wakes the entry depMbid
  output reg [3:0] depMbid = 0
);
  reg [7:0] addr [0:3];
  reg [3:0] waiter [0:3];
  reg [3:0] valid = 0, awaited = 0;
  reg [1:0] head = 0, tail = 0;

  wire [3:0] match;
  genvar g;
  generate
    for (g = 0; g < 4; g = g + 1) begin : cam
      assign match[g] = valid[g] && addr[g] == missAddr;
    end
  endgenerate
  assign wbCamHit = miss && |match;
  assign full = valid[tail];

  wire retire = dramWrAck && valid[head];
  wire lastMoment = miss && match[head];
  reg [2:0] i;
  always @(posedge rclk) begin
    for (i = 0; i < 4; i = i + 1)
      if (miss && match[i]) begin
        awaited[i] <= 1;
        waiter[i] <= missMbid;
      end
    if (evict && !full) begin
      valid[tail] <= 1;
      addr[tail] <= evictAddr;
      tail <= tail + 1;
    end
    depEn <= retire && (awaited[head] || lastMoment);
    if (retire) begin
      depMbid <= lastMoment ? missMbid : waiter[head];
      valid[head] <= 0;
      awaited[head] <= 0;
      head <= head + 1;
    end
  end
endmodule
