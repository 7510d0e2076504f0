"""What each command, click and form asks of the desk, and how it is answered."""
