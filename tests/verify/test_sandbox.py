"""Both sandboxes, as root and as an ordinary user. Every script writes only to files that its test made."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile
import textwrap

import pytest

from compat_io.errors import CannotRun
from compat_io.verify import sandbox
from compat_io.verify.sandbox import budget, private_copy
from tests.verify import machines

pytestmark = [pytest.mark.no_tensorflow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]
each_mechanism = pytest.mark.parametrize("mechanism", ["overlay", "copy"])
each_user = pytest.mark.parametrize("user", machines.USERS)
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="gives files to other owners")

#: Runs each script of its arguments in a sandbox of its own.
DRIVER = """
import subprocess, sys
from compat_io.verify import sandbox
for script in sys.argv[2:]:
    with sandbox.prepared(sys.argv[1]) as box:
        command = [sys.executable, "-S", "-c", script, sys.argv[1], box.advice]
        subprocess.run(box.prefix + command, cwd=box.folder, check=True)
"""
PRELUDE = """
import errno, os, subprocess, sys
from pathlib import Path
ROOT, ADVICE = map(str, sys.argv[1:])
BASE = Path(ROOT[: ROOT.index("/", ROOT.index("sandbox-test-"))])
def refused(action, *args):
    try:
        action(*args)
    except OSError as error:
        return errno.errorcode[error.errno]
"""


@pytest.fixture
def base():
    """A folder that every user can reach, unlike ``tmp_path``, with ``work`` and ``root`` in it."""
    with tempfile.TemporaryDirectory(prefix="sandbox-test-") as name:
        folder = pathlib.Path(name).resolve()
        folder.chmod(0o755)
        (folder / "work").mkdir()
        (folder / "root").mkdir()
        yield folder


def write(folder, *names, text="old"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def state(folder, root):
    paths = [path for path in folder.rglob("*") if root not in (path, *path.parents)]
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


def launch(prefix, folder, *args):
    environment = {**os.environ, "PYTHONPATH": str(machines.REPOSITORY)}
    command = [*prefix, sys.executable, "-S", "-B", "-c", *map(str, args)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.run(command, cwd=str(folder), env=environment, timeout=120, **pipes)


def run(base, mechanism, user, *scripts, work="work", root="root", mounts=(), owned=(".",)):
    """Runs scripts in sandboxes, and checks that they pass and that nothing outside ``root`` has changed."""
    prefix = machines.prefix(mechanism, user, reach=[base], mounts=[(base / a, base / b) for a, b in mounts])
    for name in owned:
        machines.hand_over(base / name, user)
    before = state(base, base / root)
    done = launch(prefix, base / work, DRIVER, base / root, *(PRELUDE + textwrap.dedent(each) for each in scripts))
    assert state(base, base / root) == before
    assert done.returncode == 0, done.stderr
    assert not (base / root / "sandbox").exists()


@each_mechanism
@each_user
def test_a_script_sees_its_own_writes_and_nobody_else_does(base, mechanism, user):
    write(base / "work", "overwritten", "appended", "truncated", "deleted", "renamed", "mapped", "tree/deep/file")
    workers = """
        import multiprocessing, pathlib
        def note(name):
            pathlib.Path(name).write_text("new")
        if __name__ == "__main__":
            worker = multiprocessing.get_context("spawn").Process(target=note, args=["spawned"])
            worker.start()
            with multiprocessing.get_context("fork").Pool(2) as pool:
                pool.map(note, ["pooled"])
            worker.join()
    """
    write(base / "work", "workers.py", text=textwrap.dedent(workers))
    first = """
        import mmap, sqlite3
        Path("overwritten").write_text("new")
        with open("appended", "a") as file:
            file.write("er")
        os.truncate("truncated", 1)
        os.remove("deleted")
        with open("mapped", "r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
            memory[:] = b"new"
        subprocess.run(["rm", "-r", "tree"], check=True)
        os.mkdir("tree")
        os.rename("renamed", "tree/moved")
        sqlite3.connect("tree/base").executescript("create table t (x); insert into t values (1);")
        subprocess.run([sys.executable, "-S", "workers.py"], check=True)
        texts = {path.name: path.read_text() for path in Path().glob("*e[dn]")}
        new = dict.fromkeys(["overwritten", "mapped", "spawned", "pooled"], "new")
        assert texts == dict(new, appended="older", truncated="o")
        assert sorted(os.listdir("tree")) == ["base", "moved"]
        os.chmod("tree", 0)
        Path(os.devnull).write_text("x")
        Path("/proc/self/comm").write_text("x")
        assert os.listdir("/sys")
        Path(ROOT, "kept").write_text("kept")
    """
    second = """
        assert os.listdir("tree") == ["deep"] and not os.path.exists("pooled")
        assert {Path(name).read_text() for name in ["overwritten", "appended", "deleted", "renamed"]} == {"old"}
    """
    run(base, mechanism, user, first, second)
    assert (base / "root/kept").read_text() == "kept"


@each_user
def test_an_overlay_takes_writes_outside_the_working_folder(base, user):
    write(base, "other/file", "work/before/file")
    script = """
        assert os.getcwd() == str(BASE / "work")
        (BASE / "other/file").write_text("new")
        (BASE / "beside").write_text("new")
        assert Path("../other/file").read_text() == Path("../beside").read_text() == "new"
        assert os.statvfs("/").f_flag & os.ST_RDONLY
        assert refused(os.rename, "before", "after") == ("EXDEV" if os.geteuid() else None)
    """
    run(base, "overlay", user, script)


@each_user
def test_an_overlay_takes_writes_in_and_around_other_mounts(base, user):
    write(base, "disk/file", "single", "work/beside", "work/sub/file", "work/single", "work/a b,c:d\\e/hidden")
    script = r"""
        for name in ["a b,c:d\\e/file", "a b,c:d\\e/fresh", "beside", "fresh", "sub/file"]:
            Path(name).write_text("new")
            assert Path(name).read_text() == "new"
        assert sorted(os.listdir("a b,c:d\\e")) == ["file", "fresh"]
        assert refused(open, "single", "w") == "EROFS" and Path("single").read_text() == "old"
    """
    run(base, "overlay", user, script, mounts=[("disk", "work/a b,c:d\\e"), ("single", "work/single")])


@each_mechanism
@each_user
def test_data_in_shared_memory_is_not_overwritten_or_deleted(base, mechanism, user):
    write(base, "shm/data")
    failure = "EACCES" if mechanism == "copy" else None
    script = f"assert refused(open, '/dev/shm/data', 'w') == refused(os.remove, '/dev/shm/data') == {failure!r}"
    run(base, mechanism, user, script, mounts=[("shm", "/dev/shm")])


@as_root
def test_an_ordinary_user_writes_below_the_folders_of_others(base):
    write(base, "group/work/shared/file", "group/work/mine")
    for name in "group/work/shared", "group/work/shared/file":
        os.chown(str(base / name), 1234, 1234)
        (base / name).chmod(0o777)
    for name in "group/work", "group/work/mine", "root":
        os.chown(str(base / name), machines.ORDINARY_ID, machines.ORDINARY_ID)
    script = """
        assert os.getcwd() == str(BASE / "group/work")
        for name in ["mine", "fresh", "shared/file", "shared/fresh"]:
            Path(name).write_text("new")
    """
    run(base, "overlay", "user", script, work="group/work", owned=())


@as_root
@each_mechanism
def test_root_keeps_the_files_of_other_owners(base, mechanism):
    write(base, "work/closed/file")
    (base / "work/closed").chmod(0o700)
    machines.hand_over(base / "work", "user")
    run(base, mechanism, "root", "assert Path('closed/file').read_text() == 'old'; os.remove('closed/file')")


@each_user
def test_a_copy_links_what_is_large_or_outside_and_refuses_writes_to_it(base, user):
    write(base, "data/file", "work/small", "work/.git/HEAD", "work/env/pyvenv.cfg")
    with open(str(base / "work/large"), "wb") as file:
        file.truncate(budget.FILE_BYTES + 1)
    os.utime(str(base / "work/small"), (1000, 1000))
    (base / "work/inward").symlink_to(base / "work/small")
    (base / "work/outward").symlink_to("../data")
    script = f"""
        assert os.getcwd().startswith(ROOT) and "small files and {{tmp}}" in ADVICE
        assert all(map(os.path.islink, ["large", ".git", "env"])) and os.path.getsize("large") > {budget.FILE_BYTES}
        assert os.path.getmtime("small") == 1000
        Path("inward").write_text("new")
        assert Path("small").read_text() == "new"
        assert Path("../data/file").read_text() == Path("outward/file").read_text() == "old"
        for name in ["large", "../data/file", "outward/file", ".git/HEAD", str(BASE / "work/small")]:
            assert refused(open, name, "a") == refused(os.truncate, name, 0) == "EACCES"
        assert refused(os.remove, "../data/file") and refused(os.mkdir, "../data/new")
        assert refused(os.rename, "../data/file", "taken") and refused(os.link, "../data/file", "taken")
        os.remove("large")
    """
    run(base, "copy", user, script)


@each_mechanism
def test_the_free_folder_may_lie_in_the_working_folder(base, mechanism):
    (base / "work/root").mkdir()
    run(base, mechanism, "user", "Path('root/kept').touch(); Path('lost').touch()", root="work/root")
    assert os.listdir(str(base / "work/root")) == ["kept"]


def test_a_free_folder_that_cannot_be_an_upper_layer_leads_to_a_copy(base):
    machines.prefix("copy", "root")
    nested = """
        from compat_io.verify import sandbox
        with sandbox.prepared(str(BASE / "inner")) as box:
            subprocess.run([*box.prefix, "touch", "fresh"], cwd=box.folder, check=True)
            assert box.folder != os.getcwd() and not os.path.exists("fresh")
    """
    (base / "inner").mkdir()
    run(base, "overlay", "root", nested)


@each_mechanism
def test_the_prefix_becomes_the_command_or_says_why_not(base, mechanism):
    write(base, "work/show", text='#!/bin/sh\necho "$$ $1 ${LC_CTYPE-unset} $MARK" > "/dev/fd/$2"\n')
    (base / "work/show").chmod(0o755)
    driver = """if True:
        import json, os, subprocess, sys
        from compat_io.verify import sandbox
        with sandbox.prepared(sys.argv[1]) as box:
            def outcome(*command):
                done = subprocess.run([*box.prefix, *command], cwd=box.folder, stderr=subprocess.PIPE)
                return done.returncode, done.stderr.decode()
            read, write = os.pipe()
            command = [*box.prefix, "./show", "-x", str(write)]
            child = subprocess.Popen(command, cwd=box.folder, env={"MARK": "kept"}, pass_fds=[write])
            assert child.wait() == 0 and os.read(read, 99).decode() == f"{child.pid} -x unset kept\\n"
            missing = outcome("./missing")
            os.remove(box.prefix[-1])
            print(json.dumps([missing, outcome("touch", sys.argv[1] + "/ran")]))
    """
    done = launch(machines.prefix(mechanism, "root"), base / "work", driver, base / "root")
    assert done.returncode == 0, done.stderr
    missing, broken = json.loads(done.stdout)
    assert missing == [1, "compat-io: cannot run ./missing: No such file or directory\n"]
    assert broken[0] == 1 and broken[1].startswith("compat-io: cannot enter the sandbox: ")
    assert os.listdir(str(base / "root")) == []


@each_user
def test_a_machine_with_neither_runs_nothing(base, user):
    machines.hand_over(base, user)
    done = launch(machines.prefix("neither", user, reach=[base]), base / "work", DRIVER, base / "root", "print('ran')")
    assert "CannotRun" in done.stderr and "--no-sandbox" in done.stderr
    assert done.stdout == "" and os.listdir(str(base / "root")) == []


def test_another_system_has_no_sandbox_and_can_do_without(base, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(CannotRun, match="needs Linux.*--no-sandbox"), sandbox.prepared(str(base / "root")):
        pass
    with sandbox.prepared(str(base / "root"), wanted=False) as box:
        assert (box.prefix, box.folder, box.advice, box.moved(os.getcwd())) == ([], os.getcwd(), "", os.getcwd())


def test_the_budget_goes_to_source_code_and_then_to_shallow_files(base, monkeypatch):
    monkeypatch.setattr(budget, "TOTAL_BYTES", 6)
    monkeypatch.setattr(budget, "FOLDER_ENTRIES", 2)
    write(base / "work", "notes", "deep/notes", "deep/model.py", "many/1", "many/2", "many/3")
    copy = pathlib.Path(private_copy.make(str(base / "root"), str(base / "work")))
    linked = {name: (copy / name).is_symlink() for name in ["notes", "deep/model.py", "deep/notes", "many"]}
    assert linked == {"notes": False, "deep/model.py": False, "deep/notes": True, "many": True}


def test_a_working_folder_of_too_many_files_is_linked_whole(base, monkeypatch):
    monkeypatch.setattr(budget, "TOTAL_ENTRIES", 2)
    write(base / "work", "1", "2", "3")
    copy = private_copy.make(str(base / "root"), str(base / "work"))
    assert os.readlink(copy) == str(base / "work") and "too large to copy" in private_copy.advice(copy)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/a/work", "/copy"),
        ("--out=/a/work/x", "--out=/copy/x"),
        ("/a/work:/lib:/a/work/src", "/copy:/lib:/copy/src"),
        ("/a/work/rooted", "/copy/rooted"),
        *((same, same) for same in ["/a/work2", "/a/work old", "/b/a/work", "a/work", "/a/work/root/tmp"]),
    ],
)
def test_paths_into_the_working_folder_are_led_to_the_copy(text, expected):
    assert sandbox.Sandbox([], "/copy", "", private_copy.pattern("/a/work/root", "/a/work")).moved(text) == expected
