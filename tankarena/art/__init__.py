"""The pixel art, and all of drawing that needs neither a map nor a battle.

Art is text: one character is one cell, and `palette` gives its colour. The frames of an animation
stand side by side, with a space between them.
"""
