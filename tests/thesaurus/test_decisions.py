"""What the judges decided, who they are, and how a study grows."""

from collections import Counter
from dataclasses import astuple

import pytest

import estante
from estante import EstanteError
from estante.api import judging
from estante.api.synonyms import rejected_pairs
from estante.api.thesaurus import stored_thesaurus
from estante.thesaurus.judging.decisions import decide
from estante.thesaurus.judging.model import NOT_SIMILAR, NOT_SURE, SIMILAR, Vote
from estante.thesaurus.judging.store import Judgements


def vote(judge, verdict, pair="ab", relation=None):
    return Vote(judge, *pair, *pair, verdict, relation is not None, relation or "")


@pytest.mark.parametrize(
    ("votes", "tally", "outcome"),
    [
        pytest.param(
            [vote("A", SIMILAR), vote("A", SIMILAR, "ba"), vote("B", NOT_SIMILAR)],
            (1, 1, 0),
            None,
            id="one-voice",
        ),
        pytest.param(
            [vote("A", SIMILAR), vote("B", NOT_SURE), vote("C", NOT_SURE)], (1, 0, 2), None, id="doubts-count"
        ),
        pytest.param(
            [vote("A", SIMILAR), vote("B", SIMILAR), vote("C", NOT_SIMILAR)], (2, 1, 0), True, id="most"
        ),
        pytest.param([vote("A", SIMILAR), vote("A", NOT_SIMILAR, "ba")], (0, 0, 1), None, id="both-ways"),
        pytest.param(
            [vote("A", SIMILAR), vote("A", NOT_SIMILAR, "ba", "related")], (0, 1, 0), False, id="review"
        ),
    ],
)
def test_more_than_half_of_the_people_decide(votes, tally, outcome):
    for decision in decide(votes, lambda key, _: key).values():
        assert astuple(decision.tally) == tally
        assert (decision.tally.approves, decision.tally.rejects) == (outcome is True, outcome is False)


def test_a_type_is_seen_from_its_own_end():
    decided = decide(
        [vote("A", SIMILAR, "ab", "broader"), vote("B", SIMILAR, "ba", "narrower")], lambda x, _: x
    )
    assert (decided["a", "b"].relation, decided["b", "a"].relation) == ("broader", "narrower")


def review(collection, *arguments):
    judging.review_link(collection, stored_thesaurus(collection), "Ana", *arguments)


def test_an_approval_accepts_only_the_type_that_was_seen(collection, tmp_path):
    entries = stored_thesaurus(collection).entries(5)
    term, guess = next((x.term.label, link) for x in entries for link in x.links if link.guess)

    def stated():
        estante.export_thesaurus(stored_thesaurus(collection), tmp_path / "t.csv", top=5)
        rows = (line.split(",") for line in (tmp_path / "t.csv").read_text("utf-8").splitlines())
        return next(row[4] for row in rows if row[5:] == [term, guess.label])

    assert stated() == "related"
    review(collection, term, guess.label, SIMILAR, "related")
    assert stated() == "related"
    review(collection, term, guess.label, SIMILAR)
    assert stated() == guess.relation != "related"


def test_approved_links_keep_the_methods_order(collection):
    built = [link.label for link in stored_thesaurus(collection).entry("hospital", 9).links]
    for label in sorted(built[2:]):
        review(collection, "hospital", label, SIMILAR)
    assert [x.label for x in stored_thesaurus(collection).entry("hospital", 9).links] == built[2:] + built[:2]


@pytest.fixture
def pair(collection):
    judging.set_up_study(collection, ["hospital"], ["default"], top=3)
    return "hospital", judging.judging_sheet(collection, "Ana", "hospital")[0].related


def test_search_and_the_thesaurus_drop_the_same_pairs(collection, pair):
    def dropped():
        listed = [link.key for link in stored_thesaurus(collection).dropped("hospital")]
        assert (pair in rejected_pairs(collection)) == (listed == [pair[1]])
        return bool(listed)

    judging.record_verdict(collection, "Ana", *pair, NOT_SIMILAR)
    assert dropped()
    judging.record_verdict(collection, "Rui", *pair, NOT_SURE)
    assert not dropped()
    judging.record_verdict(collection, "Rui", *pair, None)
    assert dropped()
    with estante.edit_thesaurus(collection) as editor:
        editor.link(*pair)
    assert not dropped()


def test_judges_are_renamed_joined_and_removed(collection, pair):
    for judge, verdict in (("Ana", SIMILAR), ("Anna", SIMILAR), ("teste", NOT_SIMILAR)):
        judging.record_verdict(collection, judge, *pair, verdict, f"de {judge}")
    with pytest.raises(EstanteError, match="disagree on 1 pair"):
        estante.rename_judge(collection, "teste", "ana")
    estante.rename_judge(collection, "anna", "ana")
    estante.rename_judge(collection, "Ana", "ANA")
    estante.remove_judge(collection, "Teste")
    assert estante.list_judges(collection) == [estante.JudgeWork("ANA", 1, 1, 0)]
    assert [each.comment for each in estante.judging_results(collection).comments] == ["de Ana\nde Anna"]
    with pytest.raises(EstanteError, match="The judges are: ANA"):
        estante.remove_judge(collection, "teste")


def test_a_study_grows_evenly_and_says_so(collection, pair, caplog):
    before = Judgements(collection.database).proposals()
    with estante.edit_thesaurus(collection) as editor:
        editor.add("zepelim")
    said = judging.extend_study(collection, ["escolas", "zepelim"], ["t1"], 4)
    after = Judgements(collection.database).proposals()
    assert set(before) < set(after)
    sizes = Counter((each.term, each.method) for each in after)
    assert sizes == {(term, method): 4 for term in ("hospital", "escola") for method in ("default", "t1")}
    assert said.startswith(f"{len({(x.term, x.related) for x in after}) - 3} pairs were added")
    assert "t1 has no related term for: zepelim" in caplog.text
    assert judging.extend_study(collection, ["escola"], ["t1"], 2).startswith("Nothing was added")
