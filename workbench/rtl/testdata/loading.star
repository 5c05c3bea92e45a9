%%verilog stage
module stage #(parameter W = 4) (input clk, input [W-1:0] d, output reg [W-1:0] q = 0);
  always @(posedge clk) q <= d;
endmodule
# shows: module stage: 2 inputs, 1 output, 4 bits of state, 0 assertions
# ---
%%verilog pipe uses=stage
module pipe (input clk, input [3:0] d, output [3:0] q);
  wire [3:0] half;
  stage first (clk, d, half), second (clk, half, q);
  delays: assert property (@(posedge clk) d == 3 |-> ##2 q == 3);
endmodule
# ---
expect([pipe.name, pipe.modules, pipe.properties], ["pipe", ["stage", "pipe"], ["delays"]])
expect(pipe.prove(), "proved")
expect(pipe.replace("q <= d", "q <= d + 1").bmc(4).verdicts, {"delays": "refuted"})
expect(pipe.listing("stage").text.count("endmodule"), 1)
# ---
# The slice of two cells keeps the lines of each.
r = rtl.classify(pipe, inputs={"d": [3, 0, 0]})
expect([r.type, r.verdict], [1, "proved"])
expect("always @(posedge clk) q <= d;" in [line["text"] for line in r.slice.lines])
# ---
%%verilog broken
module broken (input a, output b);
  assign b = c;  ### "undeclared identifier 'c'"
endmodule
# ---
%%verilog part
module part (input clk, output [3:0] q);
  vendor_ram ram (.clk(clk), .q(q));
endmodule
# shows: unknown module 'vendor_ram'
# ---
expect(part.name, None)
boxed = rtl.parse(part.listing().text, black_boxes="vendor_ram").bmc(1, "@(posedge clk) q != 5")
expect(boxed, "refuted")
expect(any(["vendor_ram" in assumption for assumption in boxed.assumptions]))
# ---
text = "module m #(parameter N = 1) (input [N * `K - 1:0] a); endmodule"
expect(rtl.parse(text, defines={"K": 3}, parameters={"N": 2}).variables, [{"name": "a", "role": "input", "bits": 6}])
expect(rtl.parse(text, defines=["K=5"], parameters="N=2").variables[0]["bits"], 10)
# ---
rtl.parse(text, defines="K=1", parameters={"M": 2})  ### "no parameter M"
# ---
rtl.parse(text, defines={"K": 0.5})  ### "want a dict from names to ints"
# ---
rtl.parse(text, defines="K=1", top="n")  ### "declares a module n"
# ---
rtl.load("module m; endmodule")  ### "Verilog text where a file name belongs"
# ---
rtl.load()  ### "want a file name"
# ---
pipe.replace("clk", "clock")  ### "times; give more"
# ---
pipe.listing("stag")  ### "did you mean stage"
# ---
pipe.bmc(2, [])  ### "at least one"
