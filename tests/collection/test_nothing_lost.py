"""Whatever is done to a collection, in whatever order, no answer is lost or found on another text.

A story is a text through all its edits, known by its first word. ``ESTANTE_HISTORIES`` sets how many
histories are tried.
"""

import os
import random
import shutil
import tempfile
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import estante
from estante import Category, Document, IdClashError

PICK = st.integers(0, 1000)
IDS = st.lists(st.sampled_from("abcde"), min_size=1, max_size=4, unique=True)


def story_of(text):
    return text.split()[0]


def pick(things, number):
    return sorted(things)[number % len(things)]


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.numbers, self.rng = Path(tempfile.mkdtemp()), count(), random.Random(0)
        self.collection = estante.open_collection(self.folder / "c", create=True)
        self.names = [f"C{next(self.numbers)}" for _ in range(5)]
        estante.save_categories(self.collection, [Category(name) for name in self.names])
        #: The text of each story that is here; the id and last text of each that left; what people said.
        self.here, self.away, self.said = {}, {}, {}
        self.before = None

    def teardown(self):
        self.collection.close()
        shutil.rmtree(self.folder)

    def new_text(self):
        return " ".join("".join(self.rng.choices("abcdefghijlmnoprstuv", k=7)) for _ in range(12)) + "."

    def ids(self):
        return {story_of(each.text): each.id for each in self.collection.documents}

    def become(self, here, ids):
        self.away |= {story: (ids[story], text) for story, text in self.here.items() if story not in here}
        self.away = {story: left for story, left in self.away.items() if story not in here}
        self.before, self.here = self.here if here != self.here else self.before, here

    def after(self, documents, ids):
        taken = {each.id for each in documents}
        kept = {story: text for story, text in self.here.items() if ids[story] not in taken}
        return kept | {story_of(each.text): each.text for each in documents}

    def put(self, documents, **how):
        ids = self.ids()
        estante.add_documents(self.collection, documents, **how)
        self.become(self.after(documents, ids), ids)

    @rule(ids=IDS, replace=st.booleans())
    def add(self, ids, replace):
        documents = [Document(id_, self.new_text()) for id_ in ids]
        if not replace and set(ids) & set(self.ids().values()):
            with pytest.raises(IdClashError):
                estante.add_documents(self.collection, documents)
        else:
            self.put(documents, replace=replace)

    @precondition(lambda self: self.here)
    @rule(number=PICK)
    def edit(self, number):
        story = pick(self.here, number)
        self.put([Document(self.ids()[story], f"{self.here[story]} {self.new_text()[:7]}")])

    @precondition(lambda self: self.away)
    @rule(number=PICK, id_=st.sampled_from("abcde"))
    def add_again(self, number, id_):
        self.put([Document(id_, self.away[pick(self.away, number)][1])], replace=True)

    @rule(new=st.integers(1, 2), dropped=st.integers(0, 1), name=st.sampled_from(["s.csv", "t.csv"]))
    def send_sheet(self, new, dropped, name):
        ids = self.ids()
        rows = [text for story, text in self.here.items() if "#" in ids[story]][dropped:]
        rows += [self.new_text() for _ in range(new)]
        self.rng.shuffle(rows)
        (self.folder / name).write_text("\n".join(["text", *rows]))
        estante.add_documents(self.collection, self.folder / name)
        self.become(self.here | {story_of(text): text for text in rows}, ids)

    @precondition(lambda self: self.here)
    @rule(numbers=st.lists(PICK, min_size=1, max_size=4))
    def correct(self, numbers):
        for number in numbers:
            story = pick(self.here, number)
            self.said[story] = pick(self.names, number // 7)
            self.collection.labels.correct({self.ids()[story]: self.said[story]})

    def recall(self, old, new):
        self.said = {story: new if name == old else name for story, name in self.said.items()}
        self.names = list({*self.names, new} - {old})

    @rule(number=PICK, name=st.sampled_from([f"C{n}" for n in range(8)]))
    def rename(self, number, name):
        if name not in self.names:
            estante.rename_category(self.collection, old := pick(self.names, number), name)
            self.recall(old, name)

    @precondition(lambda self: len(self.names) > 2)
    @rule(number=PICK)
    def merge(self, number):
        old, new = pick(self.names, number), pick(self.names, number + 1)
        estante.merge_categories(self.collection, old, new)
        self.recall(old, new)

    @precondition(lambda self: self.here)
    @rule(number=PICK)
    def remove(self, number):
        story = pick(self.here, number)
        estante.remove_documents(self.collection, id_ := self.ids()[story])
        for erased in (story, *(other for other, left in self.away.items() if left[0] == id_)):
            self.said.pop(erased, None)
        self.here, self.before = {x: text for x, text in self.here.items() if x != story}, None

    @precondition(lambda self: self.before is not None)
    @rule()
    def undo(self):
        ids = self.ids()
        estante.undo_addition(self.collection)
        self.become(self.before, ids)
        self.before = None

    @rule(move=st.booleans())
    def export_and_import(self, move):
        estante.export_collection(self.collection, self.folder / "backup")
        if move:
            self.collection.close()
            self.collection = estante.open_collection(self.folder / f"c{next(self.numbers)}", create=True)
            self.before = None
        estante.add_documents(self.collection, self.folder / "backup")
        estante.export_collection(self.collection, self.folder / "backup")

    @precondition(lambda self: hasattr(os, "fork"))
    @rule(ids=IDS, statements=st.integers(0, 90))
    def kill(self, ids, statements):
        documents, known, path = [Document(x, self.new_text()) for x in ids], self.ids(), self.collection.path
        self.collection.close()
        if not (child := os.fork()):
            try:
                collection, done = estante.open_collection(path), count()
                collection.database._connection.set_trace_callback(
                    lambda sql: next(done) == statements and os._exit(9)
                )
                estante.add_documents(collection, documents, replace=True)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        self.collection = estante.open_collection(path)
        if self.ids() != known:
            self.become(self.after(documents, known), known)

    @invariant()
    def every_text_is_here_with_its_own_answer(self):
        texts = {each.id: each.text for each in self.collection.documents}
        assert sorted(texts.values()) == sorted(self.here.values())
        found = {story_of(texts[id_]): name for id_, name in self.collection.labels.corrections().items()}
        assert found == {story: name for story, name in self.said.items() if story in self.here}


TestHistory = History.TestCase
TestHistory.settings = settings(
    max_examples=int(os.environ.get("ESTANTE_HISTORIES", "12")),
    stateful_step_count=30,
    derandomize=True,
    deadline=None,
)
