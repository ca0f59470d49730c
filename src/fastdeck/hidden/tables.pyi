# This module is for other Cython modules only; see hidden_tables.pxd.
