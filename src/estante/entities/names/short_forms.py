"""What a name of one word stands for: a surname, a given name, an acronym or an organisation's short name."""

from collections import Counter, defaultdict

from estante.entities.categories import ORGANISATION, PERSON, PLACE
from estante.entities.name_lists import NameLists
from estante.entities.names.context import DEFINED, INITIALS, PART
from estante.entities.names.forms import PARAMETERS, KeyStatistics, Variant, majority
from estante.entities.names.full_names import FullNames
from estante.entities.names.keys import abbreviates, is_distinctive
from estante.entities.names.kinds import usual_category
from estante.text.words import fold

#: Fewer initials than this fit too many people and places.
_TELLING_INITIALS = 3


class ShortForms:
    def __init__(self, forms: KeyStatistics, full: FullNames, lists: NameLists) -> None:
        self._forms, self._full, self._lists = forms, full, lists
        #: For each surname, the documents of the people who have it.
        self._bearers: dict[str, Counter[str]] = defaultdict(Counter)
        for key, kind in forms.kinds.items():
            for word in key.split()[1:] if kind == PERSON else ():
                if word not in lists.given and word not in lists.generations:
                    self._bearers[word][full.root(key)] += forms.documents[key]

    def roots(self, key: str) -> list[str]:
        """The root of each of a key's variants: what its documents mean, else what the others do."""
        uses = self._forms.variants[key]
        if not any(use.context for use in uses) and fold(key) not in self._bearers:
            return [key] * len(uses)
        support: Counter[str] = Counter()
        for use in uses:
            support.update(dict.fromkeys(use.ties(INITIALS, DEFINED), use.documents))
        dependent = self._is_dependent(key, uses)
        meant = [self._acronym_root(use, support) or self._part_root(use, dependent) for use in uses]
        rest = None if all(meant) else self._default_root(key, uses, meant)
        return [root or rest or key for root in meant]

    def _acronym_root(self, use: Variant, support: Counter[str]) -> str | None:
        kinds, documents = self._forms.kinds, self._forms.documents
        if defined := [full for full in use.ties(DEFINED) if full in kinds]:
            return self._full.root(max(defined, key=documents.__getitem__))

        def is_likely(full: str) -> bool:
            """Initials agree by chance too, so it takes a habit, or names of one kind and like frequency."""
            if kinds.get(full) in (PERSON, PLACE) and len(use.key) < _TELLING_INITIALS:
                return False
            if support[full] >= PARAMETERS.habit and PARAMETERS.outnumbered * support[full] >= min(
                documents[full], documents[use.key]
            ):
                return True
            frequent = PARAMETERS.outnumbered * documents[full] >= documents[use.key]
            return frequent and kinds.get(full) == kinds[use.key]

        roots = {self._full.root(full) for full in use.ties(INITIALS) if is_likely(full)}
        return roots.pop() if len(roots) == 1 else None

    def _part_root(self, use: Variant, dependent: bool) -> str | None:
        kinds, word = self._forms.kinds, fold(use.key)
        tied = [full for full in use.ties(PART) if full in kinds]
        people = [x for x in tied if kinds[x] == PERSON and abbreviates([word], x.split(), self._lists)]
        # The initials of one person are not the surname of another, as in a span "Forasteiro FHC".
        if (
            people
            and not self._is_initials(use.key)
            and (dependent or PERSON in (use.category, kinds[use.key]))
        ):
            return self._full.unique_root(people)
        organisations = [full for full in tied if kinds[full] == ORGANISATION]
        if not dependent and not self._is_sort(word):
            designated = {word, *self._lists.designators}.issuperset
            organisations = [x for x in organisations if kinds[use.key] != PLACE and designated(x.split())]
        return self._full.unique_root(organisations)

    def _is_sort(self, word: str) -> bool:
        """Whether a word says what sort of organisation a name is, as "Tribunal" and "Bank" do."""
        return ORGANISATION in (self._lists.first_words.get(word), self._lists.last_words.get(word))

    def _is_initials(self, key: str) -> bool:
        spelt = (use.documents for use in self._forms.variants[key] if use.ties(INITIALS, DEFINED))
        return key.isupper() and sum(spelt) >= PARAMETERS.habit

    def _is_dependent(self, key: str, uses: list[Variant]) -> bool:
        """Whether a word seldom occurs without a fuller name, as a surname does."""
        if fold(key) in self._lists.places:
            return False
        tied = sum(use.documents for use in uses if use.ties(PART))
        return tied >= max(PARAMETERS.habit, PARAMETERS.dependence * self._forms.documents[key])

    def _default_root(self, key: str, uses: list[Variant], meant: list[str | None]) -> str | None:
        """What a word means in the documents that do not explain it."""
        if fold(key) in self._lists.places and self._forms.kinds[key] == PLACE:
            return None
        votes: Counter[str] = Counter()
        for use, root in zip(uses, meant, strict=True):
            if root:
                votes[root] += use.documents
        bare = [use for use, root in zip(uses, meant, strict=True) if not root]
        explained, unexplained = votes.total(), sum(use.documents for use in bare)
        if not is_distinctive(key, self._lists) or self._is_sort(fold(key)):
            habitual = explained >= max(PARAMETERS.well_known, unexplained)
            root = majority(votes, PARAMETERS.common_consensus) if habitual else None
        else:
            if usual_category(bare) == PERSON:
                votes.update(self._bearers.get(fold(key), {}))
            root = majority(votes, PARAMETERS.consensus)
        if root is None or any(root in map(self._full.root, use.ties(DEFINED, INITIALS)) for use in uses):
            return root
        if self._forms.kinds[root] != PERSON:
            return root if usual_category(bare) != PERSON or explained > unexplained else None
        # A town called Washington is not the man, nor is a famous Müller one who is named in full once.
        alike = usual_category(bare) == PERSON or explained > PARAMETERS.outnumbered * unexplained
        named = self._full.documents[root]
        reach = PARAMETERS.outnumbered * (PARAMETERS.outnumbered if named >= PARAMETERS.well_known else 1)
        return root if alike and reach * named >= unexplained else None
