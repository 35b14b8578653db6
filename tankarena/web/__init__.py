"""The map constructor and live play, in a browser. It needs the `web` extra."""
