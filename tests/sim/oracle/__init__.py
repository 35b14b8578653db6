"""One tick, written from docs/rules.md to be plainly right and with no care for speed.

It shares no logic and no numbers with the simulator. Whatever the rules leave to chance it asks of
`choose(question, options)`, so it does not care how or in what order the simulator draws.
"""
