"""Saved files: decompression bombs, and saves that fail."""

import errno
import os
import sys
import tracemalloc
import zipfile

import numpy as np
import pytest

import galpi
from galpi import archive
from galpi.archive import DamagedFileError, read_archive, write_archive
from hostile_files import pack, with_value


@pytest.fixture(scope="module")
def corpus():
    return galpi.Corpus.from_tokens([[f"w{n * k % 97}" for k in range(30)] for n in range(99)])


@pytest.fixture(scope="module", params=["model", "corpus"])
def saveable(request, corpus):
    return corpus if request.param == "corpus" else galpi.LDA(3, n_sweeps=5).fit(corpus)


def refuse_cheaply(path, message):
    tracemalloc.start()
    try:
        with pytest.raises(DamagedFileError, match=message):
            read_archive(path, "model", 1)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_a_bomb_in_an_array_is_refused_before_it_is_unpacked(tmp_path):
    size = archive.ALLOWANCE + 1
    header = {"kind": "model", "version": 1, "content": {}, "arrays": {"a": ["|u1", [size]]}}
    (tmp_path / "bomb").write_bytes(pack(header, {"a": bytes(size)}))
    refuse_cheaply(tmp_path / "bomb", "would unpack to 268,435,")


def test_a_bomb_in_the_header_is_refused_before_it_is_parsed(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("header.json", b"[" + b"[]," * 4_000_000 + b"[]]")
    refuse_cheaply(tmp_path / "bomb", "would unpack to 12,000,004")


def test_a_member_that_understates_its_size_is_not_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("header.json", bytes(30_000_000))
        bomb.getinfo("header.json").file_size = 10
    refuse_cheaply(tmp_path / "bomb", "CRC")


def test_a_shape_is_not_multiplied_out_before_it_is_checked(tmp_path):
    path = tmp_path / "file"
    write_archive(path, "model", 1, {}, {"a": np.zeros(1)})
    path.write_bytes(with_value(path.read_bytes(), ("arrays", "a", 1), ["a", 10**8]))
    refuse_cheaply(path, "impossible shape")


def test_what_packs_as_tightly_as_a_bomb_can_still_be_saved_and_loaded(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "ALLOWANCE", 1000)
    write_archive(tmp_path / "file", "model", 1, {}, {"a": np.zeros(1_000_000)})
    assert (tmp_path / "file").stat().st_size == pytest.approx(80_000, rel=0.01)
    np.testing.assert_array_equal(read_archive(tmp_path / "file", "model", 1)[1]["a"], 0)


def test_a_file_cannot_put_control_characters_in_a_message(tmp_path):
    header = {"kind": "model", "version": 1, "content": {}, "arrays": {"\x1b[2J": ["|O", [1]]}}
    (tmp_path / "file").write_bytes(pack(header, {}))
    with pytest.raises(DamagedFileError, match="unknown type") as caught:
        read_archive(tmp_path / "file", "model", 1)
    assert str(caught.value).isprintable()


def assert_save_fails_and_harms_nothing(saveable, folder, code):
    with pytest.raises(OSError, match="results") as caught:
        saveable.save(folder / "results")
    assert caught.value.errno == code
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"results": b"earlier"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "results").write_bytes(b"earlier")
    return tmp_path


def test_a_disk_that_is_found_full_at_the_end_leaves_the_old_file(saveable, folder, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    assert_save_fails_and_harms_nothing(saveable, folder, errno.ENOSPC)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_write_that_fails_midway_leaves_the_old_file(saveable, folder):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
    try:
        assert_save_fails_and_harms_nothing(saveable, folder, errno.EFBIG)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_an_unwritable_folder_leaves_the_old_file(saveable, folder, monkeypatch):
    """Refused by a stand-in, since permissions do not bind root."""

    def refuse(path, *_):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(path))

    monkeypatch.setattr(zipfile, "ZipFile", refuse)
    assert_save_fails_and_harms_nothing(saveable, folder, errno.EACCES)
