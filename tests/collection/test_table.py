import itertools
import pickle

import numpy as np
import polars as pl
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from estante.collection import arrays
from estante.collection.parquet import decode, encode
from estante.collection.table import LayerTable, concat, purged, rows_of

ROWS = st.lists(
    st.tuples(st.integers(0, 5), st.text(max_size=3), st.lists(st.text(max_size=2), max_size=3)), max_size=8
).map(lambda rows: sorted(rows, key=lambda row: row[0]))


def table_of(rows):
    items = arrays.from_strings([item for row in rows for item in row[2]])
    return LayerTable(
        {
            "doc": arrays.from_numpy(np.array([row[0] for row in rows], np.int64)),
            "word": arrays.from_codes([row[1] for row in rows], np.arange(len(rows))),
            "items": arrays.from_lists(items, [len(row[2]) for row in rows]),
        }
    )


def rows_in(table):
    words, codes = arrays.to_codes(table["word"])
    assert len(set(words)) == len(words)
    values, offsets = arrays.to_lists(table["items"])
    items = [values.to_pylist()[start:end] for start, end in itertools.pairwise(offsets)]
    return list(zip(arrays.to_numpy(table["doc"]).tolist(), [words[x] for x in codes], items, strict=True))


@given(ROWS)
def test_a_table_comes_back_from_parquet_and_from_a_pickle(rows):
    table = table_of(rows)
    assert rows_in(decode(encode(table))) == rows
    assert rows_in(pickle.loads(pickle.dumps(table))) == rows
    assert pa.table(table).to_pylist() == pl.DataFrame(table).to_dicts() == table.to_pylist()


@given(ROWS, ROWS, st.integers(0, 5))
def test_joined_tables_keep_each_documents_rows_in_order(first, second, key):
    whole = concat([decode(encode(table_of(first))), table_of(second)])
    expected = sorted(first + second, key=lambda row: row[0])
    assert rows_in(whole) == expected
    own = [row for row in expected if row[0] == key]
    assert rows_in(rows_of(whole, key)) == rows_in(kept := purged(whole, [key])) == own
    assert set(arrays.to_codes(kept["word"])[0]) == {row[1] for row in own}


def test_a_purge_leaves_no_word_in_the_dictionary_of_a_list():
    words = arrays.from_lists(arrays.from_codes(["secret", "open"], np.array([0, 1, 1])), [2, 1])
    kept = purged(LayerTable({"doc": arrays.from_numpy(np.array([1, 2])), "words": words}), [2])
    assert kept["words"].to_pylist() == [["open"]]
    assert arrays.to_codes(arrays.to_lists(kept["words"])[0])[0] == ["open"]
