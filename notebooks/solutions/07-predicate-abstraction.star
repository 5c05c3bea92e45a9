# Solutions to the exercises of 07-predicate-abstraction.ipynb. In the course's folder:
# assay run solutions/07-predicate-abstraction.star

# %% 1. The signs are enough: the point moves between two quadrants.
signs = uclid.load("models/xy.ucl").abstract(predicates=["compare(x, 0.0)", "compare(y, 0.0)"])
expect(signs, "proved")
expect(signs.reached, ["GG", "LL"])
signs

# %% 2. Unknown, and not refuted: nothing says any more that only sharers are invalidated.
german = uclid.load("models/german.ucl")
fewer = [p for p in german.abstract().predicates if p != "pending[i]"]
expect(len(fewer), 12)
attempt = german.abstract(predicates=fewer)
expect(attempt, "unknown")
expect(any(["pending" in p for p in attempt.missing]))
attempt

# %% 3. Tickets in use are distinct and lie from now_serving up to next_ticket.
lock = uclid.load("models/protocols/ticket_lock.ucl")
proof = lock.prove()
expect(proof, "proved")
print(proof.source)

# %% Two threads each take a ticket and enter.
lax = lock.replace("ticket[t] == now_serving", "ticket[t] <= now_serving + 1").bmc(4)
expect([lax.verdict, lax.failure.step], ["refuted", 4])
lax.trace.table()
