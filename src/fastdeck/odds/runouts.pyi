from typing import final

# This class is for other Cython modules only; see runouts.pxd.
@final
class Runouts: ...
