module queue(input clk, push, full);
  assume property (@(posedge clk) !(push && full)); // discloses : this assumption constrains queue.full
endmodule
module rules(input a);
  always @* assume (a || !a);
endmodule

module top #(parameter P = 0) (input clk, rst, rst2, a, b, input [2:0] x);
  logic partial, listed, sliced, by_word, with_tie, early, late, ordered, step;
  logic [3:0] words[8];
  wire tie = 1;
  always @(a) partial = a & b; // here: list
  always @(a or b) listed = a & (b | P & x[0]);
  always @(x[1:0]) sliced = x[0] ^ x[2]; // here: slice
  always @(words[x] or x) by_word = words[x][0];
  always @(a) with_tie = a & tie;
  always @* begin early = late; late = a; end // here: early
  always @* begin step = a; ordered = step; end
  always @* assert (partial == (a & b)); // hazard list: b is read here
  always @* assert (sliced); // hazard slice: x is read here
  always @* assert (early == a); // hazard early: late is read here before
  always @* assert (listed == (a & b) && by_word == words[x][0] && with_tie == a && late == a && ordered == a);

  function logic masked(input v); masked = v & b; endfunction // here: global
  wire continuous = masked(a), both = masked(a) & b;
  logic starred, combined;
  always @* starred = masked(a);
  always_comb combined = masked(a);
  always @* assert (continuous == (a & b)); // hazard global: b is read here
  always @* assert (starred == (a & b)); // hazard global: b is read here
  always @* assert (combined == (a & b) && both == (a & b));

  logic first = 0, second = 0, third = 0, own = 0, safe = 0, waited;
  wire inverse = !first;
  always @(posedge clk) begin first = a; own = first; end
  always @(posedge clk) second <= first; // here: race
  always @(posedge clk) third <= inverse; // here: through
  always @(posedge clk) waited = #1 a; // here: wait
  assert property (@(posedge clk) second); // hazard race: this depends on first
  assert property (@(posedge clk) third); // hazard through: this depends on first
  always @(posedge clk) assert (first == own); // hazard : this depends on first
  assert property (@(posedge clk) first == own);
  assert property (@(posedge clk) waited); // hazard wait: in simulation this delay

  logic source = 0, sink = 0, before_it = 0, late_clock, behind = 0;
  wire follows = source;
  always @(posedge clk) begin
    before_it <= follows;
    source = a;
    sink <= follows; // here: own
  end
  always @* late_clock <= clk; // here: late
  always @(posedge late_clock) behind <= safe;
  assert property (@(posedge clk) sink); // hazard own: this reads logic that depends on source
  assert property (@(posedge clk) before_it || !before_it);
  assert property (@(posedge clk) !behind); // hazard late: this copies a clock

  logic armed = 0, cleared, by_either, by_synchronizer;
  logic [1:0] stages;
  wire pulse = armed & a, either_n = !rst && !rst2;
  always @(posedge clk) armed <= a;
  always @(posedge clk or posedge pulse) if (pulse) cleared <= 0; else cleared <= b; // here: pulse
  always @(posedge clk or negedge either_n) if (!either_n) by_either <= 0; else by_either <= b; // here: early
  always @(posedge clk or posedge rst) if (rst) stages <= 0; else stages <= {stages[0], 1'b1};
  always @(posedge clk or negedge stages[1]) if (!stages[1]) by_synchronizer <= 0; else by_synchronizer <= b; // here: early
  assert property (@(posedge clk) cleared); // hazard pulse: this asynchronous reset is made by logic
  assert property (@(posedge clk) !rst || !by_either && !by_synchronizer); // discloses early: if this asynchronous reset

  logic slow = 0;
  wire #2 lagging = a; // here: net
  always @(posedge clk) slow <= #100 a; // here: delay
  always @* assert (slow); // discloses delay: delays
  always @* assert (lagging); // discloses net: delays

  wire unknown = a ? 1'bx : b; // here: x
  (* anyseq *) wire free;
  always @* assert (unknown == unknown); // discloses x: an X
  always @* assert (free == free);

  logic [3:0] few[4];
  always @(posedge clk) few[x] <= 0; // here: range
  always @(posedge clk) words[x] <= 0;
  always @* assert (few[0] == 0); // discloses range: a write to few

  logic marked, commented, apart;
  always @* begin marked = 0; (* parallel_case *) casez (x) 3'b??1: ; 3'b?1?: marked = 1; endcase end // here: marked
  always @* begin
    commented = 0;
    case (1'b1) /* synopsys parallel_case */ // here: commented
      a: ;
      b: commented = 1;
    endcase
  end
  always @* begin apart = 0; (* parallel_case *) case (x) 1: ; 2: apart = 1; endcase end
  always @* assert (marked); // discloses marked: parallel_case
  always @* assert (commented); // discloses commented: parallel_case
  always @* assert (apart == (x == 2));

  bit [1:0] two_state = 2'b01;
  always @* assert (x < 2 || !two_state[x]); // discloses : this read of a two-state type
  always @* assert (two_state[a] != a);

  logic kept, constant, helper;
  /* synthesis translate_off */ // here: off
  initial kept = 0;
  initial constant = 0;
  always @* helper = a;
  always @* assert (a || !a);
  // synthesis translate_on
  always @(posedge clk) kept <= kept;
  always @* assert (!kept); // discloses off: .* translate_off
  always @* assert (!constant); // discloses off: .* translate_off
  always @* assert (helper); // discloses off: .* translate_off

  assert property (@(posedge clk) disable iff (armed) a); // discloses : disable iff is sampled
  assert property (@(posedge clk) disable iff (rst) a || !a);
  logic idle;
  always @* idle = P; // here: idle
  always @* assert (!idle); // discloses idle: an always @. that reads no signal

  logic set;
  initial set = 1;
  initial assert (set); // discloses : set is read here as the initial block

  function automatic [1:0] lowest(input [2:0] v);
    for (int i = 0; i < 3; i++) if (v[i]) return i;
    return 3;
  endfunction
  function automatic logic sometimes(input v); // here: sometimes
    if (v) return 1;
  endfunction
  function automatic logic stale(input v); // here: stale
    if (v) return 1;
    return stale;
  endfunction
  function automatic logic escapes(input v); // here: escapes
    begin : body
      if (v) disable body;
      return 1;
    end
  endfunction
  always @* assert ((lowest(x) == 3) == (x == 0));
  always @* assert (sometimes(a)); // discloses sometimes: an X
  always @* assert (stale(a)); // discloses stale: an X
  always @* assert (escapes(a)); // discloses escapes: an X
  queue queue(clk, a, armed);
  rules rules(a);
endmodule
