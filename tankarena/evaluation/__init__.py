"""Scores agents on fixed lists of seeds: one against another, or each against each."""
