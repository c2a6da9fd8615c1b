"""The command as a process: pipes, terminals and signals."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import diacviz

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses select on pipes, and signals")

TEXT = "ذهب الولد إلى المدرسة"


def start(*arguments, python=(), **streams):
    return subprocess.Popen(
        [sys.executable, *python, "-m", "diacviz", "diacritize", *arguments],
        **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams,
        bufsize=0,
        cwd=Path(diacviz.__file__).parents[1],
        # A shell starts background jobs with Ctrl-C ignored, which children inherit.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def ask(process, line):
    process.stdin.write(f"{line}\n".encode())
    assert select.select([process.stdout], [], [], 60)[0], "no answer while the pipe is open"
    return process.stdout.readline().decode()


@pytest.mark.parametrize(
    ("arguments", "asked", "answer"),
    [
        ([], str, str.strip),
        (["--format", "jsonl"], str, lambda line: json.loads(line)["text"]),
        (["--field", "a"], lambda text: json.dumps({"a": text}), lambda line: json.loads(line)["a"]),
    ],
)
def test_each_line_is_answered_before_the_next_is_sent(arguments, asked, answer):
    with start(*arguments) as process:
        for text in (TEXT, "", "نام"):
            assert answer(ask(process, asked(text))) == diacviz.diacritize(text)
        assert process.communicate() == (b"", b"")
    assert process.returncode == 0


def test_a_reader_that_leaves_early_causes_no_message():
    with start() as process:
        ask(process, TEXT)
        process.stdout.close()
        process.stdin.write(f"{TEXT}\n".encode())
        assert process.stderr.read() == b""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_file_and_no_traceback(tmp_path, stop):
    with start("-o", tmp_path / "out.txt") as process:
        process.stdin.write(f"{TEXT}\n".encode())
        while not any(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(stop)
        assert process.stderr.read() == b""
    assert process.returncode == 128 + stop
    assert not any(tmp_path.iterdir())


def test_progress_goes_to_a_terminal_and_not_into_the_result(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = os.openpty()
    with start(stderr=terminal) as process:
        answers = [ask(process, TEXT)]
        time.sleep(0.6)  # A short run shows no bar.
        answers += [ask(process, TEXT), ask(process, TEXT)]
    assert answers == [diacviz.diacritize(TEXT) + "\n"] * 3
    os.close(terminal)
    assert b"Marking" in os.read(screen, 10_000)
    os.close(screen)


def test_nothing_slow_is_imported():
    with start("--text", TEXT, "--device", "cpu", python=["-X", "importtime"]) as process:
        imported = {line.split()[-1] for line in process.communicate()[1].decode().splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "gradio", "matplotlib", "plotly", "rich", "markdown_it", "bidi"}
