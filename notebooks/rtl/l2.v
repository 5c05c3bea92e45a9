// The miss path of an L2 cache, with a bug. A miss takes six cycles to reach DRAM.
module l2 (
  input        rclk,
  input        evict, dramWrAck, miss,
  input  [7:0] evictAddr, missAddr,
  input  [1:0] kind,        // of the request that missed
  input        enbl,        // low to save power
  input        dramPkEn,    // DRAM can take a request
  output       dramRdReq, wbFull, depEn,
  output [3:0] depMbid,
  output reg   retry = 0    // DRAM was busy
);
  localparam STORE = 0, LOAD = 1, FETCH = 2, PREFETCH = 3;

  reg [3:0] mbid = 0;       // the next entry of the miss buffer
  wire wbCamHit;
  wb buffer (rclk, evict, evictAddr, dramWrAck, miss, missAddr, mbid,
             wbCamHit, wbFull, depEn, depMbid);

  reg missed = 0, wbHit = 0, trueMissFlag = 0, evictFlag = 0;
  reg dramReady = 0, dramPickPrev = 0, dramPick = 0;
  always @(posedge rclk) begin
    if (miss)
      mbid <= mbid + 1;
    missed <= miss;
    if (enbl)
      wbHit <= wbCamHit && kind == STORE;
    trueMissFlag <= missed && !wbHit;
    evictFlag <= trueMissFlag;
    dramReady <= evictFlag;
    dramPickPrev <= dramReady;
    if (dramPkEn)
      dramPick <= dramPickPrev;
    else
      dramPick <= 0;
    retry <= dramPickPrev && !dramPkEn;
  end
  assign dramRdReq = dramPick;
endmodule
