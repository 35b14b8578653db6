"""Adapters for trainers that do not take a Gymnasium or PettingZoo env as it is."""
