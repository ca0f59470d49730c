"""Weighted ranges of hands, their notation, and the 13 by 13 grid."""
