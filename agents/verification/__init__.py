"""What Nyx checks by program: figures, sums, citations and the syntax of code."""
