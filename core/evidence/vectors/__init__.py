"""Each text's vector, computed once and kept."""
