def svg(figure):
    figure.save(scratch + "/figure.svg")
    return read_text(scratch + "/figure.svg")

# Ways to say the same thing give the same picture.
ys = [1, None, 3, 2]
expect(svg(plot(ys, xlabel="x", label="a")) == svg(plot(range(4), {"a": ys})))
expect(svg(plot({"a": (range(4), ys)})) == svg(plot(range(4), ys, label="a")))
expect(svg(plot({"a": ys, "b": [0, 1]})) == svg(plot(ys, label="a").overlay(plot([0, 1], label="b"))))
expect(svg(plot(ys, title="T", hlines=2, spans=(0, 1))) == svg(plot(ys).styled(title="T", hlines=[2], spans=[(0, 1)])))
expect(len(set([svg(plot(ys, kind=kind)) for kind in ["line", "stairs", "stem", "scatter"]])), 4)

# Methods leave their figure as it was.
base = plot(ys, hlines=1)
before = svg(base)
base.styled(hlines=2, xlabel="t").overlay(base).stack(base, share_x=True)
expect(svg(base) == before)

marked = svg(plot(["DFI", "DFII"], [3, 4], hlines={"range": [-5, 5]}, points={"worst": (1, 4)}, regions={"R": [(0, 0), (1, 0), (1, 1)]}, size=(3.5, 2)))
for text in [">DFII<", ">range<", ">worst<", ">R<", 'width="252pt" height="144pt"']:
    expect(text in marked, message=text)
# ---
plot([complex(0, 1), 0.5])
# shows: imaginary part against real part
# ---
plot([[subject.proved, subject.refuted], [None, subject.proved]], kind="heatmap", columns=[8, 16], rows=["DFI", "DFII"])
# shows: (?s)8 +16.*DFI +proved +refuted\nDFII +proved
# ---
plot([[1, 2], [3, 4]], kind="heatmap", label="dB")
# shows: map of 2 by 2 cells
# ---
plot([0, 1, 10], ylog=True)
# shows: Points left out: 1
# ---
expect(">a<" in svg(subject.waveform))
# ---
plot([1, 2], [1])  ### "y has 1 values, but x has 2"
# ---
plot([], [1])  ### "y has 1 values, but x has 0"
# ---
plot([[1, 2], [3, 4]])  ### "For several series"
# ---
plot([1, "2"])  ### "y\\[1\\] is .2.; want a number"
# ---
plot([1], kind="stair")  ### "did you mean stairs"
# ---
plot([1], ylim=(2, 1))  ### "lower limit must come first"
# ---
plot([1], ylog=True, ylim=(0, None))  ### "positive on a log axis"
# ---
plot([1], points={"p": 1})  ### "want a pair"
# ---
plot([1, 2], kind="heatmap")  ### "list of rows"
# ---
plot([[1, True]], kind="heatmap")  ### "in a map of results"
# ---
plot([[1, 2]], kind="heatmap", columns=["a"])  ### "2 columns and 1 positions"
# ---
plot(range(30000000))  ### "limit"
# ---
plot([1]).save(scratch + "/figure.jpg")  ### "must end in .svg, .png or .pdf"
# ---
plot([1]).stack([plot([2])])  ### "put \\* before it"
# ---
plot([1]).stack(plot([1], [2], xlog=True), share_x=True)  ### "of one kind"
