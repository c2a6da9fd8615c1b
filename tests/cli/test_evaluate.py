import json

import pytest

from diacviz.cli import main
from diacviz.evaluation import Benchmark

GOLD = "قَالَ الْوَلَدُ\nفِي الْبَيْتِ\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.txt").write_text(GOLD, encoding="utf-8")
    (tmp_path / "tool.txt").write_text("قالَ الْوَلَدَ\r\n\r\nفِي الْبَيْتِ", encoding="utf-8-sig")

    def run(command):
        with pytest.raises(SystemExit) as exit:
            main(command.split())
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("options", "scoring", "wer"),
    [
        ("", "published", 50),
        ("--style tashkeela", "published", 50),
        ("--style modern", "one-convention", 25),
        ("--style modern --scoring published", "published", 50),
    ],
)
def test_the_output_names_its_scoring(run, options, scoring, wer):
    command = f"evaluate gold.txt --predicted tool.txt {options}"
    result = json.loads(run(f"{command} --json")[1])
    assert (result["scoring"], result["wer"]) == (scoring, wer)
    code, text, _ = run(command)
    assert code == 0
    assert f"Scoring: {scoring}" in text
    assert f" / {wer}.00" in text


@pytest.mark.parametrize(
    ("options", "scoring"),
    [
        ("", "one-convention"),
        ("--model d3 --style tashkeela", "published"),
        ("--model moroccan", "as-written"),
    ],
)
def test_a_model_is_scored_as_it_was_trained_to_write(run, options, scoring):
    _, text, _ = run(f"evaluate gold.txt {options}")
    assert f"Scoring: {scoring}" in text
    assert "Calibration error" in text


def test_a_column_of_a_table_is_read_without_the_others(run, tmp_path):
    (tmp_path / "gold.csv").write_text("الموضوع;النص\nأسرة;قَالَ الْوَلَدُ\n;\nسكن;فِي الْبَيْتِ\n", encoding="utf-8")
    assert json.loads(run("evaluate gold.csv --column النص --style tashkeela --json")[1])["words"] == 4


def test_another_encoding_is_named_and_then_read(run, tmp_path):
    (tmp_path / "old.txt").write_text(GOLD, encoding="windows-1256")
    code, _, message = run("evaluate old.txt --predicted old.txt")
    assert code == 1
    assert "--encoding" in message
    assert (
        json.loads(run("evaluate old.txt --predicted old.txt --encoding windows-1256 --json")[1])["words"]
        == 4
    )


def test_a_treebank_alone_gives_the_governor_figure(run, tmp_path):
    rows = ["1\tجاء\t_\tVERB\t_\t_\t0\troot\t_\t_", "2\tالولد\t_\tNOUN\t_\t_\t1\tnsubj\t_\t_"]
    (tmp_path / "tree.conllu").write_text("\n".join(rows), encoding="utf-8")
    governors = json.loads(run("evaluate --treebank tree.conllu --split all --json")[1])["governors"]
    assert (governors["words"], governors["attention"], governors["previous_word"]) == (1, 100, 100)
    assert "100.0%" in run("evaluate --treebank tree.conllu --split all")[1]


def test_figures_are_written(run, tmp_path):
    run("evaluate gold.txt --predicted tool.txt --endings-figure endings.json")
    run("evaluate gold.txt --hints-figure hints.json")
    endings, hints = (
        json.loads((tmp_path / f"{name}.json").read_bytes())["figures"][0] for name in ("endings", "hints")
    )
    assert (endings["model"], endings["values"]) == ("tool.txt", [[None, 0], [1, None]])
    assert (hints["model"], len(hints["panels"])) == ("d2", 3)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate", "GOLD"),
        ("evaluate missing.txt", "missing.txt"),
        ("evaluate gold.txt --predicted tool.txt --model d2", "does not go with"),
        ("evaluate gold.txt --predicted short.txt", "line 2, word 1"),
        ("evaluate short.csv --core-figure short.csv", "also an input"),
    ],
)
def test_bad_input_gets_a_message(run, tmp_path, command, message):
    for name in "short.txt", "short.csv":
        (tmp_path / name).write_text("قال الولد\n", encoding="utf-8")
    code, output, problem = run(command)
    assert (code, output) == (1, "")
    assert message in problem


def test_precompute_stores_what_evaluate_finds(run, tmp_path):
    run("precompute gold.txt --dataset Sample --out results")
    stored = Benchmark.from_dict(json.loads((tmp_path / "results/d2.json").read_bytes()))
    live = json.loads(run("evaluate gold.txt --json")[1])
    assert (stored.dataset, stored.sha256, stored.evaluation.wer) == ("Sample", live["sha256"], live["wer"])
    assert stored.curves.words == 4


@pytest.mark.parametrize(
    "arguments",
    [
        "gold.csv --column gold --predicted tool.txt",
        "gold.txt --column tool --predicted gold.csv",
        "gold.jsonl --field text --predicted tool.txt",
        "gold.csv --column gold --predicted gold.csv --predicted-column tool",
        "corpus.txt --kind unquoted --column 2 --predicted corpus.txt --predicted-column 3",
    ],
)
def test_the_two_texts_may_be_of_different_kinds_or_in_one_table(run, tmp_path, arguments):
    files = {
        "gold.csv": "gold,tool\nقَالَ الْوَلَدُ,قالَ الْوَلَدَ\nفِي الْبَيْتِ,فِي الْبَيْتِ\n",
        "gold.jsonl": json.dumps({"text": GOLD}),
        "corpus.txt": '1|"قَالَ الْوَلَدُ|"قالَ الْوَلَدَ\n2|فِي الْبَيْتِ"|فِي الْبَيْتِ"\n',
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    code, output, problem = run(f"evaluate {arguments} --json")
    assert code == 0, problem
    assert json.loads(output)["wer"] == 50


def test_a_message_gives_the_line_of_the_file_whatever_its_kind(run, tmp_path):
    (tmp_path / "gold.html").write_text("<body>\n\n<p>قَالَ</p><p>الْوَلَدُ</p>\n\n<p>لَنَا</p>", encoding="utf-8")
    assert "'لَنَا' at line 5, word 1" in run("evaluate gold.html --predicted tool.txt")[2]
