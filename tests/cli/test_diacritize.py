import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import diacviz
from diacviz.cli import main
from diacviz.script.visual import visual

TEXT = "ذهب الولد إلى المدرسة"


@pytest.fixture
def run(capsysbinary, tmp_path, monkeypatch):
    """Runs `diacviz diacritize` in an empty folder, and gives its exit code, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(["diacritize", *arguments])
        output, messages = capsysbinary.readouterr()
        return stopped.value.code, output.decode(), messages.decode()

    return run


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def tree(folder="."):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ([], {}),
        (["--endings", "none"], {"endings": "none"}),
        (["--style", "tashkeela"], {"style": "tashkeela"}),
        (["--min-confidence", "0.999"], {"min_confidence": 0.999}),
        (["--only-ambiguous"], {"only_ambiguous": True}),
    ],
)
def test_it_gives_what_the_library_gives(run, arguments, options):
    assert run("--text", TEXT, *arguments) == (0, diacviz.diacritize(TEXT, **options) + "\n", "")


def test_a_word_list_and_visual_order(run):
    write({"words.txt": "وُلْد\n"})
    assert "الْوُلْد" in run("-t", TEXT, "--word-list", "words.txt")[1]
    assert run("-t", TEXT, "--visual")[1] == visual(diacviz.diacritize(TEXT)) + "\n"


def test_files_are_printed_in_turn_and_never_run_together(run):
    write({"a.txt": TEXT, "b.txt": TEXT})
    assert run("a.txt", "b.txt")[1] == diacviz.diacritize(f"{TEXT}\n{TEXT}")


def test_a_folder_is_mirrored_and_one_bad_file_stops_no_other(run):
    def files(text):
        return {
            "a.txt": f"{text}\r\n",
            "sub/b.HTML": f'<p title="نص">{text}</p>',
            "c.csv": f"id;text\nأ;{text}\n",
            "d.jsonl": f'{{"text": "{text}"}}\n',
        }

    skipped = {"code.py": TEXT, ".git/e.txt": TEXT, "~$f.docx": "", "bad.txt": TEXT.encode("cp1256")}
    write({f"in/{name}": content for name, content in (files(TEXT) | skipped).items()})
    for _ in range(2):
        code, _, messages = run("in", "-o", "in/out", "--column", "text")
        assert code == 1
        assert "bad.txt: this is not utf-8 text" in messages
        assert "1 of 5 files" in messages
        assert tree("in/out") == files(diacviz.diacritize(TEXT))


def test_in_place(run):
    write({"in/a.txt": TEXT})
    assert run("in", "--in-place") == (0, "", "")
    assert tree() == {"in/a.txt": diacviz.diacritize(TEXT)}


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("a/x.txt -o a/../a/x.txt", 1, "is also an input"),
        ("a/x.txt -o link.txt", 1, "is also an input"),
        ("a -o a", 1, "is also an input"),
        ("a/x.txt --word-list b/x.txt -o b/x.txt", 1, "is also an input"),
        ("a/x.txt b/x.txt -o out", 1, "would both be written to"),
        ("a b -o out", 1, "would both be written to"),
        ("a/x.txt link.txt -o out.txt", 1, "need a folder"),
        ("a/x.txt -o out.docx", 1, "cannot be saved as .docx"),
        ("a", 1, "a folder needs -o"),
        ("a/x.txt gone.txt -o out", 1, "gone.txt: no such file"),
        ("مرحبا" * 100, 1, "use --text"),
        ("a/x.txt --model nonesuch", 1, "nonesuch"),
        ("a/x.txt --column text", 1, "no header has the column"),
        ("a/x.txt --in-place --format jsonl", 2, "--in-place does not go with"),
        ("a/x.txt --visual -o out.txt", 2, "--visual is only for"),
        ("a/x.txt --text x", 2, "either --text or files"),
        ("a/x.txt --endings some", 2, "pausal"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause_and_changes_nothing(run, arguments, code, message):
    write({"a/x.txt": TEXT, "b/x.txt": "وَلَد"})
    os.link("a/x.txt", "link.txt")
    before = tree()
    result = run(*arguments.split())
    assert result[:2] == (code, "")
    assert message in result[2]
    assert tree() == before


def test_records_name_the_line_of_the_file(run):
    write({"a.csv": f'id,text\r\n1,"{TEXT}"\r\n\r\n2,نام\r\n'})
    assert run("a.csv", "--column", "text", "--format", "jsonl", "-o", "out/")[0] == 0
    records = [json.loads(line) for line in tree("out")["a.csv.jsonl"].splitlines()]
    assert [(r["file"], r["line"], r["source"]) for r in records] == [("a.csv", 2, TEXT), ("a.csv", 4, "نام")]


def test_the_input_is_not_appended_to_itself(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text(TEXT, "utf-8")
    with path.open("ab") as output:
        command = [sys.executable, "-m", "diacviz", "diacritize", path]
        assert subprocess.run(command, stdout=output, cwd=Path(diacviz.__file__).parents[1]).returncode == 1
    assert path.read_text("utf-8") == TEXT


@pytest.mark.parametrize("arguments", [["", "--in-place"], ["a.txt", "-o", ""]])
def test_an_unset_shell_variable_is_not_the_current_folder(run, arguments):
    write({"a.txt": TEXT})
    assert run(*arguments) == (1, "", "diacviz: a file's name is empty.\n")
    assert tree() == {"a.txt": TEXT}


def test_a_target_that_links_to_itself_is_replaced(run):
    Path("out.txt").symlink_to("out.txt")
    assert run("--text", TEXT, "-o", "out.txt")[0] == 0
    assert tree() == {"out.txt": diacviz.diacritize(TEXT) + "\n"}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_not_blamed_on_the_input(run):
    assert run("--text", TEXT, "-o", "/dev/full")[2].startswith("diacviz: /dev/full: ")
