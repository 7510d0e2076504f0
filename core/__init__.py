"""What Thesis decides. Nothing here is exported: programs use the command or the API."""
