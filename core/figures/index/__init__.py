"""What each line of a filing measures, and of which part of the company."""
