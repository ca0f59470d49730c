# This module is for other Cython modules only; see runouts.pxd.
