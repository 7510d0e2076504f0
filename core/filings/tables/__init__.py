"""From a grid of cells to rows, and from rows to facts."""
