"""Files to objects, and results to files."""
