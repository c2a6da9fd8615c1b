"""What each kind of file costs, as CPU time over that of the same words as plain text.

Run: python benchmarks/formats.py TEXT_FILE
"""

import io
import json
import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import diacviz
from diacviz.formats import read_text
from diacviz.script import strip_marks

# A line of twelve words, of which the sixth is set off by the format's inline markup.
TEMPLATES = {
    "txt": "{0} {1} {2}\n",
    "md": "{0} **{1}** {2}\n\n",
    "html": "<p>{0} <b>{1}</b> {2}</p>\n",
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n{0} <i>{1}</i>\n{2}\n\n",
    "csv": '1,"{0} {1} {2}"\n',
}
RUN = '<w:r><w:rPr><w:rFonts w:cs="Arial"/><w:rtl/></w:rPr><w:t xml:space="preserve">{} </w:t></w:r>'
NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
SIZES_AND_ROUNDS = ((120, 21), (24_000, 5))


def content(suffix, lines):
    if suffix == "jsonl":
        return "".join(json.dumps({"id": 1, "text": " ".join(line)}) + "\n" for line in lines).encode()
    if suffix == "docx":
        body = "".join(f"<w:p>{''.join(map(RUN.format, line))}</w:p>" for line in lines)
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("[Content_Types].xml", "<Types/>")
            archive.writestr("word/document.xml", f'<w:document xmlns:w="{NAMESPACE}">{body}</w:document>')
        return file.getvalue()
    header = "id,text\n" if suffix == "csv" else ""
    return (header + "".join(TEMPLATES[suffix].format(*line) for line in lines)).encode()


def seconds(model, suffix, options, words):
    lines = [
        (" ".join(words[at : at + 5]), words[at + 5], " ".join(words[at + 6 : at + 12]))
        for at in range(0, len(words) - 11, 12)
    ]
    with TemporaryDirectory() as folder:
        source = Path(folder, f"source.{suffix}")
        source.write_bytes(content(suffix, lines))
        start = time.process_time()
        diacviz.diacritize_file(source, Path(folder, "result"), model, **options)
        return time.process_time() - start


def ratios(model, cases, words, rounds):
    """The median over rounds, each of which runs every case, so that a busy moment weighs on all alike."""
    times = np.array([[seconds(model, *case, words) for case in cases] for _ in range(rounds)])
    return np.median(times / times[:, :1], axis=0)


def main(path):
    marked = [word for word in read_text(path).split() if strip_marks(word).isalpha()]
    words = [strip_marks(word) for word in marked]
    entries = {bare: word for bare, word in zip(words[:2000], marked, strict=False) if bare != word}
    cases = {suffix: (suffix, {}) for suffix in ("txt", "md", "html", "srt", "docx")} | {
        "csv": ("csv", {"columns": "text"}),
        "jsonl, with escapes": ("jsonl", {"columns": "text"}),
        "txt, with a word list": ("txt", {"word_list": diacviz.WordList.parse("\n".join(entries.values()))}),
        "txt, to records": ("txt", {"records": True}),
    }
    model = diacviz.load(device="cpu", threads=1)
    columns = [ratios(model, cases.values(), words[:size], rounds) for size, rounds in SIZES_AND_ROUNDS]
    print("| Input |", *(f"{size:,} words |" for size, _ in SIZES_AND_ROUNDS))
    print("|---" * (1 + len(columns)) + "|")
    for name, *row in zip(cases, *columns, strict=True):
        print(f"| {name} |", *(f"{ratio:.1f} |" for ratio in row))


if __name__ == "__main__":
    main(sys.argv[1])
