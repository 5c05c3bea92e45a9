# Solutions to the exercises of 02-counterexamples.ipynb.

# 1. A replay tries one start state. The proof covers them all.
wrapping = dsp.parse("counterexamples/wrapping_state.out")
expect(dsp.validate(wrapping, overflow="saturate").violated, False)
h = dsp.tf(wrapping.numerator, wrapping.denominator)
for mode, verdict in [("wrap", "refuted"), ("saturate", "proved")]:
    cycles = h.fixed(wrapping.format, form=wrapping.realization, like="dsverifier", overflow=mode).limit_cycles()
    expect(cycles, verdict)
    print("1. With %s, %s" % (mode, cycles))

# 2. The error does not fall steadily with the bits, so try them all. Seven pass by luck.
unstable = dsp.parse("counterexamples/unstable.out")
h = dsp.tf(unstable.numerator, unstable.denominator, dt=unstable.dt)

def settles(bits):
    response = h.fixed("<2,%d>" % bits, like="dsverifier").step_response(steps=500, amplitude=0.25)
    return abs(response.fixed[-1] / response.ideal[-1] - 1) < 0.01

passing = [bits for bits in range(7, 20) if settles(bits)]
expect(passing, [7, 13, 14, 15, 16, 17, 18, 19])
print("2. The step response settles within 1% with these fraction bits:", passing)

# 3. One wrong sample is enough, and the validation names it.
granular = dsp.parse("counterexamples/granular.out")
outputs = "Outputs = { -0.125  -0.25  0.125"
forged = dsp.validate(dsp.parse(text=granular.text().replace(outputs, outputs.replace(" 0.125", " 0.1875"))))
expect([forged.status, forged.first_difference, forged.violated], ["irreproducible", 2, True])
print("3.", forged)
