"""What `tankarena bench` times, and how."""
