"""Text files whose layout is not known. All the guessing of a layout is here."""
