"""Arrays, threads, clusters and temporary files: plumbing that knows no biology."""
