# The term-level text of a design loads, and has the design's verdict.
def round_trip(design, want, **options):
    model = uclid.parse(design.term_level(**options).text)
    options.pop("least_width", None)
    expect([design.prove(confirm=False, **options).verdict, model.prove().verdict, model.warnings], [want, want, []])

pipeline = rtl.load("../../bench/checker/pipeline.sv")
round_trip(pipeline, "proved")
round_trip(pipeline.replace("FORWARD = 1", "FORWARD = 0").replace("W = 64", "W = 16"), "refuted")
abstracted = pipeline.term_level()
expect([abstracted.variables["file"], abstracted.variables["x_op"]], ["[word3]word64", "code2"])
products = [f for f in abstracted.functions if "*" in f["means"]]
expect([place.split(":")[-1] for place in products[0]["places"]], ["9"])
expect("x_op" in pipeline.term_level(least_width=8).variables, False)
abstracted
# shows: alu = a \* b; +<- multiply(.|\n)*reg \[W-1:0\] x_a.*<- word64
# ---
# The text can be edited: without forwarding it fails.
edited = uclid.parse(abstracted.text).replace("w_valid' = x_valid;", "w_valid' = valid;")
expect(edited.prove(), "refuted")
# ---
%%verilog awkward
module awkward (input clk, rst, input [31:0] \next , havoc, input [2:0] word32);
  reg [31:0] \init , \a.b[0] , lambda, bias;
  reg [2:0] count;
  wire [31:0] \define*/ = \next + bias;
  always @(posedge clk) begin
    bias <= rst ? 0 : bias;
    \init <= \define*/ ; \a.b[0] <= \next ; lambda <= havoc * \init ;
    count <= rst || count == 5 ? 0 : count + 1;
  end
  invariant: assert property (@(posedge clk) disable iff (rst) 1 |=> \init == \a.b[0] );
  axiom: assert property (@(posedge clk) disable iff (rst) count < 6);
  cover property (@(posedge clk) lambda == 7);
endmodule
# ---
# It takes the law x + 0 == x, the reset and an assumption about an input.
round_trip(awkward, "proved", reset="rst")
round_trip(awkward, "proved", reset="rst", least_width=8)
round_trip(awkward, "refuted")
round_trip(awkward, "refuted", properties="word32 != 3")
round_trip(awkward, "proved", properties="word32 != 3", assume="word32 < 2")
expect(awkward.term_level(reset="rst").laws > 0)
awkward.term_level(reset="rst")
# shows: the cover property .* is left out
# ---
rtl.parse("module m (input clk); endmodule").term_level()  ### "has no assertion"
# ---
# The text discloses what a proof of the design would.
excused = rtl.parse("""module m (input clk, x); reg off = 0; reg [31:0] n = 0; always @(posedge clk) begin off <= x; n <= n * n; end
  assert property (@(posedge clk) disable iff (off) 1 |=> n == 0);
endmodule""")
disclosed = excused.prove(confirm=False).assumptions
expect([len(disclosed), disclosed[0] in excused.term_level().text], [1, True])
