"""The sources of counts: an alignment's rows, its words, and aligned reads."""
