"""Passes over a body, from PTX as it was written to the few forms that the analyses know."""
