"""Builds a manylinux wheel and a Windows x86-64 wheel into wheelhouse/, on x86-64 Linux.

python scripts/wheels.py WINDOWS_PYTHON

WINDOWS_PYTHON is the folder of a Windows Python of this one's version, for its headers and import
library; `make wheels` fetches one. Zig's clang compiles for Windows, so that wheel has the vector
kernels. mingw's gcc would not do: it misaligns AVX registers on the stack (GCC bug 54412).
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import setuptools  # noqa: F401  # it supplies distutils

ROOT = Path(__file__).resolve().parent.parent
VERSION = f"{sys.version_info.major}{sys.version_info.minor}"


def run(*arguments):
    subprocess.run([sys.executable, "-m", *map(str, arguments)], check=True)


def compile_for_windows(extension, windows_python, folder):
    module = folder / f"{extension.name.replace('.', '/')}.cp{VERSION}-win_amd64.pyd"
    target = ["-target", "x86_64-windows-gnu", "-mcpu=baseline", "-shared", "-s"]
    flags = ["-O3", "-DNDEBUG", "-DMS_WIN64", "-fno-strict-aliasing", "-ffp-contract=off"]
    includes = [f"-I{path}" for path in (*extension.include_dirs, windows_python / "include")]
    library = windows_python / f"libs/python{VERSION}.lib"
    with tempfile.TemporaryDirectory() as scratch:  # the linker leaves an import library too
        built = Path(scratch, module.name)
        run("ziglang", "cc", *target, *flags, *includes, *extension.sources, library, "-o", built)
        module.write_bytes(built.read_bytes())


def main(windows_python):
    from distutils.core import run_setup

    os.chdir(ROOT)
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"  # for patchelf
    wheelhouse = ROOT / "wheelhouse"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run("pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation", "-w", scratch, ".")
        (linux,) = scratch.glob("*.whl")
        run("auditwheel", "repair", "--wheel-dir", wheelhouse, linux)

        # The Windows wheel is the same but for its compiled modules and its tag.
        run("wheel", "tags", "--platform-tag", "win_amd64", linux)
        run("wheel", "unpack", "--dest", scratch / "windows", *scratch.glob("*win_amd64.whl"))
        (folder,) = (scratch / "windows").iterdir()
        for module in list(folder.rglob("*.so")):
            module.unlink()
        extensions = run_setup("setup.py", stop_after="init").ext_modules
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(
                pool.map(lambda each: compile_for_windows(each, windows_python, folder), extensions)
            )
        run("wheel", "pack", "--dest-dir", wheelhouse, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
