"""Candidate terms: each noun, and each run of words that has the shape of a noun phrase.

The shape is read leniently, since a parser mistakes the very words that are rare outside a field. Each
occurrence says how well the parse bore it out, and the whole collection's occurrences decide (`termhood`).
"""

from dataclasses import dataclass

import numpy as np

from estante.language.profile import profile
from estante.text.numbering import Numbering
from estante.thesaurus.categorical import Categorical
from estante.thesaurus.runs import overlaps
from estante.thesaurus.words import ParsedWords

#: The most words of a phrase, articles apart; and of one in lower case that the parse does not bear out.
LONGEST, LONGEST_UNPARSED = 7, 6

_MODIFIERS = {"amod", "compound", "flat", "flat:name", "nmod"}
#: A verb with one of these is the verb of a clause.
_CLAUSAL = {
    "nsubj",
    "nsubj:pass",
    "obj",
    "obl",
    "obl:agent",
    "iobj",
    "aux",
    "aux:pass",
    "xcomp",
    "ccomp",
    "expl",
}


@dataclass(frozen=True, slots=True)
class CandidateSpans:
    """Occurrences of candidates by their first word, then their last. Each array is (spans,)."""

    first: np.ndarray
    last: np.ndarray
    head: np.ndarray
    key: Categorical
    #: Every word but one noun has its head inside.
    parsed: np.ndarray
    #: It is no piece: a noun is the head of its phrase, and a phrase is not cut out of a longer one.
    closed: np.ndarray
    #: It is closed, and neither a modifier nor a preposition follows it.
    bare: np.ndarray

    def whole(self) -> np.ndarray:
        """Which are parsed and the longest with their head: the noun phrases of Granada 2011, 4.3.1."""
        size = np.where(self.parsed, self.last - self.first, -1)
        longest = np.zeros(self.head.max(initial=0) + 1, dtype=size.dtype)
        np.maximum.at(longest, self.head, size)
        return np.asarray(size == longest[self.head])


@dataclass(frozen=True, slots=True)
class _Roles:
    """(words,) each: the part that a word may play in a phrase."""

    noun: np.ndarray
    #: A noun or a modifier, with which a phrase may start or end.
    edge: np.ndarray
    #: A preposition or a conjunction.
    link: np.ndarray
    #: The parse makes it a modifier or a link of its head.
    dependant: np.ndarray
    #: It belongs to a preposition or adverb of several words.
    locution: np.ndarray


def find_spans(words: ParsedWords) -> CandidateSpans:
    """The nouns, and the runs of nouns, modifiers and links that have a noun before their first link."""
    roles = _roles(words)
    # Only after a link may an article stand inside a phrase.
    goes_on = (roles.edge | roles.link) & (words.sentence == np.roll(words.sentence, 1))
    after_link = np.roll(roles.link, 1)
    # Two links may follow each other only as in "e do".
    conjunction = roles.link & ~words.pos.among({"ADP"})
    goes_on &= np.where(after_link, ~roles.link | np.roll(conjunction, 1), ~words.determined)
    goes_on[:1] = False
    goes_on = np.append(goes_on, False)

    nouns = np.flatnonzero(roles.noun)
    found = [(nouns, nouns, nouns, words.noun[nouns])]
    starts = np.flatnonzero(roles.edge)
    for size in range(2, LONGEST + 1):
        starts = starts[goes_on[starts + size - 1]]
        found.append(_phrases(words, roles, starts[roles.edge[starts + size - 1]], size))
    first, last, head, parsed = (np.concatenate(column) for column in zip(*found, strict=True))
    order = np.lexsort((last, first))
    first, last, head, parsed = first[order], last[order], head[order], parsed[order]

    closed, bare = _boundaries(words, roles, first, last, head, parsed)
    return CandidateSpans(first, last, head, _keys(words, first, last), parsed, closed, bare)


def _boundaries(
    words: ParsedWords,
    roles: _Roles,
    first: np.ndarray,
    last: np.ndarray,
    head: np.ndarray,
    parsed: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """(spans,) each: which are `closed`, and which `bare`."""
    # By word: it makes a pair with the word before; it heads that pair; it modifies the other of a pair.
    glued, heads_pair, modifier = np.zeros((3, len(words) + 2), dtype=bool)
    pairs = last - first == 1
    glued[last[pairs]] = True
    heads_pair[head[pairs & (head == last)]] = True
    modifier[(first + last - head)[pairs & parsed]] = True
    genitive = words.lemma.among(profile(words.language).word_list("phrase-links")[:1])
    preposition = words.pos.among({"ADP"})
    # The parse calls a preposition before a verb a conjunction.
    before_verb = genitive & words.pos.among({"SCONJ"})
    modifies_last = words.dep.among({"amod"}) & (words.head == np.arange(len(words)) - 1)
    columns = (
        before_verb,
        modifies_last,
        genitive,
        preposition,
        roles.link & ~preposition,
        words.determined,
        words.capital,
        roles.edge,
        roles.noun,
    )
    before_verb, modifies_last, genitive, preposition, conjunction, determined, capital, edge, noun = np.pad(
        columns, [(0, 0), (0, 2)]
    )
    after, beyond = last + 1, last + 2

    def holds(marked: np.ndarray) -> np.ndarray:
        return np.asarray(marked.cumsum()[last] > marked.cumsum()[first])

    # "Exigência de atestados | de capacidade" and "Fundo Nacional | de Saúde" are cut short;
    # "trânsito em julgado | da decisão" is not, nor is "data protection | officer".
    cut = (
        genitive[after]
        & edge[beyond]
        & ~determined[beyond]
        & (holds(roles.link) | capital[last] & capital[beyond])
    )
    cut |= glued[first] | glued[after] & (holds(roles.link) | ~heads_pair[after])
    # So are "omissão no dever | de prestar contas" and "contrato por prazo | determinado".
    cut |= holds(roles.link) & (before_verb[after] | modifies_last[after])
    # And "processing of genetic | or biometric data" and "wording of Article | 5".
    cut |= words.dep[last].among({"amod"}) & (words.head[last] > last)
    numbered = words.capital & np.roll(words.pos.among({"NUM"}), -1)
    cut |= numbered[last] & roles.link[last - 1]
    # So are "desenvolvimento válido | e regular", and the end of a list: "União, | Estados e Municípios".
    cut |= conjunction[after] & ~noun[last] & edge[beyond] & ~noun[beyond]
    cut |= holds(conjunction) & words.form[first - 1].among({","}) & edge[first - 2]
    closed = np.where(first == last, ~modifier[first], ~cut) & ~roles.locution[first]
    return closed, closed & ~(glued[first] | glued[after] | preposition[after] | before_verb[after])


def _roles(words: ParsedWords) -> _Roles:
    listed = profile(words.language).word_list
    own, locution = np.arange(len(words)), _locutions(words)
    preposition = words.lemma.among(listed("phrase-links")) & words.pos.among({"ADP"})
    conjunction = words.lemma.among(listed("phrase-conjunctions"))
    verb, adjective = words.pos.among({"VERB"}), words.pos.among({"ADJ"}) | words.dep.among({"amod"})
    clause = np.isin(own, words.head[words.dep.among(_CLAUSAL)])
    # What stands alone after an article or a preposition is a noun, whatever its tag: "a dispensa".
    opens = words.determined | np.roll(preposition, 1)
    alone = ~np.roll(words.noun | adjective, -1)
    mended = words.content & opens & (verb & words.finite | alone & (adjective | words.participle & ~clause))
    noun = words.noun | mended
    # A verb that has no clause of its own may be a modifier: "coisa julgada", "implementing act".
    modifies = verb & ~clause & (words.participle | np.roll(noun, 1) & ~words.finite)
    empty = listed("phrase-stop")
    edge = words.content & (noun | adjective | modifies) & ~locution
    edge &= ~(words.lemma.among(empty) | words.form.among(empty))
    # A lone capital ends a name: "Sistema S", "vitamin C".
    letter = words.form.where(lambda form: len(form) == 1 and form not in "aeiovxl") & words.capital
    edge |= letter & np.roll(words.noun, 1) & ~np.roll(words.form.among({"$"}), -1)
    # The parse joins with a conjunction only the parts of a name: "Estatuto da Criança e do Adolescente".
    named = words.capital & words.capital[words.head]
    dependant = edge & (words.dep.among(_MODIFIERS) | words.dep.among({"conj"}) & named)
    dependant |= edge & verb & words.dep.among({"acl"}) | preposition | conjunction & named[words.head]
    return _Roles(noun, edge, preposition | conjunction, dependant, locution)


def _locutions(words: ParsedWords) -> np.ndarray:
    """(words,): the content words of the locutions that the language lists."""
    codes, numbers = words.form.codes, {form: code for code, form in enumerate(words.form.values)}
    inside = np.zeros(len(words), dtype=bool)
    entries = [entry.split("_") for entry in profile(words.language).word_list("phrase-locutions")]
    opening = {x: np.flatnonzero(codes == numbers.get(x, -1)) for x in {entry[0] for entry in entries}}
    for entry in entries:
        places = opening[entry[0]]
        places = places[places + len(entry) <= len(words)]
        for step, form in enumerate(entry[1:], 1):
            places = places[codes[places + step] == numbers.get(form, -1)]
        inside[places[:, None] + np.arange(len(entry))] = True
    return np.asarray(inside & words.content)


def _phrases(
    words: ParsedWords, roles: _Roles, first: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Of the runs of `size` words from `first`, those that may be phrases: first, last, head and parsed."""
    places = first[:, None] + np.arange(size)
    heads, link = words.head[places], roles.link[places]
    within = (heads >= places[:, :1]) & (heads <= places[:, -1:]) & (heads != places)
    attached = within & roles.dependant[places]
    may_head = roles.noun[places] & (link.cumsum(axis=1) == 0)
    at = (may_head * (2 - within)).argmax(axis=1)
    head = first + at
    parsed = (attached.sum(axis=1) == size - 1) & (attached.argmin(axis=1) == at)
    parsed &= ~(
        words.dep[places.ravel()].among({"conj"}).reshape(places.shape) & (heads == head[:, None])
    ).any(1)
    name = words.capital[first] & words.capital[first + size - 1]
    good = may_head.any(axis=1) & (parsed | name | (size <= LONGEST_UNPARSED))
    return first[good], first[good] + size - 1, head[good], parsed[good]


def frequency_in_document(doc: np.ndarray, term: np.ndarray) -> np.ndarray:
    """For each occurrence, how often its document has that term: Kaji's local statistics."""
    _, inverse, counts = np.unique(doc << 24 | term, return_inverse=True, return_counts=True)
    return np.asarray(counts[inverse])


def disambiguate(first: np.ndarray, last: np.ndarray, frequency: np.ndarray) -> np.ndarray:
    """Which occurrences no more frequent one cuts across (Kaji et al. 2000; Granada 2011, 3.1.3).

    In "data protection officer", "data protection" rules out "protection officer".
    """
    left, right = overlaps(first, last)
    crossing = (first[left] < first[right]) & (last[left] < last[right])
    left, right = left[crossing], right[crossing]
    preferred = np.ones(len(first), dtype=bool)
    preferred[left[frequency[left] < frequency[right]]] = False
    preferred[right[frequency[right] < frequency[left]]] = False
    return preferred


def _keys(words: ParsedWords, first: np.ndarray, last: np.ndarray) -> Categorical:
    """Each span's lemmas. What was taken for a verb has a verb's lemma, so its form stands for it."""
    mistaken = words.pos.among({"VERB"}) & ~words.dep.among({"amod"})
    names = words.lemma.values + words.form.values
    codes = np.where(mistaken, words.form.codes + len(words.lemma.values), words.lemma.codes)
    # Each distinct run of words is spelt once: as a run that is one word shorter, and its last word.
    runs, rows, run_of = list(names), np.arange(len(first)), codes[first].astype(np.int64)
    for step in range(1, LONGEST):
        rows = rows[last[rows] - first[rows] >= step]
        pairs, longer = np.unique(run_of[rows] << 32 | codes[first[rows] + step], return_inverse=True)
        run_of[rows] = len(runs) + longer
        runs += [f"{runs[pair >> 32]} {names[pair & 0xFFFFFFFF]}" for pair in pairs.tolist()]
    numbering, used = Numbering[str](), Categorical(runs, run_of).compacted()
    keys = numbering.of(used.values).astype(np.int64)
    return Categorical(list(numbering), keys[used.codes])
