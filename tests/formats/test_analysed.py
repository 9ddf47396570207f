import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estante.errors import EstanteError, InputError
from estante.formats.analysed import looks_analysed
from estante.formats.analysed.assembly import in_cycle, load_words
from estante.formats.readers import Source
from estante.formats.readers.plain import read_analysed

# One model-written sentence in each form.
TEXT = "Ana Sá mora na casa."
CONLL_U = """# sent_id = 1
1 Ana Ana PROPN _ Gender=Fem|Number=Sing 3 nsubj _ _
2 Sá Sá PROPN _ _ 1 flat:name _ _
3 mora morar VERB _ _ 0 root _ _
4-5 na _ _ _ _ _ _ _ _
4 em em ADP _ _ 6 case _ _
5 a o DET _ _ 6 det _ _
5.1 x x X _ _ _ _ _ _
6 casa casa NOUN _ Gender=Fem|Number=Sing 3 obl _ SpaceAfter=No
7 . . PUNCT _ _ 3 punct _ _
""".replace(" ", "\t")
FLAT = """<s>
Ana=Sá [Ana=Sá] <hum> PROP F S @SUBJ>
mora [morar] <fmc> V PR 3S IND VFIN @FMV
em [em] <sam-> PRP @<ADVL
a [o] <-sam> <artd> DET F S @>N
casa [casa] N F S @P<
$. [$.] PU <<<
</s>
"""
LINKED = """Ana=Sá \t[Ana=Sá] PROP F S @SUBJ>  #1->2
mora \t[morar] V PR 3S IND VFIN @FS-STA  #2->0
em \t[em] <sam-> PRP @<ADVL  #3->2
a \t[o] <-sam> <artd> DET F S @>N  #4->5
casa \t[casa] N F S @P<  #5->3
$. #6->0
"""
INDENTED = """SOURCE: ref="1"
1 Ana Sá mora na casa.
A1
STA:fcl
=SUBJ:prop("Ana_Sá" F S)\tAna_Sá
=P:v-fin("morar" PR 3S IND VFIN)\tmora
=ADVL:pp
==H:prp("em" <sam->)\tem
==P<:np
===>N:art("o" <-sam> <artd> F S)\ta
===H:n("casa" F S)\tcasa
.
"""
TIGER = """<?xml version="1.0" encoding="ISO-8859-1"?>
<corpus><s id="s1"><graph><terminals>
<t id="1" word="Ana_Sá" lemma="Ana_Sá" pos="prop" morph="F S"/>
<t id="2" word="mora" lemma="morar" pos="v-fin" morph="PR 3S IND VFIN"/>
<t id="3" word="em" lemma="em" pos="prp" extra="sam-"/>
<t id="4" word="a" lemma="o" pos="art" morph="F S" extra="-sam artd"/>
<t id="5" word="casa" lemma="casa" pos="n" morph="F S"/>
<t id="6" word="." lemma="--" pos="pu"/>
</terminals><nonterminals>
<nt id="a"><edge idref="1" label="SUBJ"/><edge idref="2" label="P"/><edge idref="b" label="ADVL"/></nt>
<nt id="b"><edge idref="3" label="H"/><edge idref="c" label="P&lt;"/></nt>
<nt id="c"><edge idref="4" label="&gt;N"/><edge idref="5" label="H"/></nt>
</nonterminals></graph></s></corpus>
"""
FORMS = {"a.conllu": CONLL_U, "a.palavras": FLAT, "a.cg": LINKED, "a.ad": INDENTED, "a.xml": TIGER}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysed")

    def documents(name, text, encoding="utf-8"):
        (folder / name).write_bytes(text.encode(encoding))
        return [each.document for each in read_analysed(Source(folder / name, name))]

    return documents


def described(document):
    words = load_words(document.analysis)
    return [f"{document.text[w.start : w.end]} {w.lemma} {w.pos} {w.dep} {words[w.head].form}" for w in words]


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")])
def test_every_form_gives_the_same_words(read, name, encoding, newline):
    (document,) = read(name, FORMS[name].replace("\n", newline), encoding)
    assert (document.id, document.text) == (name, TEXT)
    assert described(document) == [
        "Ana Ana PROPN nsubj mora",
        "Sá Sá PROPN flat:name Ana",
        "mora morar VERB root mora",
        "n em ADP case casa",
        "a o DET det casa",
        "casa casa NOUN obl mora",
        ". . PUNCT punct mora",
    ]
    assert load_words(document.analysis)[5].feats == "Gender=Fem|Number=Sing"


@pytest.mark.parametrize("name", FORMS)
def test_the_form_is_told_by_content(read, name):
    assert looks_analysed(FORMS[name])
    assert read("unnamed.txt", FORMS[name])[0].text == TEXT


@pytest.mark.parametrize(
    "text", ["", "1\tUm\tdois", "Ver [1] E @ANA\nUma linha.\nOutra.", "Prosa.\n" * 9 + FLAT]
)
def test_prose_is_not_taken_for_analysis(text):
    assert not looks_analysed(text)


def test_heads_are_found_from_the_arrows(read):
    text = """as [o] <artd> DET F P @>N
        cartas [carta] N F P @SUBJ>
        eram- [ser] V IMPF 3P IND VFIN @FAUX
        lhe [ele] PERS M/F 3S DAT @<DAT
        lidas [ler] V PCP F P @IMV @#ICL-AUX<
        por [por] PRP @<ADVL
        Rui [Rui] PROP M S @P<
        e [e] KC &CO
        Eva [Eva] PROP F S @P<
        $.
        Rui [Rui] PROP M S @SUBJ>
        era [ser] V IMPF 3S IND VFIN @FMV
        juiz [juiz] N M S @<SC"""
    (document,) = read("a.cg", text)
    assert document.text == "as cartas eram-lhe lidas por Rui e Eva. Rui era juiz"
    assert described(document)[1:] == [
        "cartas carta NOUN nsubj:pass lidas",
        "eram ser AUX aux:pass lidas",
        "lhe ele PRON iobj lidas",
        "lidas ler VERB root lidas",
        "por por ADP case Rui",
        "Rui Rui PROPN obl:agent lidas",
        "e e CCONJ cc Eva",
        "Eva Eva PROPN conj Rui",
        ". . PUNCT punct lidas",
        "Rui Rui PROPN nsubj juiz",
        "era ser AUX cop juiz",
        "juiz juiz NOUN root juiz",
    ]


def test_documents_and_paragraphs(read):
    text = f"# newdoc id = um\n{CONLL_U}\n{CONLL_U}\n# newpar\n{CONLL_U}\n# newdoc\n{CONLL_U}"
    first, second = read("a.conllu", text)
    assert (first.id, first.text, second.id) == ("um", f"{TEXT} {TEXT}\n{TEXT}", "a.conllu#2")
    assert [(w.sentence, w.head) for w in load_words(first.analysis)[::7]] == [(0, 2), (1, 9), (2, 16)]
    sgml = f"<DOC>\n<DOCNO>F1</DOCNO>\n{FLAT}</DOC>\n<ext n=7 sec=pol>\n{FLAT}"
    assert [document.id for document in read("a.cg", sgml)] == ["F1", "7"]


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "cause"),
    [
        ("a.conllu", "morar\t", "", 4, "this has 9"),
        ("a.conllu", "0\troot", "x\troot", 4, "not a word's number"),
        ("a.conllu", "0\troot", "9\troot", 4, "HEAD, 9"),
        ("a.conllu", "0\troot", "1\troot", 2, "leads back"),
        ("a.conllu", "3\tmora", "8\tmora", 4, "word 3 should"),
        ("a.conllu", "4-5", "4-9", 5, "range 4-9"),
        ("a.palavras", "[morar]", "[morar", 3, "reads like"),
        ("a.palavras", " N F S @P<", " F S @P<", 6, "reads like"),
        ("a.palavras", "$. [$.] PU <<<\n", "$,\n" * 2_000, 2_002, "more than 2,000"),
        ("a.cg", "#5->3", "#5->9", 5, "word 9"),
        ("a.ad", "F S)\tcasa", "F S", 11, "reads like"),
        ("a.xml", 'idref="3"', 'idref="z"', 11, "idref"),
        ("a.xml", 'idref="4"', 'idref="a"', 10, "inside itself"),
        ("a.xml", 'word="em" ', "", 5, "lacks its word"),
        ("a.xml", "</terminals>", "</terminal>", 9, "well-formed"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_malformed_file_is_refused_with_its_line(read, name, old, new, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(name, FORMS[name].replace(old, new))
    assert refusal.value.line == line


@pytest.mark.parametrize(("name", "text"), [("a.xml", "<a><s>Olá</s></a>"), ("a.conllu", "# only\n")])
def test_a_file_without_sentences_is_refused(read, name, text):
    with pytest.raises(InputError, match="no sentence"):
        read(name, text)


def test_a_newer_analysis_is_refused():
    with pytest.raises(EstanteError, match="newer"):
        load_words('{"format": 2}')


def check(read, name, text):
    try:
        documents = read(name, text)
    except InputError as error:
        assert name in str(error)
        return
    for document in documents:
        words = load_words(document.analysis)
        assert all(0 <= word.start < word.end <= len(document.text) for word in words)
        assert all(words[word.head].sentence == word.sentence for word in words)
        assert not in_cycle([word.head for word in words])


@pytest.mark.parametrize("name", FORMS)
@settings(max_examples=150)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.text('\n\t =_-$#<>[]"@:.01a', max_size=3))))
def test_a_damaged_file_gives_trees_or_a_clear_error(read, name, edits):
    text = FORMS[name]
    for place, length, inserted in edits[:3]:
        at = int(place * len(text))
        text = text[:at] + inserted + text[at + length :]
    check(read, name, text)


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["N", "V VFIN", "V PCP", "PRP", "KC", "<-sam> DET", "PU"]),
            st.sampled_from(["SUBJ>", "<SC", "P<", "N<", ">N", "#ICL-AUX<", "FMV", "CO", "CJT", "<ADVL"]),
            st.none() | st.integers(0, 20),
        ),
        min_size=1,
    )
)
def test_any_functions_and_links_give_one_tree(read, words):
    lines = [
        f"ser [ser] {tags} @{function} #{index}->{(head or 0) % (len(words) + 1)}"
        if words[0][2] is not None
        else f"ser [ser] {tags} @{function}"
        for index, (tags, function, head) in enumerate(words, 1)
    ]
    (document,) = read("a.cg", "\n".join(lines))
    found = load_words(document.analysis)
    assert not in_cycle([word.head for word in found])
    assert [word.dep for index, word in enumerate(found) if word.head == index] == ["root"]


@pytest.mark.parametrize(
    ("path", "sentences"),
    [
        ("palavras/cg-dependencies.txt", 3),
        ("palavras/visl-trees.ad", 6),
        ("palavras/tiger-utf16.xml", 1),
        ("ud/CP0243.conllu", 23),
    ],
)
def test_published_files(data, path, sentences):
    documents = [each.document for each in read_analysed(Source(data / "anaphora" / path, path))]
    assert sum(load_words(document.analysis)[-1].sentence + 1 for document in documents) == sentences
