expect(1 == 2)  ### "ExpectationError: .*got False, want True"
# ---
expect("refuted")  ### "want True"
# ---
expect(float("nan"), float("nan"))  ### "got nan"
# ---
expect((1 << 70) + 1, 1 << 70)  ### "not met"
# ---
expect({"a": [1, 2]}, {"a": [1, 2.1]}, tolerance=0.01, message="gain")  ### `gain: at \["a"\], at \[1\], got 2, want 2.1`
# ---
expect({"a": 1}, {})  ### "extra key"
# ---
expect([1], [1, 2])  ### "got 1 elements"
