"""Reading a folder of mixed files, beside MarkItDown: the time, and the share of the source's words kept.

    python -m benchmarks.reading CACHE --peer PYTHON [--files 2000] [--sources 240]

It needs LibreOffice (``soffice``) and ``pdflatex`` the first time, when it fills the folder CACHE. Each of
the distinct sources is a few news stories, Portuguese or English, in one of twelve kinds of file; the rest
of the folder is copies of them, and neither program keeps anything from one file to the next. PYTHON is
that of an environment with ``markitdown[docx,pdf,pptx,xlsx]``, which reads in one process, as it is made to.
"""

import argparse
import html
import json
import os
import re
import shutil
import subprocess
import sys
import time
import unicodedata
from collections import Counter, defaultdict
from email.message import EmailMessage
from pathlib import Path

from benchmarks.measure import DATA, print_table

#: Each kind's extension, the file that LibreOffice makes it from, and its filter.
CONVERTED = {
    "docx": ("fodt", "docx"),
    "doc": ("fodt", "doc"),
    "odt": ("fodt", "odt"),
    "rtf": ("fodt", "rtf"),
    "epub": ("fodt", "epub"),
    "html": ("fodt", "html:HTML (StarWriter)"),
    "pdf": ("fodt", "pdf"),
    "pptx": ("fodp", "pptx"),
    "xlsx": ("csv", "xlsx"),
}
KINDS = [*CONVERTED, "latex.pdf", "eml", "txt"]
STORIES = 6

_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [("office",) * 2, ("text",) * 2, ("draw", "drawing"), ("svg", "svg-compatible")]
)
_FLAT = (
    f'<?xml version="1.0" encoding="UTF-8"?><office:document {_NAMESPACES} office:version="1.2"'
    ' office:mimetype="application/vnd.oasis.opendocument.{0}">'
    "<office:body><office:{0}>{1}</office:{0}></office:body></office:document>"
)
_SLIDE = (
    '<draw:page><draw:frame svg:width="24cm" svg:height="14cm" svg:x="1cm" svg:y="1cm">'
    "<draw:text-box>{}</draw:text-box></draw:frame></draw:page>"
)
_ESTANTE = """
import json, sys
from estante.formats.sources import read_files
texts = {}
for document in read_files([sys.argv[1]], None, None, [], workers=int(sys.argv[3])):
    texts.setdefault(document.origin.file, []).append(document.text)
json.dump({name: " ".join(parts) for name, parts in texts.items()}, open(sys.argv[2], "w"))
"""
_PEER = """
import json, pathlib, sys
from markitdown import MarkItDown
reader, texts = MarkItDown(), {}
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    try:
        texts[path.name] = reader.convert_local(str(path)).text_content
    except Exception:
        pass
json.dump(texts, open(sys.argv[2], "w"))
"""


def stories(count: int) -> list[list[str]]:
    """The paragraphs of each source. Characters that plain LaTeX cannot set are left out of all."""
    texts = {}
    for name in ("folha-1994", "bbc"):
        lines = (DATA / "categorize" / name / "docs.jsonl").read_text(encoding="utf-8").splitlines()
        texts[name] = iter(json.loads(line)["text"][:1500] for line in lines * 3)
    unsettable = re.compile(r"[^A-Za-z0-9À-ÏÑ-ÖÙ-Üà-ïñ-öù-ü.,;:()?!-]+")
    sets = ("bbc" if number // len(KINDS) % 4 == 3 else "folha-1994" for number in range(count))
    return [[unsettable.sub(" ", next(texts[name])).strip() for _ in range(STORIES)] for name in sets]


def write_source(folder: Path, stem: str, kind: str, paragraphs: list[str]) -> None:
    """The file of this kind, or the one that it is converted from."""
    marked = [f"<text:p>{html.escape(paragraph)}</text:p>" for paragraph in paragraphs]
    plain = "\n\n".join(paragraphs)
    message = EmailMessage()
    message["From"], message["Date"] = "redacao@example.org", "Tue, 05 Mar 2024 10:00:00 -0300"
    message.set_content(plain)
    contents = {
        "fodt": _FLAT.format("text", "".join(marked)),
        "fodp": _FLAT.format("presentation", "".join(map(_SLIDE.format, marked))),
        "csv": "\n".join(["text", *(f'"{paragraph}"' for paragraph in paragraphs)]),
        "tex": f"\\documentclass{{article}}\\begin{{document}}\n{plain}\n\\end{{document}}",
        "eml": message.as_string(),
        "txt": plain,
    }
    extension = CONVERTED[kind][0] if kind in CONVERTED else "tex" if kind == "latex.pdf" else kind
    (folder / f"{stem}.{extension}").write_text(contents[extension], encoding="utf-8")


def generate(cache: Path, sources: int) -> None:
    """Fill `cache`/distinct, and write each file's source text in `cache`/texts.json."""
    made, texts = cache / "distinct", {}
    made.mkdir(parents=True, exist_ok=True)
    for number, paragraphs in enumerate(stories(sources)):
        kind = KINDS[number % len(KINDS)]
        folder = made if kind in ("eml", "txt") else cache / "sources" / kind
        folder.mkdir(parents=True, exist_ok=True)
        write_source(folder, f"{number:04}{'.latex' * (kind == 'latex.pdf')}", kind, paragraphs)
        texts[f"{number:04}.{kind}"] = " ".join(paragraphs)
    office = ["soffice", f"-env:UserInstallation={(cache / 'profile').as_uri()}", "--headless"]
    for kind, (origin, to) in CONVERTED.items():
        options = ["--infilter=CSV:44,34,76"] * (origin == "csv") + ["--convert-to", to, "--outdir", made]
        files = sorted((cache / "sources" / kind).iterdir())
        subprocess.run([*office, *options, *files], check=True, capture_output=True)
    for source in sorted((cache / "sources" / "latex.pdf").glob("*.tex")):
        subprocess.run(
            ["pdflatex", "-halt-on-error", source], cwd=source.parent, check=True, capture_output=True
        )
        shutil.copy(source.with_suffix(".pdf"), made)
    (cache / "texts.json").write_text(json.dumps(texts))


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text)))


def timed(*command: object) -> tuple[float, float]:
    """Seconds on the clock and of the processor, its child processes included."""
    start, before = time.perf_counter(), os.times()
    subprocess.run(list(map(str, command)), check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cache", type=lambda path: Path(path).resolve())
    parser.add_argument("--peer", help="without it, only Estante is measured")
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--sources", type=int, default=240)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    given = parser.parse_args()
    if not (given.cache / "texts.json").exists():
        generate(given.cache, given.sources)
    texts = json.loads((given.cache / "texts.json").read_text())
    names, folder = list(texts), given.cache / "folder"
    originals = {
        f"{n // len(names):02}-{names[n % len(names)]}": names[n % len(names)] for n in range(given.files)
    }
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, original in originals.items():
        shutil.copy(given.cache / "distinct" / original, folder / name)
    programs = {"Estante": (sys.executable, _ESTANTE)} | (
        {"MarkItDown": (given.peer, _PEER)} if given.peer else {}
    )
    rows = []
    for program, (python, script) in programs.items():
        output = given.cache / f"{program}.json"
        seconds, processor = timed(python, "-c", script, folder, output, given.workers)
        read = json.loads(output.read_text())
        kept, total = defaultdict[str, int](int), defaultdict[str, int](int)
        for name, original in originals.items():
            wanted = words(texts[original])
            found = (wanted & words(read.get(name, ""))).total()
            for kind in ("all", original.partition(".")[2]):
                kept[kind] += found
                total[kind] += wanted.total()
        shares = [f"{100 * kept[kind] / total[kind]:.2f}" for kind in ["all", *KINDS]]
        rows.append([program, len(read), f"{seconds:.1f}", f"{processor:.1f}", *shares])
    print(f"{given.files} files, {len(names)} of them distinct; words kept, %")
    print_table(["", "files read", "seconds", "CPU seconds", "all", *KINDS], rows)


if __name__ == "__main__":
    main()
