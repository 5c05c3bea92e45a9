# The expected texts are those of CPython's format.
expect(format(3.14159, ".3f"), "3.142")
expect(format(-2.5, "+08.2f"), "-0002.50")
expect(format(1234567.891, ",.1f"), "1,234,567.9")
expect(format(1234567, ","), "1,234,567")
expect(format(255, "#06x"), "0x00ff")
expect(format(255, "X"), "FF")
expect(format(-5, "08b"), "-0000101")
expect(format(11259375, "_x"), "ab_cdef")
expect(format(42, "5d"), "   42")
expect(format(42, "<5"), "42   ")
expect(format(42, "*^6"), "**42**")
expect(format(1.234e-05, ".2e"), "1.23e-05")
expect(format(1.234e-05, "g"), "1.234e-05")
expect(format(123456789.0, ".3g"), "1.23e+08")
expect(format(100000.0, "g"), "100000")
expect(format(0.256, ".1%"), "25.6%")
expect(format(7, ".2f"), "7.00")
expect(format(1.5, ""), "1.5")
expect(format(1.5, " "), " 1.5")
expect(format("héllo", ">7"), "  héllo")
expect(format("hello", ".2"), "he")
expect(format(2.675, ".2f"), "2.67")
# ---
format(1.5, "d")  ### "does not suit 1.5"
# ---
format(1, "1000000000d")  ### "at most four digits"
