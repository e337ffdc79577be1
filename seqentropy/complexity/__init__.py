"""Low complexity: masking it in sequences, and filtering reads by it."""
