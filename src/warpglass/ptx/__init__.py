"""PTX text to typed IR, and linking."""
