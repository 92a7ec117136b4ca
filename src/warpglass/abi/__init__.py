"""Layouts and constants that generated code and the machine share."""
