package shapes;
  typedef enum logic [1:0] {IDLE, BUSY = 2} state_t;
  typedef struct packed {state_t state; logic [2:0] count;} entry_t;
  typedef struct {logic a; logic [1:0] b;} loose_t;
  typedef struct packed signed {logic [3:0] n;} signed_t;
  typedef union packed {entry_t entry; logic [4:0] raw;} either_t;
  localparam logic [3:0] UP[3] = '{1, 2, 3};
  localparam logic [3:0] DOWN[2:0] = '{1, 2, 3};
  localparam loose_t LOOSE = '{1, 2};
  function automatic logic [4:0] bump(entry_t e);
    e.count++;
    return e;
  endfunction
endpackage

interface link;
  logic [3:0] data;
  modport source(output data);
  modport sink(input data);
endinterface

module producer(link.source port, input [3:0] value);
  assign port.data = value;
endmodule

module pass #(type T = logic) (input T in, output T out);
  T kept;
  assign kept = in;
  assign out = kept;
endmodule

module widen(input [7:0] in, output signed [3:0] out, output [7:0] same);
  assign out = in[3:0];
  assign same = in;
endmodule

`define ADD(a, b) (a + b)

module top(input [7:0] x, input signed [3:0] s, input [1:0] i, input shapes::entry_t e);
  import shapes::*;
  typedef logic [7:0] byte_t;

  entry_t built, copied;
  loose_t loose;
  either_t either;
  assign built = '{state: BUSY, default: '1};
  assign loose = '{a: x[0], b: i};
  assign either.raw = x[4:0];
  pass #(entry_t) through(e, copied);
  assert final (built == 5'b10111);
  assert final (loose.a == x[0] && loose.b == i && LOOSE.b == 2);
  assert final (either.entry.state == x[4:3]);
  wire [1:0] small_copy;
  pass #(logic [1:0]) again(i, small_copy);
  assert final (small_copy == i);
  assert final (copied.count == e[2:0]);
  assert final (bump(e) == {e.state, e.count + 3'd1});
  assert final (i == 3 || UP[i] == i + 1 && DOWN[i] == 3 - i);
  assert final (UP[i] != 0); // fails

  wire [7:0] extended, received;
  int unsigned natural;
  signed_t wrapped;
  assign natural = s;
  assign wrapped = s;
  widen ports(s, extended, received);
  assert final (s != -1 || 8'(x + s) == 8'(x + 8'h0f));
  assert final (s != -1 || byte_t'(s) == 8'hff && $unsigned(8'(s)) == 8'hff);
  assert final (s != -1 || received == 8'hff && extended == 8'hff);
  assert final (s != -1 || 8'(`ADD(x, s)) == 8'(x + 8'h0f));
  assert final (s != -1 || natural > 0 && natural >>> 31 == 1 && wrapped < 0);

  logic [1:0][3:0] nibbles;
  logic [0:7] ascending;
  logic [7:0] reversed, swapped;
  assign nibbles = x;
  assign ascending = x;
  assign reversed = {<<{x}};
  assign swapped = {<<4{x}};
  assert final (nibbles[i[0]] == (i[0] ? x[7:4] : x[3:0]));
  assert final (ascending[i] == x[7 - i] && ascending[i +: 2] == x[7 - i -: 2]);
  assert final (reversed[i] == x[7 - i] && swapped == {x[3:0], x[7:4]});
  assert final ((x inside {1, [4:6], 8'b1???_????}) == (x == 1 || x >= 4 && x <= 6 || x[7]));
  assert final ((x ==? 8'b1???_???0) == (x[7] && !x[0]));
  assert final ($countones(i) == i[0] + i[1] + 0 && $onehot(i) == ^i && $onehot0(i) == (i != 3));
  assert final ($clog2(i) == (i == 3 ? 2 : i == 2) && $bits(e) == 5 && $size(nibbles) == 2);
  assert final (2 ** i == 1 << i && 8'(x ** 2) == 8'(x * x));
  assert final (i == 0 || x / i <= x);
  assert final (x / i <= x); // fails

  link bus();
  producer p(bus, x[3:0]);
  assert final (bus.data == x[3:0]);

  wire [3:0] carry;
  wire [1:0] gated;
  wire [3:0] lanes[2];
  assign carry = {carry[2:0] & x[3:1], x[0]};
  nand gates[1:0] (gated, i, x[1:0]);
  for (genvar g = 0; g < 2; g++) begin : lane
    wire [3:0] part = x[4*g +: 4];
    assign lanes[g] = part;
  end
  assert final (carry[3] == &x[3:0]);
  assert final (gated == ~(i & x[1:0]));
  assert final (lanes[i[0]] == nibbles[i[0]] && lane[1].part == x[7:4]);
endmodule
