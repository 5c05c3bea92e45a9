h = dsp.tf([0.5], [1, -0.95], dt=0.001)
f = h.fixed("<2,6>")
expect(f.quantized.a, [1, -0.953125])
expect(f.simulate([1, 0, 0]).raw_outputs, [32, 31, 30])
expect(f.simulate([1] * 9).first_overflow, 4)
expect(f.stability(), "proved")
expect(h.fixed("<2,3>").stability(), "refuted")
expect(dsp.tf([0.25, 1]).fixed("<2,6>").minimum_phase(), "refuted")
expect(f.impulse_response(steps=2).ideal, [0.5, 0.475], tolerance=1e-12)
expect(f.step_response(steps=2, amplitude=0.5).fixed, [0.25, 0.484375])
expect(f.frequency_response().ideal_db[0], 20, tolerance=1e-9)
for shown in [h, f, f.simulate([1] * 9), f.frequency_response(), f.step_response()]:
    display(shown)
f.stability()
# shows: proved: 
# shows: first overflow at n = 4
# ---
# The filter engine and the replay are separate code for the same arithmetic.
cx = dsp.parse("../../notebooks/counterexamples/wrapping_state.out")
like = dsp.tf(cx.numerator, cx.denominator).fixed(cx.format, form=cx.realization, like="dsverifier")
expect(like.simulate(cx.inputs, state=cx.initial_states[:2]).outputs, cx.simulate().outputs)
# ---
dsp.tf([3]).fixed("<2,6>")  ### "<3,6>"
# ---
dsp.tf([1], dt=-1)  ### "positive number"
