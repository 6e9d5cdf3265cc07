import shutil
from contextlib import chdir

import pytest

import gkdsl


@pytest.fixture(scope="session")
def library_csv(tmp_path_factory):
    """The folder of the library's exported sheets. Copy it before changing any."""
    folder = tmp_path_factory.mktemp("library")
    with chdir(folder):
        gkdsl.build(formats=["csv"])
    return folder / "build/csv"


@pytest.fixture(scope="session")
def prepare(tmp_path_factory):
    """Fills the current folder by running a setup, or else with a copy of what it made before."""
    folders = {}

    def run_or_copy(setup, desk):
        if setup in folders:
            shutil.copytree(folders[setup], ".", dirs_exist_ok=True)
        else:
            setup(desk)
            folders[setup] = shutil.copytree(".", tmp_path_factory.mktemp("prepared") / "copy")

    return run_or_copy
