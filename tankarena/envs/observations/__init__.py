"""What agents and centralized critics are shown."""
