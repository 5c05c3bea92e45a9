// A serial transmitter wired to a receiver, which must deliver the byte that was sent.
// Each of the receiver's bits is BUG cycles too long. That loses data once the drift passes half a bit.
module uart #(parameter DIVIDE = 4, BUG = 0) (input clk, start, input [7:0] data);
  reg [9:0] frame = '1;
  reg [7:0] sent = 0, tick = 0;
  reg [3:0] to_send = 0;
  always @(posedge clk)
    if (to_send == 0) begin
      if (start) {frame, sent, to_send, tick} <= {1'b1, data, 1'b0, data, 4'd10, 8'(DIVIDE - 1)};
    end
    else if (tick != 0) tick <= tick - 1;
    else {frame, to_send, tick} <= {1'b1, frame[9:1], to_send - 1'b1, 8'(DIVIDE - 1)};

  wire line = frame[0];
  reg [7:0] received = 0, delay = 0;
  reg [3:0] to_receive = 0;
  always @(posedge clk)
    if (to_receive == 0) begin
      if (!line) {to_receive, delay} <= {4'd9, 8'(DIVIDE + DIVIDE / 2 - 1)};
    end
    else if (delay != 0) delay <= delay - 1;
    else {received, to_receive, delay} <= {line, received[7:1], to_receive - 1'b1, 8'(DIVIDE - 1 + BUG)};
  delivered: assert property (@(posedge clk) !(to_receive == 1 && delay == 0) || received == sent);
endmodule
