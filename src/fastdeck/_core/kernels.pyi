def kernels() -> tuple[str, ...]:
    """Return the names of the kernels that this processor can run, fastest first."""

def kernel() -> str:
    """Return the name of the kernel in use. The environment variable FASTDECK_KERNEL forces one."""

def use(name: str) -> None: ...
