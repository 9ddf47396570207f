"""Every number that discovery adds to the sorter's. `docs/methods/discover.md` describes the steps."""

from dataclasses import dataclass, field

from estante.categorize.parameters import GraphParameters, TrainingParameters


@dataclass(frozen=True, slots=True)
class PileParameters:
    """The space in which documents are clustered."""

    graph: GraphParameters = field(default_factory=GraphParameters)
    #: A word's vector is weighted by ``(topicality + floor * median) ** power``.
    topicality_power: float = 0.4
    topicality_floor: float = 0.3
    #: Documents without a neighbour's likeness counted in with a word's own, so that a rare word is modest.
    topicality_smoothing: int = 3
    #: It is also divided by its idf to this power: a subject's common words outweigh a story's rare ones.
    idf_discount: float = 0.6
    #: The weights of LSA and of the encoder, beside the word vectors' 1.
    lsa_weight: float = 0.65
    encoder_weight: float = 1.5
    #: See `shared_axes`.
    whitening_penalty: float = 0.2
    correlation_power: float = 2.0
    #: The weight of the rare terms in the graph on those axes, and the steps of smoothing over it.
    rare_weight: float = 0.75
    smoothing_steps: int = 10
    plain_steps: int = 5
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
    #: It has the best ``silhouette - count_penalty * log(count) - size_penalty * count / documents``: finer
    #: groups are tighter in any pile, and small ones by chance.
    count_penalty: float = 0.08
    size_penalty: float = 2.5
    #: The steps of k-means that each count's groups are given before they are measured.
    trial_steps: int = 4
    #: k groups are merged from ``fine_per_group * k + fine_extra`` fine ones, of so many documents or more.
    fine_per_group: int = 2
    fine_extra: int = 20
    min_fine_size: int = 4
    #: In finding them, the wide axes count for more, since broad subjects lie along those.
    axis_emphasis: float = 0.5
    #: Self-training trusts its views more than in sorting, for here the seeds are no person's words.
    training: TrainingParameters = field(
        default_factory=lambda: TrainingParameters(
            rounds=14,
            bayes_weight=7,
            ridge_weight=3.4,
            graph_weight=2.2,
            half_documents=50,
            half_per_category=0,
        )
    )
    #: It lets a large group swallow a small one, so a group left with less than this share is restored.
    min_kept_share: float = 0.5
    #: If the sorter leaves any of the groups asked for empty, others are cut instead, up to this many times.
    recuts: int = 2
    #: From this many groups they are gathered under ``parents_per_root * sqrt(count)`` parents.
    min_nested: int = 6
    parents_per_root: float = 2.0
    #: A group with less than this cosine to its siblings stands alone.
    min_kinship: float = 0.1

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
    max_length: int = 5
    shortlist: int = 60
    #: ``merit = F ** coverage_power * closeness ** closeness_power * nominality * wholeness``.
    coverage_power: float = 0.75
    closeness_power: float = 2.5
    min_closeness: float = 0.05
    min_nominality: float = 0.02
    #: Towards nominality: what an occurrence counts if a content word follows it, what a phrase has before
    #: any is seen, and the factor for one that ends as a verb does.
    unpaused: float = 0.25
    prior_nominality: float = 0.2
    verb_penalty: float = 0.3
    #: A word is one that people head categories with if this share of its forms are; its factor is the next.
    subject_share: float = 0.2
    subject_bonus: float = 3.0
    #: The factor for a phrase of several words, which says more; and for a proper name, which says less.
    phrase_bonus: float = 1.5
    proper_penalty: float = 0.45
    #: A phrase is a fragment as far as one longer phrase has above this share of its occurrences.
    fragment_share: float = 0.4
    #: A phrase is written in lower case if this share of its occurrences are.
    lower_share: float = 0.25
    #: The share of the pile's mean vector that is taken from a group's, to leave what the group means.
    centring: float = 0.5
    #: A phrase spans a child that has it this share as often as the parent does. One of the parent's best few
    #: names it alone if it spans this share of its documents; otherwise two are joined.
    spanning_share: float = 0.4
    parent_shortlist: int = 4
    min_spanned: float = 0.75
    #: In such a pair, the factor for each word of a phrase after its first.
    pair_length_penalty: float = 0.65
    #: The phrases that describe a group: how many, how long, and how far one may lie within a longer one.
    words: int = 20
    max_word_length: int = 3
    max_continued: float = 0.7


@dataclass(frozen=True, slots=True)
class DiscoveryParameters:
    """In the order of the steps."""

    pile: PileParameters = field(default_factory=PileParameters)
    grouping: GroupingParameters = field(default_factory=GroupingParameters)
    naming: NamingParameters = field(default_factory=NamingParameters)


PARAMETERS = DiscoveryParameters()
