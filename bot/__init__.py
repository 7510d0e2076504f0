"""What people touch. It translates and draws, and decides nothing."""
