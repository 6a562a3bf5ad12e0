"""Compiles the solver into the wheel, or beside its source for an editable install, if it can.

For another system, GWHIST_SOLVER names a library that is compiled already, and GWHIST_PLATFORM
its wheel's platform tag. With GWHIST_PLATFORM=any the wheel has only the Python solver.
"""

import os
import re
import shutil
import sysconfig
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension

PACKAGE = Path("client_sdk", "gwhist")


class CompileSolver(BuildHookInterface):
    def initialize(self, version, build_data):
        self._folder = tempfile.mkdtemp()
        package = Path(self.root, PACKAGE)
        platform = os.environ.get("GWHIST_PLATFORM") or platform_tag(sysconfig.get_platform())
        if platform == "any":
            return
        given = os.environ.get("GWHIST_SOLVER")
        built = Path(given or _compile(package / "_solver_c.c", self._folder))
        if version == "editable":
            # Removed first: writing into a library would crash the processes that have it loaded.
            (package / built.name).unlink(missing_ok=True)
        if not built.exists():
            self.app.display_warning("The solver was not compiled, so the Python one will be used.")
        elif version == "editable":
            shutil.copy(built, package)
        else:
            build_data["force_include"][str(built)] = f"gwhist/{built.name}"
            build_data |= {"pure_python": False, "tag": f"cp311-abi3-{platform}"}

    def finalize(self, version, build_data, artifact_path):
        shutil.rmtree(self._folder)


def platform_tag(platform):
    """From macOS 11 on, pip accepts only a minor version of 0."""
    platform = re.sub(r"^macosx-(1[1-9]|[2-9]\d)(\.\d+)*-", r"macosx-\1.0-", platform)
    return re.sub("[-.]", "_", platform)


def _compile(source, folder):
    """Returns where the library is, or would have been."""
    extension = Extension("_solver_c", [str(source)], py_limited_api=True, optional=True)
    command = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
    command.build_lib = command.build_temp = folder
    command.ensure_finalized()
    try:
        command.run()
    except Exception as error:  # `optional` does not cover a failure to find the compiler.
        print(error)
    return Path(command.get_ext_fullpath(extension.name))
