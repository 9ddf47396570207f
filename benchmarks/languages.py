"""How often a document's language is recognised, and how fast, on the one-language evaluation sets."""

import json
import time

from benchmarks.measure import DATA
from estante.language.profile import LANGUAGES
from estante.text.identification import recogniser


def main() -> None:
    print("set | documents | characters | left their language | found as a minority | µs each")
    for marker in sorted(DATA.glob("*/*/lang")):
        code = marker.read_text().strip()
        with marker.with_name("docs.jsonl").open(encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in lines]
        at_home, abroad = recogniser(code), recogniser(next(x for x in LANGUAGES if x != code))
        start = time.process_time()
        left = sum(at_home(text) != code for text in texts)
        each = (time.process_time() - start) / len(texts)
        found = sum(abroad(text) == code for text in texts) / len(texts)
        size = sum(map(len, texts)) // len(texts)
        print(f"{marker.parent.name} | {len(texts):,} | {size:,} | {left} | {found:.1%} | {each * 1e6:.0f}")


if __name__ == "__main__":
    main()
