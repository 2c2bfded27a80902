"""What differs on Windows, macOS and Alpine. The tests run on Linux, and force each condition."""

import builtins
import multiprocessing.connection
import os
import pickle
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT, write
from labs import rows_in
from packaging.requirements import Requirement
from serving import seated, serving

from ruleset.lab.run.plan import Task
from ruleset.lab.run.workers import Processes

OPTIONAL = {"llvmlite", "pygraphviz"}


def python(code, *args, **options):
    command = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.run(command, capture_output=True, **options)


def after(code):
    """Python that runs the command line once some other code has run."""
    return f"{code}\nfrom ruleset.cli import main\nmain()"


@pytest.mark.parametrize(
    ("system", "machine", "version", "wanted"),
    [
        ("linux", "x86_64", "3.11", {"llvmlite>=0.45", "pygraphviz>=2.0"}),
        ("linux", "aarch64", "3.13", {"llvmlite>=0.45", "pygraphviz>=2.0"}),
        ("linux", "armv7l", "3.11", set()),
        ("darwin", "arm64", "3.12", {"llvmlite>=0.45", "pygraphviz>=2.0"}),
        ("darwin", "x86_64", "3.12", {"llvmlite<0.46,>=0.45", "pygraphviz>=2.0"}),
        ("darwin", "x86_64", "3.14", {"pygraphviz>=2.0"}),
        ("win32", "AMD64", "3.12", {"llvmlite>=0.45", "pygraphviz>=2.0"}),
        ("win32", "ARM64", "3.12", set()),
    ],
)
def test_a_binary_dependency_is_asked_for_only_where_it_has_a_wheel(
    system, machine, version, wanted
):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    there = {"sys_platform": system, "platform_machine": machine, "python_version": version}
    needs = [need for need in map(Requirement, project["dependencies"]) if need.name in OPTIONAL]
    asked = [need for need in needs if not need.marker or need.marker.evaluate(there)]
    assert {f"{need.name}{need.specifier}" for need in asked} == wanted


@pytest.mark.parametrize(
    ("tag", "wanted"), [("musllinux_1_2_x86_64", set()), ("linux_x86_64", OPTIONAL)]
)
def test_a_wheel_that_is_built_on_alpine_asks_for_neither(tmp_path, tag, wanted):
    build = f"""
import sys, hatchling.build, packaging.tags
packaging.tags.platform_tags = lambda: iter([{tag!r}])
hatchling.build.build_wheel(sys.argv[1])"""
    assert python(build, tmp_path, cwd=ROOT).returncode == 0
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        metadata = wheel.read(next(name for name in wheel.namelist() if name.endswith("METADATA")))
    needs = set(re.findall(r"Requires-Dist: (\w+)", metadata.decode()))
    assert (needs & OPTIONAL, "lark" in needs) == (wanted, True)


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("simulate tic-tac-toe --bots random --games 2000", 0, "using the python engine"),
        ("validate tic-tac-toe", 0, "using the python engine"),
        ("run pig --engine native", 1, "needs llvmlite"),
        ("graph pig -o pig.svg", 1, "needs pygraphviz"),
    ],
)
def test_commands_without_either(tmp_path, command, status, words):
    missing = after("import sys; sys.modules.update(llvmlite=None, pygraphviz=None)")
    done = python(missing, *command.split(), cwd=tmp_path, text=True)
    assert (done.returncode, done.stderr.count(words), "Traceback" in done.stderr) == (
        status,
        1,
        False,
    )


def test_the_help_has_no_words_of_pythons(cli):
    commands = re.findall(r"(?m)^│ ([a-z]+) ", out := cli("--help")[1])
    pages = [out, *(cli(command, "--help")[1] for command in commands)]
    assert (
        len(commands) > 12
        and re.findall(r"<(?:bool|str|list|path)\S*|\{[A-Z]\S*", "".join(pages)) == []
    )
    assert "validate [OPTIONS] PATH..." in " ".join(cli("validate", "--help")[1].split())
    status, _, err = cli("run")
    assert (status, "Missing argument 'SPEC'" in err) == (2, True)


def test_the_table_works_when_the_registry_calls_everything_plain_text(chromium, tmp_path):
    registry = "import mimetypes as m\nfor end in ('.js', '.css'): m.add_type('text/plain', end)"
    with serving(tmp_path, "pig", command=("-c", after(registry))) as server:
        types = [
            dict(server.raw(f"/static/page.{kind}")[1])["content-type"] for kind in ("js", "css")
        ]
        assert [name.partition(";")[0] for name in types] == ["text/javascript", "text/css"]
        with seated(chromium, server.url(server.seats[0])) as page:
            assert page.inner_text("h1") == "Pig"


def test_a_pipe_carries_utf_8_whatever_the_code_page(tmp_path):
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONIOENCODING": "cp1252"}}
    told = python(after(""), "play", "pompeii", "--lang=fa", input="قوانین\n".encode(), **options)
    assert "سقوط پمپئی" in told.stdout.decode() and "شمار مهره‌های" in told.stdout.decode()
    assert "بازی.yaml" in python(after(""), "run", "بازی.yaml", **options).stderr.decode()


@pytest.fixture
def in_use(monkeypatch):
    """Makes the next few replacements fail, as they do on Windows while the target is open."""

    def refuse(times):
        replace, refusals = os.replace, iter(range(times))

        def replace_unless_in_use(source, target):
            if next(refusals, None) is not None:
                raise PermissionError(13, "Access is denied")
            replace(source, target)

        monkeypatch.setattr("os.replace", replace_unless_in_use)

    return refuse


def test_a_save_waits_for_another_program_to_close_the_file(cli, in_use):
    in_use(3)
    assert cli("run", "pig", "--bots=random", "--save=game.json")[0] == 0
    assert cli("replay", "game.json")[0] == 0


def test_a_batch_is_not_lost_when_its_file_is_locked_at_the_end(cli, in_use):
    write(Path("games.csv"), "old")
    in_use(99)
    status, _, err = cli("simulate", "pig", "--bots=random", "--games=5", "--csv=games.csv")
    assert (status, "so this is in games.new-1.csv" in err) == (1, True)
    assert (Path("games.csv").read_text(), len(rows_in("games.new-1.csv"))) == ("old", 5)


def test_a_locked_output_is_noticed_before_any_game(cli, monkeypatch):
    def open_unless_locked(path, mode="r", *args, usual=open, **options):
        if str(path).endswith("games.csv") and mode not in ("r", "rb"):
            raise PermissionError(13, "Permission denied")
        return usual(path, mode, *args, **options)

    write(Path("games.csv"), "old")
    monkeypatch.setattr(builtins, "open", open_unless_locked)
    status, out, err = cli("simulate", "pig", "--bots=random", "--games=5", "--csv=games.csv")
    assert (status, out, "another program has it open" in err) == (2, "", True)


def test_more_jobs_than_windows_can_wait_for_at_once(monkeypatch):
    waited = set()

    def wait(pipes, timeout=None, usual=multiprocessing.connection.wait):
        assert len(pipes) <= 63
        waited.update(pipes)
        return usual(pipes, timeout)

    monkeypatch.setattr("multiprocessing.connection.wait", wait)
    tasks = [Task(pickle.dumps(Echo()), range(number)) for number in range(70)]
    assert list(Processes(70).map(tasks)) == list(range(70)) and len(waited) >= 70


class Echo:
    """A job for the workers, whose answer is the number of games in the run."""

    def prepare(self):
        return self

    def play(self, run):
        return len(run)


def test_a_hint_is_quoted_for_the_shells_of_windows(cli, monkeypatch):
    cli("new", "warm-up")  # some modules cannot be imported once the platform is wrong
    monkeypatch.setattr("sys.platform", "win32")
    assert 'ruleset run "Bob\'s game.yaml"' in cli("new", "Bob's game")[1]
    assert "ruleset run games\\mine.yaml\n" in cli("new", "games\\mine")[1]
