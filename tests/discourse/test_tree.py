"""The engine and the thesis's rules, on analysed text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from estante.discourse import mentions as m
from estante.discourse.lexicon import ANY_ANIMACY, lexicon_for
from estante.discourse.mentions import Mention
from estante.discourse.rules.full import FullRules
from estante.discourse.rules.thesis import ThesisRules
from estante.discourse.structure import Structure, structures, to_table
from estante.discourse.tree import BASIC, REACH, SEGMENT_MENTIONS, Segment, Tree, compose, interpret

RULES = {"full": lambda: FullRules(lexicon_for("pt")), "thesis": ThesisRules}


def mention(term, kind=m.BARE, sentence=0, place=0, gender=1, number=1, role=m.SUBJECT):
    edges = (place,) * 7
    return Mention(kind, role, sentence, *edges, term, term, gender, number, ANY_ANIMACY)


def built(sentences, rules):
    """The structure of sentences given as (term, kind, gender, number) tuples."""
    found = [
        (
            number,
            [
                mention(term, kind, number, 1000 * number + n, *rest)
                for n, (term, kind, *rest) in enumerate(words)
            ],
        )
        for number, words in enumerate(sentences)
    ]
    return Structure.of(*interpret(found, RULES[rules]()))


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        pytest.param("ab xy", "ac xz", ("elaboration", "a", "x"), id="both-foci-stay"),
        pytest.param("ab ", "ac zx", ("elaboration", "a", "z"), id="a-null-implicit-focus-equals-any"),
        pytest.param("ab xy", "ac zx", ("topic-maintenance", "", "xy"), id="only-the-explicit-stays"),
        pytest.param("ab xy", "ca xz", ("topic-change", "ab", "x"), id="only-the-implicit-stays"),
        pytest.param("ab ", "ca z", ("topic-change", "ab", "z"), id="the-new-implicit-focus-is-inherited"),
        pytest.param("ab xy", "ca zx", ("subject-change", "ab", "xy"), id="neither-stays"),
        pytest.param("ab xy", " ", ("subject-change", "ab", "xy"), id="a-sentence-without-nouns"),
    ],
)
def test_algorithm_6(left, right, expected):
    one, other = (
        Segment(BASIC, *(tuple(map(mention, terms)) for terms in side.split(" "))) for side in (left, right)
    )
    made = compose(one, other, lambda a, b: a.term == b.term)
    assert (
        made.type,
        *("".join(it.term for it in terms) for terms in (made.explicit, made.implicit)),
    ) == expected


def test_the_links_of_the_story(story, links):
    assert links(story) == [
        "lhe > Tobias",
        "A rede maior > As redes: member-of",
        "o anzol > Tobias",
        "o remo > Tobias",
        "Ela > A barraca",
        "a isca > A barraca",
    ]
    assert [link.anaphor.text for link in story.links() if link.relation == "accommodation"] == [
        "As redes",
        "A barraca",
    ]


def test_the_tree_of_the_story(story):
    rows = [
        (node.id, node.type, node.depth, node.visible, node.explicit, node.implicit) for node in story.tree()
    ]
    assert rows == [
        ("SC3", "topic-change", 0, True, ("Tobias",), ("Tobias",)),
        ("SC1", "topic-change", 1, False, ("Tobias",), ("Tobias",)),
        ("SB1", "basic", 2, False, ("Tobias",), ()),
        ("SC2", "topic-maintenance", 2, False, (), ("Tobias",)),
        ("SB2", "basic", 3, False, ("rede", "lhe", "salário"), ("Tobias",)),
        ("SB3", "basic", 3, False, ("rede", "força"), ("rede",)),
        ("SC4", "subject-change", 1, True, ("barraca", "anzol", "remo"), ("Tobias", "Tobias")),
        ("SB4", "basic", 2, False, ("barraca", "anzol", "remo"), ("Tobias", "Tobias")),
        ("SB5", "basic", 2, True, ("ela", "isca"), ("barraca", "barraca")),
    ]


def test_the_opening_of_a_tree_is_the_tree_of_the_opening(story):
    shape = [(node.id, node.left, node.right, node.visible) for node in story.tree(2)]
    assert shape == [("SC1", "SB1", "SB2", True), ("SB1", None, None, False), ("SB2", None, None, True)]


def test_the_search_for_a_point_of_interpretation_is_bounded():
    tree = Tree(lambda one, other: True)
    for depth in range(500):
        tree.attach(Segment(BASIC, (), ()), max(depth - 1, 0))
    assert [depth for depth, _ in tree.visible()] == [*range(499, 499 - REACH, -1), 0]


@pytest.mark.parametrize("rules", RULES)
def test_a_tree_deeper_than_the_stack_is_built_and_walked(rules):
    assert max(built([[(f"n{n}", m.BARE)] for n in range(3000)], rules).depths()) == 2999


@pytest.mark.parametrize("rules", RULES)
def test_an_endless_sentence_is_read_as_several_segments(rules):
    structure = built([[("n", m.BARE)] * (2 * SEGMENT_MENTIONS + 1)], rules)
    assert structure.sentence == [0, 0, -1, 0, -1]


WORDS = st.tuples(
    st.sampled_from(["carro", "motor", "motorista", "multidão", "pessoa"]),
    st.integers(m.ELLIPSIS, m.COORDINATION),
    st.integers(1, 3),
    st.integers(1, 3),
    st.integers(m.SUBJECT, m.MODIFIER),
)


@given(st.lists(st.lists(WORDS, max_size=5), min_size=1, max_size=12), st.sampled_from(list(RULES)))
def test_any_text_gives_one_binary_tree_with_its_sentences_in_order(sentences, rules):
    structure = built(sentences, rules)
    order = structure.top_down()
    assert sorted(order) == list(range(2 * len(sentences) - 1))
    assert [structure.sentence[node] for node in order if structure.left[node] < 0] == list(
        range(len(sentences))
    )
    assert all(antecedent < index for index, antecedent in enumerate(structure.antecedent))
    assert list(structures(to_table([1, 2], [structure] * 2).slice(1, 1))) == [structure]
