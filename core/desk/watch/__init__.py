"""Following EDGAR, and what the channels are told unasked."""
