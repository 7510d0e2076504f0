"""Claims, falsifiers, versions and the thesis file."""
