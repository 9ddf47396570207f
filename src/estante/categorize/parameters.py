"""Every number that the default and the neural method go by. `docs/categorize.md` describes the steps."""

from dataclasses import dataclass, field

from estante.text.encoder import MAX_TOKENS
from estante.text.features import FeatureParameters
from estante.text.sampling import SamplingParameters


@dataclass(frozen=True, slots=True)
class PredictionParameters:
    """What a fitted model needs of them. They are saved with it."""

    #: ``probabilities = softmax(scores / temperature)``.
    temperature: float = 1.15
    #: ``fit = sigmoid((support - support_midpoint) / support_scale)``; a typical document's support is 1.
    support_midpoint: float = 0.38
    support_scale: float = 0.17
    #: A further category must win this share of the passages, which `Bags.passages` cuts by the next three.
    multi_label_threshold: float = 0.27
    passage_words: int = 20
    max_passages: int = 4
    min_words_to_cut: int = 6
    encoder_tokens: int = MAX_TOKENS


@dataclass(frozen=True, slots=True)
class SorterParameters:
    """In the order of the steps. A `half_…` is the count n at which ``n / (n + half)`` halves a weight."""

    sampling: SamplingParameters = field(default_factory=SamplingParameters)
    features: FeatureParameters = field(default_factory=FeatureParameters)
    prediction: PredictionParameters = field(default_factory=PredictionParameters)
    #: The terms are capped so that neither they nor their weights for all categories outgrow these numbers.
    max_terms: int = 120_000
    max_weights: int = 20_000_000
    #: The dimensions of the latent semantic analysis (LSA); those that seed; those that compare examples.
    lsa_rank: int = 160
    seed_rank: int = 40
    example_rank: int = 60

    #: The seed scores' weights: word vectors, LSA, the category's own words, and the encoder if there is one.
    vector_weight: float = 1.5
    lsa_weight: float = 0.7
    keyword_weight: float = 0.35
    encoder_weight: float = 0.3
    #: Documents in the sample, for LSA's weight; and documents with a phrase, for its place in LSA.
    half_documents: int = 200
    half_phrase_df: int = 3
    #: What the words of a phrase count for alone.
    unigram_weight: float = 0.3
    #: The ridge regression that spreads the examples' errors, and the lead that an example's category keeps.
    example_weight: float = 3.0
    example_penalty: float = 2.0
    max_examples: int = 2_000
    example_margin: float = 6.0

    rounds: int = 16
    #: The seed scores' weight at the start of self-training, and in every round.
    initial_weight: float = 2.0
    anchor_weight: float = 0.66
    #: The log-priors' weight, and the documents added to every category so that none dies out by chance.
    prior_weight: float = 1.35
    prior_smoothing: int = 1
    #: Soft labels are raised to this power before they teach, so that sure documents teach most.
    sharpening: float = 1.5
    #: The part of the last round's labels that stays; without it neighbours swap labels for ever.
    momentum: float = 0.2
    #: The views' weights when they correlate with the labels by `usual_agreement`.
    bayes_view_weight: float = 1.65
    vector_view_weight: float = 1.3
    lsa_view_weight: float = 0.45
    usual_agreement: float = 0.8
    half_documents_per_category: int = 15
    bayes_smoothing: float = 0.1
    vector_penalty: float = 0.8
    lsa_penalty: float = 1.0
    #: Counts and scores are divided by ``share ** balance``, so that large categories do not win by size.
    bayes_balance: float = 0.95
    ridge_balance: float = 1.3
    #: Added to each share, or the noise of an all but empty category would drown the others.
    share_smoothing: float = 0.1

    #: The ridge penalties of the final model and of the neighbours' support; the solver's steps.
    distillation_penalty: float = 0.2
    neighbour_penalty: float = 10.0
    gradient_steps: int = 12
    #: The least part of a document's support that its own words give; its neighbours give the rest.
    min_own_support: float = 0.2
    #: Support is counted against this quantile of the sample's, or against the floor if that is higher.
    support_quantile: float = 0.85
    support_floor: float = 0.5


PARAMETERS = SorterParameters()
