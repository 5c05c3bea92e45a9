expect(dsp.quantize([0.1, -3], "<2,6>", rounding="floor"), [0.09375, -2.0])
expect(dsp.quantize(9, "<4,4>", overflow="wrap"), -7)
expect(dsp.quantize(2002, "<10,6>", overflow=None, raw=True), 128128)
expect(dsp.quantize((1 << 62) + 1, "<64,0>", raw=True), (1 << 62) + 1)
expect(dsp.add(1.5, 1, "<2,6>", overflow="wrap"), -1.5)
expect(dsp.subtract(-1.5, 1, "<2,6>"), -2)
expect(dsp.multiply(0.75, -0.125, "<3,4>"), -0.125)
expect(dsp.divide(1, 1.5, "<2,2>", rounding="toward-zero"), 0.5)
expect(dsp.delta([1, 0, -0.25], 0.25), [0.0625, 0.5, 0.75])
expect(dsp.delta([0.0625, 0.5, 0.75], 0.25, inverse=True), [1, 0, -0.25])
expect(dsp.delta([0.1, -0.3, 0.3, -0.1], 0.5), [0.0125, 0, 0, 0])
# ---
dsp.multiply(0.1, 1, "<2,6>")  ### "multiple of 2\\^-6"
# ---
dsp.divide(1, 0, "<2,6>")  ### "division by zero"
# ---
dsp.quantize(float("nan"), "<2,6>")  ### "finite number"
# ---
dsp.quantize((1 << 62) + 1, "<64,0>")  ### "raw=True"
