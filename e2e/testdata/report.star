# %% [markdown]
# # A report
#
# The step $2^{-n}$ of a format with $n$ fractional bits.

# %% tags=["parameters"]
bits = 4

# %%
print("steps up to", bits, "bits")
table([{"bits": n, "step": pow(2, -n)} for n in range(1, bits + 1)])

# %%
plot([pow(2, -n) for n in range(bits + 1)])
