"""Every number that the default and the neural method go by. `docs/methods/categorize.md` has the steps.

A `half_…` is the count n at which ``n / (n + half)`` halves a weight. C is the number of categories.
"""

from dataclasses import dataclass, field

from estante.text.boilerplate import BoilerplateParameters
from estante.text.encoder import MAX_TOKENS
from estante.text.features import FeatureParameters
from estante.text.sampling import SamplingParameters


@dataclass(frozen=True, slots=True)
class PredictionParameters:
    """What a fitted model needs of them. They are saved with it."""

    #: Two words match by as much as their cosine is above this.
    match_floor: float = 0.15
    #: A keyword's match counts above this share of its mean, and saturates: ``tanh(gain * match / typical)``.
    match_baseline: float = 0.7
    match_gain: float = 1.2
    #: ``probabilities = softmax(knee * asinh(scores / knee) / (temperature + temperature_slope * log C))``.
    #: Beyond the knee a score counts by its log, for a high one is often an echo among near neighbours.
    knee: float = 4.2
    temperature: float = 0.84
    temperature_slope: float = 0.128
    #: A document unlike those that its category was learned from has its scores multiplied by ``(cosine to
    #: their centroid / familiar) ** novelty_power``. Familiar is this share of the median, or the cap.
    familiar_share: float = 0.85
    max_familiar: float = 0.55
    novelty_power: float = 0.7
    #: Below this quantile of the sample's ``cosine / familiar``, or the cap, it loses log odds of fit too.
    novelty_quantile: float = 0.02
    max_novelty_threshold: float = 0.65
    novelty_weight: float = 20.0
    #: In the log odds of fitting, the weight of a document's own cosine to its category's description.
    cosine_weight: float = 16.0
    #: ``fit = sigmoid(offset + slope * odds)``, with one slope above 0 and one below. A document that hardly
    #: fits still has its category right more often than not.
    fit_offset: float = 0.66
    fit_slope: float = 2.5
    misfit_slope: float = 0.42
    #: A nested catch-all takes the documents below these log odds of fitting, or below this quantile's.
    sibling_odds: float = 1.8
    sibling_quantile: float = 0.3
    #: Those odds gain ``weight * (match / typical - midpoint)``, by the match with the sibling's own words;
    #: typical is this quantile of the sibling's documents.
    sibling_match_weight: float = 5.0
    sibling_match_midpoint: float = 0.55
    sibling_match_quantile: float = 0.75
    #: A category's *height* is its score above the median one, against that of a typical best category. A
    #: regression learns which documents have each above the first number; the two must sum to the second.
    multi_label_height: float = 0.45
    multi_label_threshold: float = 0.75
    #: Half of that height is the best passage's; `Bags.passages` cuts them by these.
    passage_words: int = 40
    max_passages: int = 3
    min_words_to_cut: int = 10
    encoder_tokens: int = MAX_TOKENS
    #: A text is encoded anew, without its boilerplate, if that is this share of so many opening words.
    reencoding_share: float = 0.3
    reencoding_words: int = 50


@dataclass(frozen=True, slots=True)
class GraphParameters:
    """The latent semantic analysis (LSA) of the sample, and its graph of nearest neighbours."""

    lsa_rank: int = 100
    neighbours: int = 10
    #: Neighbours are sought within parts of this many documents for each category, kept within the bounds.
    partition_per_category: int = 200
    partition_bounds: tuple[int, int] = (2_400, 5_000)
    #: Similarity is this share of the cosine in LSA and the rest of that in the vectors, plus the tf-idf
    #: product over the terms of at most `rare_df` documents, which LSA misses.
    lsa_share: float = 0.35
    rare_df: int = 60
    #: A document's sample weight is one over the number of those this similar to it, itself included.
    duplicate_similarity: float = 1.1
    #: Documents at the origin counted into the mean vector, so that a small sample keeps its subject.
    centre_smoothing: int = 20


@dataclass(frozen=True, slots=True)
class SeedParameters:
    """The first scores, from the scheme's text."""

    #: The parts of a description, beside the name's 1. Exclusions count against.
    ancestor_weight: float = 0.4
    definition_weight: float = 1.0
    exclusion_weight: float = 0.3
    #: What a function word or a number weighs in a description: "Card not working", "Xbox 360".
    function_word_weight: float = 0.4
    #: However many words describe a category, together they match no more than this many would.
    max_keywords: int = 16

    #: The signals, beside the 1 of the word vectors' cosine: soft matches, tf-idf, LSA, contexts, encoder.
    match_weight: float = 0.7
    term_weight: float = 0.35
    lsa_weight: float = 0.3
    context_weight: float = 0.3
    encoder_weight: float = 1.0
    #: A keyword's matches are divided by their mean to this power.
    match_idf_power: float = 0.25
    lsa_rank: int = 60
    #: Documents in the sample, for the signals learned from it; and documents with a term, for its context.
    half_documents: int = 200
    half_term_df: int = 3
    #: The part of each category's mean score that is taken off: it tames those that are near everything.
    hubness_correction: float = 0.2
    #: Each row is divided by ``(its deviation + smoothing) ** power``, so that weak evidence counts too.
    row_scaling_power: float = 0.3
    row_scaling_smoothing: float = 0.1


@dataclass(frozen=True, slots=True)
class TrainingParameters:
    """Self-training."""

    rounds: int = 11
    #: The views' weights, beside the seeds' 1; halved in a sample of ``half_documents + half_per_category C``
    bayes_weight: float = 3.4
    ridge_weight: float = 1.7
    graph_weight: float = 1.1
    half_documents: int = 320
    half_per_category: int = 18
    #: Two more views help with broad categories, and one with narrow ones. Between these two numbers of
    #: categories the first give way to the last.
    lsa_weight: float = 0.45
    centroid_weight: float = 0.35
    consensus_weight: float = 1.0
    few_categories: int = 12
    many_categories: int = 36
    #: With more categories than this, the consensus leaves out soft labels below the next, to stay quick.
    max_dense_categories: int = 250
    min_label: float = 0.01
    #: The documents that a category's description counts for in its centroid.
    centroid_smoothing: float = 3.0
    #: The spread of the scores at the start and in every round.
    initial_scale: float = 1.2
    scale: float = 2.2
    #: The log-priors' weight, and the documents added to every category so that none dies out by chance.
    prior_weight: float = 1.1
    prior_smoothing: float = 2.0
    #: Soft labels are raised to this power before they teach, so that sure documents teach most.
    sharpening: float = 1.5
    #: The part of the last round's labels that stays; without it neighbours swap labels for ever.
    momentum: float = 0.2
    #: Counts and scores are divided by ``share ** balance``, so that large categories do not win by size.
    bayes_balance: float = 0.95
    ridge_balance: float = 1.3
    graph_balance: float = 0.5
    #: Added to each share, or the noise of an all but empty category would drown the others.
    share_smoothing: float = 0.1
    bayes_smoothing: float = 0.1
    #: Naive Bayes learns from each document's best few categories, so that its cost hardly grows with C.
    bayes_top: int = 2
    ridge_penalty: float = 0.8
    lsa_penalty: float = 1.0


@dataclass(frozen=True, slots=True)
class RelevanceParameters:
    """Whether a document fits the scheme at all. A *typical* value is the sample's `typical_quantile`."""

    typical_quantile: float = 0.75
    #: The background class's seed score, as a share of a typical best one; the rounds in which it competes.
    background_share: float = 0.35
    rounds: int = 5
    #: Documents in the sample, for the neighbours' part in a document's evidence.
    half_documents: int = 150
    #: The log odds of belonging: by the margin over the background, the seeds' support, and against log C.
    margin_weight: float = 0.45
    support_weight: float = 2.0
    category_penalty: float = 0.65
    #: Support is counted against this quantile of the sample's, or against the floor if that is higher.
    support_quantile: float = 0.85
    support_floor: float = 0.5
    #: The scheme suits the sample by ``sigmoid((typical cosine - midpoint - slope * log C) / scale)``: the
    #: nearest of many descriptions is near by chance. A document's own cosine counts, less the handicap.
    cosine_midpoint: float = 0.145
    cosine_slope: float = 0.052
    cosine_scale: float = 0.022
    cosine_handicap: float = 0.15
    #: An outlier does not belong, and has less than this share of the typical cosine.
    outlier_cosine: float = 0.55
    #: Up to the first share, outliers are more likely a vaguely named category's documents, and teach in
    #: full; from the second they hardly do.
    few_outliers: float = 0.15
    many_outliers: float = 0.24
    #: A document teaches in full if it is no outlier with this probability, and never by less than the next.
    full_weight_probability: float = 0.7
    min_weight: float = 0.03


@dataclass(frozen=True, slots=True)
class DistillationParameters:
    """The ridge regression that turns the sample's scores into a model."""

    #: The seeds' share in the weights from which it starts.
    anchor_weight: float = 0.7
    penalty: float = 0.2
    gradient_steps: int = 12
    #: That of the regressions on vectors alone: for documents in another language, and for further labels.
    dense_penalty: float = 1.0
    #: The probability of fitting is kept this far from 0 and 1 before its log odds are taken.
    fit_clip: float = 0.002
    #: Added to them. It sets the balance of `allow_none` between strays kept and members left out.
    fit_intercept: float = -0.6


@dataclass(frozen=True, slots=True)
class SorterParameters:
    """In the order of the steps."""

    sampling: SamplingParameters = field(default_factory=SamplingParameters)
    boilerplate: BoilerplateParameters = field(default_factory=BoilerplateParameters)
    features: FeatureParameters = field(default_factory=FeatureParameters)
    graph: GraphParameters = field(default_factory=GraphParameters)
    seeds: SeedParameters = field(default_factory=SeedParameters)
    training: TrainingParameters = field(default_factory=TrainingParameters)
    relevance: RelevanceParameters = field(default_factory=RelevanceParameters)
    distillation: DistillationParameters = field(default_factory=DistillationParameters)
    prediction: PredictionParameters = field(default_factory=PredictionParameters)
    #: Caps on the terms, on terms times categories, and on the documents that teach times categories.
    max_terms: int = 120_000
    max_weights: int = 16_000_000
    max_scores: int = 6_000_000
    #: A cap on the documents that teach times the scheme's distinct words.
    max_matches: int = 30_000_000


PARAMETERS = SorterParameters()
