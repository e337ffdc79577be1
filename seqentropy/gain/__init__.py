"""What attributes say about a label: gain, bins and trees."""
