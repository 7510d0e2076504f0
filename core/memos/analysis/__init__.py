"""Testing a memo's claims on the collected data."""
