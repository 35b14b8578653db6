"""The environments: one episode loop, and the interfaces that reshape it."""
