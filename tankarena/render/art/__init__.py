"""The pixel art, as data: one character is one cell, and `palette` gives its colour.

The frames of an animation stand side by side, with a space between them.
"""
