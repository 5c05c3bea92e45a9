// Built-in methods and default values. Each label begins with the verdict that it must get.
module methods #(parameter string MODE = "fast", parameter LIMIT = $) (input clk, input [3:0] words [3], input [3:0] key);
  default clocking @(posedge clk); endclocking
  typedef enum logic [2:0] {A = 1, B = 6, C = 3} state_t;
  typedef enum bit [1:0] {P = 1, Q} pair_t;
  state_t state = A;
  always_ff @(posedge clk) state <= state.next();
  wire state_t any_state = state_t'(key);
  pair_t pair;
  assign pair = pair_t'(key);

  proved_wraps:    assert property (state == C |=> state == state.first());
  proved_back:     assert property (state == A |-> state.prev() == C && state.last() == C && state.num() == 3);
  proved_far:      assert property (state == B |-> state.next(5) == A && state.prev(2) == C);
  refuted_order:   assert property (state == A |=> state == C);
  refuted_outside: assert property (any_state.next() inside {A, B, C});
  proved_outside:  assert property (key[1:0] == 3 |-> pair.next() == 0);

  proved_sum:      assert property (words.sum() == 4'(words[0] + words[1] + words[2]));
  proved_and:      assert property (words.and() == (words[0] & words[1] & words[2]));
  proved_member:   assert property ((key inside {words}) == (key == words[0] || key == words[1] || key == words[2]));

  int table_of [2][3];
  proved_shape:    assert property ($dimensions(words) == 2 && $dimensions(table_of) == 3 && $unpacked_dimensions(table_of) == 2);
  proved_string:   assert property (MODE == "fast" && MODE != "slow" && MODE.len() == 4);
  proved_limit:    assert property ($isunbounded(LIMIT) && !$isunbounded(3));

  typedef struct { logic [3:0] given = 5; logic [3:0] free; } entry_t;
  entry_t entry, entries [2];
  function automatic [3:0] fresh(); entry_t local_entry; return local_entry.given; endfunction
  proved_default:  assert property (entry.given == 5 && entries[1].given == 5 && fresh() == 5);
  refuted_free:    assert property (entry.free == 0);
endmodule
