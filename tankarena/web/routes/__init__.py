"""The HTTP API. Routes only translate: the work is done beside this package."""
