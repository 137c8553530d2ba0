"""Work that runs in the background and outlasts the server.

A `job` has an `Order`, and `store` keeps it with its files and results. `queue` gives it a thread,
in which `adding` or `filling` carries the order out.
"""
