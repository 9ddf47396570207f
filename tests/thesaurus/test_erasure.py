import estante
from estante.thesaurus.erasure import withdrawal
from estante.thesaurus.judging.model import SIMILAR, Proposal
from estante.thesaurus.judging.store import Judgements


def test_only_unjudged_terms_that_no_other_document_has_are_withdrawn(caplog):
    texts = {"gone": "A ﬁança, o se\xadgredo, a multa e a lei.", "kept": "A lei e a nor\xadma."}
    with estante.open_collection(language="pt") as collection:
        estante.add_documents(collection, [estante.Document(*each) for each in texts.items()])
        store, related = Judgements(collection.database), ["fiança", "segredo", "multa", "norma"]
        store.propose(Proposal("lei", each, "t1", 1, "lei", each) for each in related)
        store.record("Ana", "lei", "multa", SIMILAR, None)
        withdrawal(collection, ["gone"])()
        assert store.labels() == {"lei", "multa", "norma"}
    assert "verdicts: multa." in caplog.text
