# Solutions to the exercises of 01-tour.ipynb.

# 1. The bound and the worst input differ only by rounding errors.
f = dsp.tf([0.0201, 0.0402, 0.0201], [1, -1.561, 0.6414]).fixed("<2,14>")
safe = f.overflow(inputs=(-1.9, 1.9)).safe_input
expect(f.overflow(inputs=(-safe, safe)), "proved")
expect(f.overflow(inputs=(-1.01 * safe, 1.01 * safe)), "refuted")
print("1. Inputs up to", format(safe, ".4f"), "are safe.")

# %%
%%uclid lock
module main {
  type process;
  input who : process;
  var inside : [process]boolean;
  var taken : boolean;

  init { inside = const(false, [process]boolean); taken = false; }
  next {
    case
      inside[who] : { inside' = inside[who -> false]; taken' = false; }
      !taken      : { inside' = inside[who -> true];  taken' = true; }
    esac
  }
  invariant exclusive : forall (p, q : process) :: (inside[p] && inside[q]) ==> p == q;
}

# %%
# 2. Two processes enter, one after the other.
careless = lock.replace("!taken ", "true ")
expect([careless.bmc(1), careless.bmc(2)], ["bounded", "refuted"])
print("2. It fails at step 2.")

# %%
%%verilog fixed
module counter(input clk, rst, take, give, output reg [2:0] credits);
  always @(posedge clk)
    if (rst) credits <= 1;
    else if (take && give) credits <= credits - 1;
    else if (take) begin
      if (credits != 0) credits <= credits - 1;  // the fix
    end
    else if (give && credits != 7) credits <= credits + 1;
endmodule

# %%
# 3. With the other path mended, no path is left on which the count wraps.
complete = fixed.replace("(take && give) credits <= credits - 1", "(take && give) credits <= credits")
test = {"rst": [1, 0], "give": [0], "take": [0, 1, 1, 0, 0]}
result = rtl.classify(complete, inputs=test, property="disable iff (rst) credits == 0 |=> credits <= 1")
expect(result, "proved")
print("3.", result.summary)
