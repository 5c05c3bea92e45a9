# Solutions to the exercises of 03-filter-design.ipynb.

h = dsp.butterworth(4, 200, fs=8000)

# 1. Scaling the gain by the largest safe input makes full scale safe, but for
# the rounding errors, which do not shrink with it. So stay a little below.
limit = h.cmsis("q15").overflow().safe_input
expect(limit, 0.766, tolerance=0.001)
expect(h.scaled(0.75).cmsis("q15").overflow(), "proved")
expect(h.scaled(0.78).cmsis("q15").overflow(), "refuted")
print("1. A gain of 0.75 is proved safe at full scale; 0.78 overflows.")

# 2. A quarter of the cutoff puts the poles four times as near to 1, and
# rounding errors grow sixteen times as much on their way round the loop.
slow = dsp.butterworth(4, 50, fs=8000)
q15, q31 = [slow.cmsis(kind).check(inputs=(-0.75, 0.75), max_error=0.01, tolerance=0.005) for kind in ["q15", "q31"]]
expect([q15.overflow.verdict, q15.output_error.verdict, q15.limit_cycles.verdict], ["proved", "refuted", "refuted"])
print("2. In q15:", q15.summary)

# More bits cure the rounding, but the q31 function wraps where the q15 one saturates.
expect([q31.output_error.verdict, q31.limit_cycles.verdict, q31.limit_cycles.kind], ["proved", "refuted", "overflow"])
print("   In q31:", q31.limit_cycles.summary)

# 3. s - floor(s / 128) is the ceiling of 127 s / 128.
leak = dsp.tf([1], [1, -127 / 128])

def implemented(rounding):
    return leak.fixed("<16,0>", coefficients="<2,7>", rounding=rounding)

expect(implemented("ceil").simulate([0, 0], state=[1000]).outputs, [1000 - (1000 >> 7), 993 - (993 >> 7)])
stuck = implemented("ceil").limit_cycles()
expect([stuck.kind, stuck.census["outputs"]], ["dead band", (0, 127)])
expect(implemented("toward-zero").limit_cycles(), "proved")
print("3. The shift rounds up, and s sticks anywhere from 0 to 127. Rounding toward zero has no dead band.")
