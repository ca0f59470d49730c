# This module is for other Cython modules only; see tables.pxd.
