"""Options that several commands share, declared once so that they are spelled alike."""
