"""Builds the two extensions beside it: python setup.py build_ext --inplace"""

from Cython.Build import cythonize
from setuptools import Extension, setup

import fastdeck as fd

include = [fd.get_include()]
setup(
    ext_modules=[
        *cythonize(Extension("wins_in_cython", ["wins_in_cython.pyx"], include_dirs=include)),
        Extension("wins_in_c", ["wins_in_c.c"], include_dirs=include),
    ]
)
