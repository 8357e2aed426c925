import os
import resource
from contextlib import contextmanager

import pytest

from explorer.writing import replacing, write_whole
from schemas.findings import InputError


@contextmanager
def disk_that_holds(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_when_one_file_does_not_fit_none_changes(tmp_path):
    small, large = tmp_path / "small", tmp_path / "large"
    write_whole({small: b"old", large: b"old"})
    with pytest.raises(InputError, match="File too large"), disk_that_holds(1024):
        write_whole({small: b"new", large: bytes(2000), tmp_path / "more": b"new"})
    assert contents(tmp_path) == {"small": b"old", "large": b"old"}


@pytest.mark.parametrize("content", [b"1", b"longer than before"])
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_mode_and_links_are_kept(tmp_path, link, content):
    (file := tmp_path / "file").write_bytes(b"before")
    file.chmod(0o750)
    link(file, tmp_path / "link")
    write_whole({tmp_path / "link": content})
    assert contents(tmp_path) == {"file": content, "link": content}
    assert file.samefile(tmp_path / "link")
    assert file.stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_left_alone_under_any_name(tmp_path, link):
    (file := tmp_path / "file").write_bytes(b"input")
    link(file, tmp_path / "link")
    with pytest.raises(InputError, match="is an input"):
        write_whole({tmp_path / "other": b"new", tmp_path / "link": b"new"}, [file])
    assert contents(tmp_path) == {"file": b"input", "link": b"input"}


def test_a_new_file_has_the_usual_mode_unless_it_is_private(tmp_path):
    (tmp_path / "usual").touch()
    write_whole({tmp_path / "new": b""})
    with replacing(tmp_path / "private", private=True):
        pass
    modes = [(tmp_path / name).stat().st_mode & 0o777 for name in ("usual", "new", "private")]
    assert modes == [modes[0], modes[0], 0o600]


def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reading = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_whole({pipe: b"new"})
    assert (os.read(reading, 9), pipe.is_fifo()) == (b"new", True)
    os.close(reading)
