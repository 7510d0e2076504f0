"""What a model is asked, and the gates that its replies must pass."""
