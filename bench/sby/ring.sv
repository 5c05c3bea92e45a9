// A queue of 2^A words, with the assertions that make it inductive. One address is followed from its write to its read.
// With BUG, a full queue takes a word more.
module ring #(parameter A = 4, W = 8, BUG = 0) (input clk, push, pop, input [W-1:0] in, output [W-1:0] out);
  reg [W-1:0] words [0:(1 << A) - 1];
  reg [A:0] head = 0, tail = 0, count = 0;
  wire writes = push && count < (1 << A) + BUG, reads = pop && count != 0;
  assign out = words[head[A-1:0]];
  always @(posedge clk) begin
    if (writes) words[tail[A-1:0]] <= in;
    tail <= tail + writes;
    head <= head + reads;
    count <= count + writes - reads;
  end

  (* anyconst *) reg [A:0] followed;
  reg [W-1:0] expected;
  wire [A:0] distance = followed - head, used = tail - head;
  always @(posedge clk) if (writes && tail == followed) expected <= in;
  always @* begin
    assert (count == used);
    assert (count <= 1 << A);
    if (distance < count) assert (words[followed[A-1:0]] == expected);
    if (reads && head == followed) assert (out == expected);
    cover (count == 1 << A);
    cover (count == 0 && head == 5);
  end
endmodule
