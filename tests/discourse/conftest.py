import pytest

import estante
from estante.api.discourse import analyse_discourse


def analysed(texts, language, **options):
    """The analyses of raw texts, by text."""
    with estante.open_collection(language=language, workers=1) as collection:
        estante.add_documents(collection, [estante.Document(str(n), text) for n, text in enumerate(texts)])
        return {analysis.text: analysis for analysis in analyse_discourse(collection, **options)}


def conllu(*sentences):
    """CoNLL-U from sentences of ``form/lemma/POS/gender and number/head/dep``, to spare the parser."""
    values = {"M": "Gender=Masc", "F": "Gender=Fem", "S": "Number=Sing", "P": "Number=Plur"}
    values["3"] = "Person=3|VerbForm=Fin"
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, lemma, pos, codes, head, dep = word.split("/")
            feats = "|".join(values[code] for code in codes) or "_"
            lines.append("\t".join([str(number), form, lemma or form, pos, "_", feats, head, dep, "_", "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"


#: Five sentences built like those of the thesis's section 5.3.
STORY = (
    "Tobias//PROPN/MS/2/nsubj pescava/pescar/VERB/S3/0/root ././PUNCT//2/punct",
    "As/o/DET/FP/2/det redes/rede/NOUN/FP/4/nsubj lhe/ele/PRON/S/4/iobj custaram/custar/VERB/P3/0/root "
    "um//DET/MS/6/det salário//NOUN/MS/4/obj ././PUNCT//4/punct",
    "A/o/DET/FS/2/det rede//NOUN/FS/4/nsubj maior//ADJ/FS/2/amod pedia/pedir/VERB/S3/0/root "
    "força//NOUN/FS/4/obj ././PUNCT//4/punct",
    "A/o/DET/FS/2/det barraca//NOUN/FS/3/nsubj escondia/esconder/VERB/S3/0/root o//DET/MS/5/det "
    "anzol//NOUN/MS/3/obj e//CCONJ//8/cc o//DET/MS/8/det remo//NOUN/MS/5/conj ././PUNCT//3/punct",
    "Ela/ele/PRON/FS/2/nsubj guardava/guardar/VERB/S3/0/root a/o/DET/FS/4/det isca//NOUN/FS/2/obj "
    "././PUNCT//2/punct",
)


@pytest.fixture(scope="session")
def analyse():
    return analysed


@pytest.fixture
def write_conllu(tmp_path):
    def write(*sentences):
        path = tmp_path / "text.conllu"
        path.write_text(conllu(*sentences or STORY), "utf-8")
        return path

    return write


@pytest.fixture
def read():
    """The analysis of a file that holds one document."""

    def analysis(path, rules="thesis"):
        with estante.open_collection(language="pt", workers=1) as collection:
            estante.add_documents(collection, path)
            (found,) = analyse_discourse(collection, rules=rules)
            return found

    return analysis


@pytest.fixture
def story(read, write_conllu):
    return read(write_conllu())


@pytest.fixture(scope="session")
def links():
    """The links that have an antecedent, as ``anaphor > antecedent`` with any relation but coreference."""

    def describe(analysis):
        return [
            f"{link.anaphor.text} > {link.antecedent.text}"
            + f": {link.relation}" * (link.relation != "coreference")
            for link in analysis.links()
            if link.antecedent
        ]

    return describe
