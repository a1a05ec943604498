"""Events that are heard in a match's commentary.

`terms` turns words into a table, and `network` turns that into each class's `rates`. With a ticker, `placing`
finds each event's second. With no feed, `spotting` finds the events, and `naming` says who they were by.
"""

METHOD = "commentary"
"""The name of the detector, and of the method that `train` and `evaluate` take for it."""
