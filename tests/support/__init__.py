"""What many tests share: a fictional company, and a desk to work at."""
