// Constants that slang folds wrongly, patterns, and labels with wildcards.
package widths;
  localparam ONE = 1;
endpackage

module unused #(parameter logic [7:0] DOWN = 0);
  logic [DOWN:0] ranged;
endmodule

module scale #(parameter int BY = 0) (output int y);
  assign y = BY;
endmodule

module top(input clk, k, input [1:0] a);
  typedef logic signed [7:0] s8;
  typedef logic signed [3:0] s4;
  localparam logic [7:0] DOWN = '{0: 1'b1, default: 1'b0};
  localparam logic [0:7] UP = '{0: 1'b1, default: 1'b0};
  localparam int TABLE [3:0] = '{0: 5, default: 1};
  localparam int DERIVED = DOWN + TABLE[0];
  assert property (@(posedge clk) DOWN == 1 && UP == 128 && TABLE[0] == 5 && TABLE[3] == 1 && DERIVED == 6);

  function automatic int upper(s8 value);
    int part = value[7:4];
    return part;
  endfunction
  localparam s8 K = -16;
  localparam s4 [1:0] PAIR = 8'hf0;
  localparam int PART = K[7:4] + 0, CALLED = upper(K), WHOLE = PAIR, ELEMENT = PAIR[1];
  int passed;
  scale #(.BY(K[7:4] + 1)) scale(passed);
  assert property (@(posedge clk) PART == 15 && CALLED == 15 && WHOLE == 240 && ELEMENT == -1 && passed == 16);
  assert property (@(posedge clk) K[7:4] > 0 && upper(K) == 15);

  // These uses of K shape the design, and slang gets them right.
  logic [$unsigned(K[7:4]):0] ranged;
  if (K[7]) begin : negative
    assert property (@(posedge clk) $bits(ranged) == 16);
  end

  if (0) begin : not_built
    scale #(.BY(PAIR)) scale();
    logic [K[7:4]:0] ranged;
  end
  if (PAIR[widths::ONE] < 0) begin : built
    typedef union packed { s4 number; logic [3:0] bits; } either_t;
    localparam either_t EITHER = 4'hf;
    localparam int MEMBER = EITHER.number;
    assert property (@(posedge clk) MEMBER == -1);
  end

  localparam UNTYPED = K[7:4];
  localparam int THROUGH_REAL = (K[7:4] + 0) * 2.0;
  assert property (@(posedge clk) UNTYPED < 0); // refused : slang may have the wrong sign
  assert property (@(posedge clk) THROUGH_REAL < 0); // refused : slang may compute this parameter wrongly

  typedef struct packed signed { logic [3:0] high, low; } record_t;
  localparam record_t RECORD = '{4'hf, 4'h0};
  localparam s8 FILLED [2] = '{'{default: 1'b1}, 8'sd1};
  localparam int FROM_RECORD = RECORD, FROM_FILLED = FILLED[0];
  assert property (@(posedge clk) FROM_RECORD == -16 && RECORD < 0 && FROM_FILLED == -1);

  // A constant rules out the reversed range.
  logic [1:0] guarded;
  localparam int LOW = 2;
  always_comb if (LOW < 2) guarded = a[1:LOW]; else guarded = a;
  assert property (@(posedge clk) guarded == a);

  localparam real RATE = 2.5;
  localparam int ROUNDED = -RATE * 3;
  assert property (@(posedge clk) ROUNDED == -8);

  let is_two(int count) = count == 2;
  assert property (@(posedge clk) is_two(1'b1 + 1'b1));

  // An x with no size fills any width, and each of its bits is free.
  wire [39:0] unsized = 'hx, sized = 32'hx;
  struct packed { logic [1:0] first; logic second; } filled;
  assign filled = '{default: 'x};
  assert property (@(posedge clk) unsized[39] == unsized[38]); // fails
  assert property (@(posedge clk) sized[39:32] == 0);
  assert property (@(posedge clk) filled.first != 2'b01); // fails

  logic by_x, by_z;
  always_comb casex ({k, a}) {k, 2'b1x}: by_x = 1; default: by_x = 0; endcase
  always_comb casez ({k, a}) {1'b1, {2{1'b?}}}: by_z = 1; {1'b0, 1'b?, k}: by_z = 1; default: by_z = 0; endcase
  assert property (@(posedge clk) by_x == a[1] && by_z == (k || !a[0]));
  assert property (@(posedge clk) ({k, a} ==? {k, 2'b?1}) == a[0] && ({k, a} inside {{k, 2'bx0}}) == !a[0]);

  logic complete;
  always_comb casez (a) {1'b1, 1'b?}: complete = 1; {1'b0, 1'b?}: complete = 0; endcase
  assert property (@(posedge clk) complete == a[1]);

  logic [7:0] short [2], ranged_rom [8];
  initial $readmemh("words.hex", short); // here: short
  initial $readmemh("words.hex", ranged_rom, 0, 8); // here: range
  assert property (@(posedge clk) short[0] == 8'h12); // refused short: .*words.hex:2:2: this address
  assert property (@(posedge clk) ranged_rom[0] == 8'h12); // refused range: .*addresses 0 to 8 are not all in the array

  logic [1:0] set [1];
  wire [3:0] streamed = {<<{a}};
  logic [3:0] with_clause;
  assign with_clause = {>>{set with [0:0]}};
  assert property (@(posedge clk) streamed == {a[0], a[1], 2'b00});
  logic first, second;
  logic [3:0] swapped;
  assign {<<{first, second}} = a;
  always_comb {<<2{swapped}} = {a, 2'b01};
  assert property (@(posedge clk) {second, first} == a && swapped == {2'b01, a});
  assert property (@(posedge clk) a inside {set}); // fails
  assert property (@(posedge clk) with_clause == 0); // refused : .*Streaming with withExpr
endmodule
