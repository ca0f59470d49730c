"""PyInstaller's hook. It cannot see imports that are lazy or compiled, so they are listed here."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

# The stub lists the public names. Numba's types stay out, or they would bring all of Numba along.
datas = collect_data_files("fastdeck", includes=["__init__.pyi"])
hiddenimports = collect_submodules(
    "fastdeck", filter=lambda name: not name.endswith(("_freezing", "numba_types"))
)
