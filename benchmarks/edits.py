"""How often an edit is taken for an unrelated text, and an unrelated text for an edit.

    python -m benchmarks.edits

Each pair is judged alone, without the evidence of the rest of its file. Edits are made by program. A text's
`nearest` is the likest other text of its data set; `form` puts both inside one long letterhead and closing.
"""

import json
import random
import re

from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.measure import DATA
from estante.collection.edits import EditTest

SETS = ["schemes/camara-bills", "schemes/senado-bills", "schemes/b2w-opinion", "schemes/banking77"]
SETS += ["categorize/folha-1994", "categorize/oab", "categorize/agnews"]
PAIRS = 200


def typo(text: str, rng: random.Random) -> str:
    at = rng.choice([found.start() + 1 for found in re.finditer(r"[^\W\d]{4,}", text)] or [0])
    return text[:at] + text[at + 1 :]


def misread(text: str, rng: random.Random) -> str:
    """Three characters in a hundred, as a poor OCR would."""
    return "".join(rng.choice(["", " ", "l", "1", "rn", "c"]) if rng.random() < 0.03 else x for x in text)


def measure(name: str) -> dict[str, float]:
    rng = random.Random(0)
    lines = (DATA / name / "docs.jsonl").read_bytes().splitlines()[:2000]
    texts = list(
        {tuple(re.findall(r"\w+", x.lower())): x for x in (json.loads(y)["text"] for y in lines)}.values()
    )
    vectors = TfidfVectorizer().fit_transform(texts)
    nearest = (vectors[:PAIRS] @ vectors.T).toarray().argsort()[:, -2]
    head, foot = (" ".join(" ".join(part).split()[:80]) for part in (texts[-30:], texts[-60:-30]))
    forms = [f"{head}\n{text}\n{foot}" for text in texts[: PAIRS + 1]]
    plain, formal = EditTest(lambda: texts[:: 1 + sum(map(len, texts)) // 600_000]), EditTest(lambda: forms)
    wrong = {
        "typo": lambda n: not plain.is_edit(typo(texts[n], rng), texts[n]),
        "added": lambda n: not plain.is_edit(texts[n], f"{texts[n]}\n{texts[-n][: len(texts[n]) // 2]}"),
        "ocr": lambda n: not plain.is_edit(misread(texts[n], rng), texts[n]),
        "other": lambda n: plain.is_edit(texts[n], texts[n + 1]),
        "form": lambda n: formal.is_edit(forms[n], forms[n + 1]),
        "nearest": lambda n: plain.is_edit(texts[n], texts[nearest[n]]),
    }
    return {kind: sum(map(erred, range(PAIRS))) / PAIRS for kind, erred in wrong.items()}


if __name__ == "__main__":
    for name in SETS:
        print(f"{name:24}", *(f"{kind} {share:5.1%} " for kind, share in measure(name).items()))
