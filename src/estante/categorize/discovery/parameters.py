"""Every number that discovery adds to the sorter's. `docs/methods/discover.md` describes the steps."""

from dataclasses import dataclass, field

from estante.categorize.parameters import GraphParameters


@dataclass(frozen=True, slots=True)
class PileParameters:
    """The space in which documents are clustered."""

    graph: GraphParameters = field(default_factory=GraphParameters)
    #: A word's vector is weighted by ``(topicality + floor * median) ** power``.
    topicality_power: float = 0.4
    topicality_floor: float = 0.3
    #: Documents without a neighbour's likeness counted in with a word's own, so that a rare word is modest.
    topicality_smoothing: int = 3
    #: The share of LSA beside the vectors, and the steps of smoothing over the graph.
    lsa_share: float = 0.3
    smoothing_steps: int = 5
    #: The principal axes kept for k groups: ``axes_per_group * k + min_axes``, up to `max_axes`.
    axes_per_group: int = 3
    min_axes: int = 10
    max_axes: int = 128


@dataclass(frozen=True, slots=True)
class GroupingParameters:
    """How many groups there are, and which documents are in each."""

    #: Fewer distinct documents are refused, as are more groups.
    min_documents: int = 20
    max_count: int = 500
    #: The count is sought from the first to the root of the documents, by this ratio, up to the last.
    min_chosen: int = 4
    count_ratio: float = 1.25
    max_chosen: int = 60
    #: It has the best ``silhouette - count_penalty * log(count)``: finer groups are tighter in any pile.
    count_penalty: float = 0.08
    #: k groups are merged from ``fine_per_group * k + fine_extra`` fine ones, of so many documents or more.
    fine_per_group: int = 2
    fine_extra: int = 20
    min_fine_size: int = 4
    #: The rounds of self-training on the fine groups, and on the merged ones.
    fine_rounds: int = 4
    rounds: int = 8
    #: From this many groups they are gathered under ``parents_per_root * sqrt(count)`` parents.
    min_nested: int = 6
    parents_per_root: float = 1.5

    #: A document is among those that a scheme misses if this share of its neighbourhood fits nothing.
    missed_share: float = 0.5
    #: Their fine groups are merged while their centroids have this cosine.
    same_subject: float = 0.25
    #: A new category needs this many documents, this share of the pile, and this share of missed ones.
    min_new: int = 5
    min_new_share: float = 0.005
    min_new_missed: float = 0.3


@dataclass(frozen=True, slots=True)
class NamingParameters:
    """The phrases that name and describe a group."""

    #: Phrases come from the documents' openings, this many characters in all, and each at least the next.
    characters: int = 1_500_000
    min_opening: int = 200
    #: The most words of a name, links included; and the phrases of each group that are weighed.
    max_length: int = 4
    shortlist: int = 60
    #: ``merit = F^coverage_power * closeness^closeness_power * nominality^nominality_power * wholeness``.
    coverage_power: float = 1.0
    closeness_power: float = 2.0
    nominality_power: float = 0.7
    min_closeness: float = 0.05
    min_nominality: float = 0.02
    #: The factor for a phrase of several words, which says more; and for a proper name, which says less.
    phrase_bonus: float = 1.7
    proper_penalty: float = 0.6
    #: A phrase is a fragment as far as one longer phrase has above this share of its occurrences.
    fragment_share: float = 0.4
    #: A phrase is written in lower case if this share of its occurrences are.
    lower_share: float = 0.25
    #: A parent is named by one phrase if every child has it at least this share as often as the parent does.
    spanning_share: float = 0.35
    #: The words that describe a group.
    words: int = 20


@dataclass(frozen=True, slots=True)
class DiscoveryParameters:
    """In the order of the steps."""

    pile: PileParameters = field(default_factory=PileParameters)
    grouping: GroupingParameters = field(default_factory=GroupingParameters)
    naming: NamingParameters = field(default_factory=NamingParameters)


PARAMETERS = DiscoveryParameters()
