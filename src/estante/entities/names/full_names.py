"""Which names of several words are one person's, or one organisation's."""

from collections import Counter, defaultdict

from estante.entities.categories import ORGANISATION, PERSON
from estante.entities.name_lists import NameLists
from estante.entities.names.context import BESIDE, PART
from estante.entities.names.forms import PARAMETERS, KeyStatistics, Variant, majority
from estante.entities.names.keys import abbreviates, is_distinctive

#: Two words that are in more names than this identify none of them.
_CROWD = 30


class FullNames:
    """The root of each key of several words: the fullest form of its name."""

    def __init__(self, forms: KeyStatistics, lists: NameLists) -> None:
        self._forms, self._lists = forms, lists
        self._roots: dict[str, str] = {}
        #: The documents of a root with all the keys that have joined it.
        self.documents = forms.documents.copy()
        #: The people whose names begin with two words, end with them, or begin and end with them.
        self._people: dict[tuple[str, str], list[str]] = defaultdict(list)
        # The longest go first, so that every fuller name already has its root.
        for key in sorted((key for key in forms.kinds if " " in key), key=lambda key: (-len(key), key)):
            pairs, is_person = self._pairs(key), forms.kinds[key] == PERSON
            if root := self._collection_root(key, pairs, is_person):
                self._roots[key] = root
                self.documents[root] += forms.documents[key]
            if is_person:
                for pair in pairs:
                    self._people[pair].append(key)

    def root(self, key: str) -> str:
        return self._roots.get(key, key)

    def root_of(self, variant: Variant) -> str:
        """A name that is not always short for another may be so in some documents."""
        if variant.key in self._roots or not variant.context:
            return self.root(variant.key)
        return self._document_root(variant, self._cannot_link(variant.key)) or variant.key

    def unique_root(self, candidates: list[str]) -> str | None:
        """The root, if a document's fuller names are all of one name. A stray span does not count."""
        if len(candidates) > 1:
            strays = {x for x in candidates for other in candidates if self._is_stray(x, other)}
            candidates = [key for key in candidates if key not in strays]
        if len(roots := set(map(self.root, candidates))) > 1:
            fullest = max(candidates, key=len)
            if all(
                self._is_compatible(key, fullest) and fullest not in self._cannot_link(key)
                for key in candidates
            ):
                return self.root(fullest)
        return roots.pop() if len(roots) == 1 else None

    def _pairs(self, key: str) -> set[tuple[str, str]]:
        """Links are passed over, as "da Silva" ends too many names to find any."""
        words = [word for word in key.split() if word not in self._lists.links.values()]
        words = words if len(words) > 1 else key.split()
        return {(words[0], words[1]), (words[-2], words[-1]), (words[0], words[-1])}

    def _collection_root(self, key: str, pairs: set[tuple[str, str]], is_person: bool) -> str | None:
        """The name that a key stands for in every document."""
        uses, documents = self._forms.variants[key], self._forms.documents
        elsewhere = [full for pair in pairs for full in self._people.get(pair, ())]
        if not elsewhere and not any(use.context for use in uses):
            return None
        apart, votes = self._cannot_link(key), Counter[str]()
        for use in uses:
            if root := self._document_root(use, apart):
                votes[root] += use.documents
        explained = votes.total()
        if is_person and not is_distinctive(key, self._lists):
            habitual = explained >= max(PARAMETERS.well_known, documents[key] / PARAMETERS.outnumbered)
            return majority(votes, PARAMETERS.common_consensus) if habitual else None
        for full in sorted(set(elsewhere)) if is_person and len(elsewhere) <= _CROWD else ():
            if (
                self._is_compatible(key, full)
                and not self._is_stray(full, key)
                and self._links_across_documents(key, full)
            ):
                votes[self.root(full)] += documents[full]
        root = majority(votes, PARAMETERS.consensus)
        return None if root in {self.root(full) for full in apart} else root

    def _document_root(self, use: Variant, apart: set[str]) -> str | None:
        """The name that a variant's own documents mean by it."""
        tied = (full for full in use.ties(PART, BESIDE) if full in self._forms.kinds)
        candidates = [x for x in tied if self._is_compatible(use.key, x) and not self._is_stray(x, use.key)]
        return None if apart.intersection(candidates) else self.unique_root(candidates)

    def _cannot_link(self, key: str) -> set[str]:
        """The fuller names that share sentences with a key too often to be the same person's."""
        balance: Counter[str] = Counter()
        for use in self._forms.variants[key]:
            if use.context:
                balance.update(dict.fromkeys(use.ties(BESIDE), PARAMETERS.outnumbered * use.documents))
                balance.subtract(dict.fromkeys(use.ties(PART), use.documents))
        return {
            full for full, count in balance.items() if count >= 0 and self._forms.kinds.get(full) == PERSON
        }

    def _is_compatible(self, short: str, full: str) -> bool:
        kinds, words, whole = self._forms.kinds, short.split(), full.split()
        if kinds[full] == PERSON:
            return kinds[short] == PERSON and abbreviates(words, whole, self._lists)
        designated = set(whole) - set(words) <= self._lists.designators
        return kinds[full] == kinds[short] == ORGANISATION and designated and set(words) <= set(whole)

    def _is_stray(self, full: str, short: str) -> bool:
        """Whether a rare span adds to a well-known name, before or after it, what is no part of a name."""
        documents, words, whole = self._forms.documents, short.split(), full.split()
        if self._forms.kinds[short] != PERSON or not set(words) < set(whole):
            return False
        before, after = whole[: whole.index(words[0])], whole[len(whole) - whole[::-1].index(words[-1]) :]
        if before and before[-1] in self._lists.stop and before[0] not in self._lists.given:
            return documents[short] >= documents[full]  # "Executivo de Cavaco Silva"
        if documents[short] <= PARAMETERS.outnumbered * documents[full]:
            return False
        if before and (before[0] not in self._lists.given or words[0] in self._lists.given):
            return True
        return bool(after) and after[-1] not in self._lists.common and after[0] not in self._lists.stop

    def _links_across_documents(self, short: str, full: str) -> bool:
        """Whether two names are one though no document has both: by surnames, initials, or renown."""
        if full.endswith(f" {short}") or all(
            len(word) == 1 for word in set(full.split()) - set(short.split())
        ):
            return True
        return max(self._forms.documents[short], self._forms.documents[full]) >= PARAMETERS.well_known
