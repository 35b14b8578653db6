"""The simulator: the rules of the game over one `Battle` record. docs/rules.md is its spec."""
