"""Each kind of file, reduced to the blocks of an outline."""
