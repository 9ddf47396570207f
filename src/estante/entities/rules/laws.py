"""Laws by number or by name, and their articles: "art. 5º da Lei nº 8.666/93" is "Lei 8666/1993, art. 5"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from estante.entities.rules.vocabulary import GAP, LAW, Vocabulary, digits, entity, full_year
from estante.formats.entities import Entity

_SPACE = f"(?:{GAP})?"
_FEDERAL_CODE = re.compile(
    r"\b(\d{1,2}) (U\.?S\.?C|C\.?F\.?R)\.? ?§{0,2} ?(\d+[a-z]?(?:\.\d+)?)(?:\(\w{1,4}\))*"
)


def laws(text: str, words: Vocabulary) -> Iterator[Entity]:
    """Articles come first, because each holds the law that follows it."""
    cited = {law.start: law for law in (*_titled(text, words), *_numbered(text, words))}
    for match in _code(words, "code").finditer(text):
        cited.setdefault(match.start(), entity(match, LAW, "LEI", words.value(match[0], "code")))
    for match in _article(words).finditer(text):
        number = digits(match["number"]) + (match["letter"] or "")
        article = entity(match, LAW, "ARTIGO", f"{words.value(match['word'], 'article')} {number}", 1)
        law = cited.get(match.end())
        if not law and (code := _code(words, "code-after-article").match(text, match.end())):
            law = cited[code.start()] = entity(code, LAW, "LEI", words.value(code[0], "code-after-article"))
        if law:
            whole = text[article.start : law.end]
            article = replace(article, end=law.end, text=whole, value=f"{law.value}, {article.value}")
        yield article
    yield from cited.values()
    for match in _FEDERAL_CODE.finditer(text):
        yield entity(match, LAW, "ARTIGO", f"{match[1]} {match[2].replace('.', '')} {match[3]}")


def _numbered(text: str, words: Vocabulary) -> Iterator[Entity]:
    first, further = _law(words)
    for match in first.finditer(text):
        written, issuer = match["kind"], match["issuer"] or ""
        # "a lei 100 vezes" cites nothing, nor does the party in "PL 12".
        likely = written.istitle() or (len(match["number"]) > 2 and not words.is_count(text, match.end()))
        if not (match["sign"] or _year(match) or likely):
            continue
        kind = f"{words.value(written, 'law', 'laws')} {issuer.strip('()')}".strip()
        yield entity(match, LAW, "LEI", f"{kind} {_citation(match, year_first=issuer.startswith('('))}")
        end = match.end()
        while words.value(written, "laws") and (more := further.match(text, end)) and _year(more):
            yield entity(more, LAW, "LEI", f"{kind} {_citation(more, year_first=False)}", 1)
            end = more.end()


def _year(match: re.Match[str]) -> str | None:
    return match["year"] or match["dated"] or match["short"]


def _citation(match: re.Match[str], year_first: bool) -> str:
    """The number and the whole year. The European Union puts the year first: (UE) 2016/679, 95/46/CE."""
    number, year = f"{int(digits(match['number']))}{match['suffix'] or ''}", _year(match)
    if year and len(year) == 2 and match["mark"] != "-" and not (year_first or match["union"]):
        year = str(full_year(year))
    return f"{number}{match['mark'] or '/'}{year}" if year else number


def _titled(text: str, words: Vocabulary) -> Iterator[Entity]:
    if not any(ending in text for ending in words.lists["title-ending"]):
        return
    for match in _title(words).finditer(text):
        title = match["title"].split()
        while title and title[0].lower() in words.stop_words:
            del title[0]
        if len(title) > 1:
            start = text.index(title[0], match.start())
            found = entity(match, LAW, "LEI", " ".join([*title, *filter(None, [match["year"]])]))
            yield replace(found, start=start, text=text[start : match.end()])


@cache
def _law(words: Vocabulary) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A law with its number and date, and the next one of a list such as "Leis 8.212/91 e 8.213/91"."""
    link, ordinal = words.any_of("date-link"), words.any_of("ordinal")
    day = rf"\d\d?{ordinal}?(?:{GAP}{link}{GAP}{words.any_of('month')}(?:{GAP}{link}{GAP}|\b)|[./]\d\d?[./])"
    issuer = r"(?P<issuer>\([A-Z]{2,3}\)|(?!N[Oo]?\b)[A-Z]{2,8}(?:/[A-Z]{2,8}){0,2})"
    numbered = (
        rf"(?P<sign>{words.any_of('number-sign')}{_SPACE})?"
        r"(?P<number>\d{1,3}(?:\.\d{3})+|\d{1,6})(?!\w|[.,]\d)(?P<suffix>-[A-Z]\b|-\d\d?\b(?=[/,]))?"
        r"(?:(?P<mark>[/-])(?P<year>\d{1,4})\b(?P<union>/[A-Z]{2,3}\b)?)?"
        rf"(?:,?{GAP}{link}{GAP}(?:{day}(?P<short>(?<=[./])\d\d\b)?|(?=\d{{4}}\b))(?P<dated>\d{{4}}\b)?)?"
    )
    return (
        re.compile(rf"\b(?P<kind>{words.any_of('law', 'laws')})(?:{GAP}{issuer})?{GAP}{numbered}"),
        re.compile(
            rf"(?: \([^()]{{1,120}}\))?[,;]?{GAP}(?:{words.any_of('numeral-link')}{GAP})?({numbered})"
        ),
    )


@cache
def _code(words: Vocabulary, heading: str) -> re.Pattern[str]:
    return re.compile(rf"\b{words.any_of(heading)}(?!\w)")


@cache
def _title(words: Vocabulary) -> re.Pattern[str]:
    word = rf"[A-Z][\w'’-]{{1,30}} (?:{words.any_of('date-link', 'numeral-link')} )?"
    return re.compile(
        rf"\b(?P<title>(?:{word}){{1,7}}{words.any_of('title-ending')})\b"
        rf"(?: (?:{words.any_of('date-link')} )?(?P<year>(?:1[6-9]|20)\d\d)\b)?"
    )


@cache
def _article(words: Vocabulary) -> re.Pattern[str]:
    ordinal, part = f"{words.any_of('ordinal')}?", words.any_of("article-part")
    item = rf"(?:\d{{1,4}}{ordinal}|[IVXLC]{{1,8}}|[\"“'(][a-z][\"”')]|[a-z]\))(?!\w)"
    detail = rf"(?:,?{GAP}(?:{part}(?:{_SPACE}{item}|(?!\w))|{item})|\(\w{{1,4}}\))"
    return re.compile(
        rf"\b((?P<word>{words.any_of('article')}){_SPACE}(?P<number>\d\.\d{{3}}|\d{{1,4}}){ordinal}"
        rf"(?P<letter>-[A-Z])?(?!\w|[.,]\d))(?:{detail}{{0,8}},?{GAP}{words.any_of('article-link')}{GAP})?"
    )
