"""Made-up bylines, headings, transcripts and lists: the patterns of `layouts.txt`, filled with real names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from random import Random

from estante.entities.examples import TrainingText, example
from estante.entities.tokens import GLUED
from estante.formats.entities import AnnotatedText, Entity, EntityLabel

CATEGORIES = {"P": "PESSOA", "O": "ORGANIZACAO", "L": "LOCAL"}
_SLOT = re.compile(r"\{(\^?)([POL])(?::([^}]*))?\}")
_CHOICE = re.compile(r"<([^<>]*)>")
_BAR = re.compile(r"\|(?![^{]*\})")


def made_up(named: Iterable[TrainingText], count: int) -> list[TrainingText]:
    """Texts of two patterns each, marked by the plain guidelines."""
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    macros = dict(line.split(" = ", 1) for line in lines if " = " in line)
    patterns = [line for line in lines if " = " not in line and not line.startswith("#")]
    names, random = _names(named), Random(0)
    texts = []
    for _ in range(count):
        pattern = re.sub("@([A-Z]+)", lambda name: macros[name[1]], "¶".join(random.sample(patterns, 2)))
        while _CHOICE.search(pattern):
            pattern = _CHOICE.sub(lambda choice: random.choice(_BAR.split(choice[1])), pattern)
        texts.append(example(_filled(pattern.replace("¶", "\n"), names, random)))
    return texts


def _names(texts: Iterable[TrainingText]) -> dict[str, list[str]]:
    """The distinct names of each category; of people, those of several words."""
    names: dict[str, set[str]] = {category: set() for category in CATEGORIES.values()}
    for each in texts:
        for span in each.spans:
            words = zip(each.words.forms[span.start : span.end], each.words.gaps[span.start :], strict=False)
            name = "".join(form if gap == GLUED else f" {form}" for form, gap in words).strip()
            if span.category in names and name[0].isupper() and (span.category != "PESSOA" or " " in name):
                names[span.category].add(name)
    return {category: sorted(own) for category, own in names.items()}


def _filled(pattern: str, names: Mapping[str, Sequence[str]], random: Random) -> AnnotatedText:
    text, entities, done = "", [], 0
    for slot in _SLOT.finditer(pattern):
        capitals, letter, choices = slot.groups()
        name = random.choice(choices.split("|") if choices else names[CATEGORIES[letter]])
        name = name.upper() if capitals else name
        text += pattern[done : slot.start()]
        entities.append(Entity(len(text), len(text) + len(name), name, (EntityLabel(CATEGORIES[letter]),)))
        text, done = text + name, slot.end()
    return AnnotatedText("", text + pattern[done:], tuple(entities))
