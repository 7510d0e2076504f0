"""What finance calls things: measures, the words of names, and topics."""
