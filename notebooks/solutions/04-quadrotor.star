# Solutions to the exercises of 04-quadrotor.ipynb.

# 1. The integral action is b0 + b1 = 0.00002. Rounding both down can make it zero or negative.
pi = dsp.tf([0.1, -0.09998], [1, -1], dt=0.02)
plant = dsp.zoh([1], [1, 1], dt=0.02)

def loop(format):
    return pi.fixed(format, like="dsverifier").closed_loop(plant)

expect([loop(format).verdict for format in ["<4,12>", "<8,8>", "<10,6>"]], ["refuted"] * 3)
stable = [bits for bits in range(4, 28) if loop("<4,%d>" % bits)]
expect(stable, list(range(17, 28)))
print("1. The loop is stable in none of the three. It takes 17 fraction bits.")

# 2. The pole at -1 adds up an alternating input, by 1.8 in each sample, until it passes 128.
f = dsp.tf([0.93, -0.87], [1, 1]).fixed("<8,8>", like="dsverifier")
expect(f.overflow(inputs=(-1, 1), steps=10, at="output"), "bounded")
for_ever = f.overflow(inputs=(-1, 1), at="output")
expect(for_ever, "refuted")
expect(for_ever.sample, 128 / 1.8, tolerance=1)
print("2.", for_ever.summary)

# 3. No: y[n] = y[n-2] repeats any two values, with nothing to round or to saturate.
f = dsp.tf([2002, -4000, 1998], [1, 0, -1]).fixed("<13,3>", like="dsverifier", overflow="saturate")
cycle = f.limit_cycles()
expect([cycle.verdict, cycle.kind, cycle.period], ["refuted", "granular", 2])
run = f.simulate([0] * 100, state=cycle.state)
expect([run.outputs, run.first_overflow], [cycle.witness.outputs * 50, None])
print("3.", cycle.summary)
