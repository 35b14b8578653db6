"""Importers that turn other games' stage files into data in the shape of a map file."""
