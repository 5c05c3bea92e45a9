# %% shows
name = r"""MARKUP"""
rows = table([{name: name, "n": 1}, {name: [name], "n": 2}], caption=name)
rows.csv("out/table.csv")
rows.latex("out/table.tex")
rows
# %% shows
read = table(read_csv("out/table.csv"))
read
# %% shows
figure = plot([1, 2], [3, 4], label=name, title=name, xlabel=name, ylabel=name, hlines={name: 3.5}, vlines={name: 1.5}, points={name: (1, 3)})
figure.save("out/lines.svg")
figure
# %% shows
stems = plot([name, "other"], [3, 4], kind="stem", title=name)
stems.save("out/stems.svg")
stems
# %% shows
plot([[name, "x"], ["x", name]], kind="heatmap", rows=[name, "r"], columns=[name, "c"], title=name)
# %% shows
{name: [name]}  # MARKUP
# %% shows tags=["raises-exception"]
read_text(name)
