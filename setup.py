"""Compile every kernel. All other settings are in pyproject.toml."""

import os

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

check_bounds = bool(os.environ.get("SEQENTROPY_CHECK_BOUNDS"))

kernels = Extension(
    "*",
    ["seqentropy/**/*.pyx"],
    include_dirs=["seqentropy/_support"],
    # A fused multiply-add rounds differently, and only some processors have one.
    # Nothing traps, and saying so lets loops that compare floats be vectorised.
    extra_compile_args=["-O3", "-g0", "-ffp-contract=off", "-fno-trapping-math", "-fno-wrapv"],
)


class BuildBesideSource(build_ext):
    """Also leave the kernels in the clone, since Python started there imports the clone's code."""

    def run(self) -> None:
        super().run()
        self.copy_extensions_to_source()


setup(
    cmdclass={"build_ext": BuildBesideSource},
    ext_modules=cythonize(
        [kernels, Extension("seqentropy._cython", [])],
        build_dir="build/checked" if check_bounds else "build/fast",
        # One copy of Cython's own support code halves the build and shortens start-up.
        shared_utility_qualified_name="seqentropy._cython",
        compiler_directives={
            "boundscheck": check_bounds,
            "wraparound": False,
            "cdivision": True,
            "initializedcheck": False,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
