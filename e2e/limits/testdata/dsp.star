# %%
name = r"""MARKUP"""
write_text(name + ".txt", "# " + name + "\nb = [1]\na = [1, 0, 0.875]\n")
h = dsp.load(name + ".txt")
f = h.fixed("<3,4>", like="dsverifier")
f.save("out/" + name + ".h")
f.limit_cycles().save(name + ".out")
write_text(name + ".out", "# " + name + "\n" + read_text(name + ".out"))
write_text(name + " bad.out", "VERIFICATION FAILED\nCounterexample Data:\n  Property = " + name + "\n")
h
# %%
display(dsp.parse(name + ".out"), dsp.validate(name + ".out"))
# %% shows
dsp.validate(name + " bad.out")
# %% shows
folder = dsp.validate([name + ".out", name + " bad.out"])
folder.csv("out/folder.csv")
folder.json("out/folder.json")
folder
# %%
dsp.parse(name + ".out").simulate().plot().save("out/replay.svg")
# %% shows tags=["raises-exception"]
dsp.load(text="b = [1]\n" + name)
