"""A fast multi-agent tank battlefield for reinforcement learning."""
