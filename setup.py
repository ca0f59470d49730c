"""Builds the Cython core. Everything else about the package is in pyproject.toml.

FASTDECK_SANITIZE=1 builds with AddressSanitizer, UBSan and Cython's bounds checks.
On Windows, CC=clang-cl builds the vector kernels, which MSVC cannot.
"""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Path("src/fastdeck/_core")
SIMD = CORE / "simd"
CAPI = CORE.parent / "capi"
SHARED = "fastdeck._core._cython"  # one copy of Cython's memoryview code serves every module
SANITIZE = os.environ.get("FASTDECK_SANITIZE") == "1"


class BuildCore(build_ext):
    def use_clang_cl(self) -> None:
        """setuptools ignores CC on Windows. clang-cl takes MSVC's flags, but has the vector
        extensions that the fast kernels need."""
        if not self.compiler.initialized:
            self.compiler.initialize()
        self.compiler.cc = shutil.which(os.environ["CC"]) or os.environ["CC"]
        for extension in self.extensions:
            extension.extra_compile_args = ["/clang:-O3", "/clang:-ffp-contract=off"]

    def build_extensions(self) -> None:
        if self.compiler.compiler_type == "msvc":
            if os.environ.get("CC", "").endswith(("clang-cl", "clang-cl.exe")):
                self.use_clang_cl()
        else:
            sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
            # Python's own -fwrapv would hide overflows from UBSan.
            flags = ["-O1", "-g1", "-fno-wrapv", *sanitizers] if SANITIZE else ["-O3", "-g0"]
            flags.append("-ffp-contract=off")  # a fused multiply-add would change seeded results
            for extension in self.extensions:
                extension.extra_compile_args = flags
                extension.extra_link_args = sanitizers if SANITIZE else []
        self.parallel = self.parallel or os.cpu_count()
        super().build_extensions()


def extension(module: Path) -> Extension:
    kernels = sorted(SIMD.glob("*.c")) if module.stem == "kernels" else []
    return Extension(
        ".".join(module.relative_to("src").with_suffix("").parts),
        [path.as_posix() for path in (module, *kernels)],
        include_dirs=[SIMD.as_posix(), CAPI.as_posix()],
        depends=[path.as_posix() for path in (*SIMD.glob("*.h"), *CAPI.glob("*.h"))],
    )


setup(
    cmdclass={"build_ext": BuildCore},
    ext_modules=cythonize(
        [*map(extension, sorted(CORE.parent.rglob("*.pyx"))), Extension(SHARED, ["_cython.c"])],
        build_dir="build/checked" if SANITIZE else "build/cython",
        include_path=["src"],
        shared_utility_qualified_name=SHARED,
        compiler_directives={
            "language_level": 3,
            "auto_pickle": False,
            "binding": False,
            "boundscheck": SANITIZE,
            "initializedcheck": SANITIZE,
            "freethreading_compatible": True,
            "cdivision": True,
            "wraparound": False,
        },
    ),
)
