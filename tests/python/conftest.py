import os
import signal
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_folder():
    """The folder of real corpora, which are not part of the project."""
    if not os.environ.get("GALPI_DATA"):
        pytest.skip("GALPI_DATA is not set")
    return Path(os.environ["GALPI_DATA"])


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GALPI_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def interruptible():
    """A background job starts with Ctrl-C ignored, and tests that send it would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
