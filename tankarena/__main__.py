"""`python -m tankarena` is the `tankarena` command."""

from tankarena.cli import main

main()
