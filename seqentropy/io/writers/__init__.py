"""A module for each family of output formats. `seqentropy.write` chooses among them."""
