// A request that hits in the write-back buffer must not be read from memory.
module buffer #(parameter FIX = 0) (
    input clk, rst, request, cam_hit, enable, pick_enable, flush,
    output read
);
  reg hit, missed, pick;
  reg [1:0] hits;
  always @(posedge clk) begin
    hit <= cam_hit;
    hits <= {hits[0], hit};
    if (FIX == 3) missed <= request && (!cam_hit || flush);
    else if (FIX == 2) begin
      if (enable) missed <= request && !cam_hit;
      else missed <= 0;
    end else missed <= request;
    if (FIX == 2 && !pick_enable) pick <= 0;
    else pick <= missed;
  end
  assign read = FIX == 1 ? pick && !hits[0] : pick;
endmodule
