"""Near duplicates, quotations and nearest neighbours."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from estante.text.algebra import unit
from estante.text.duplicates import first_duplicates
from estante.text.neighbours import nearest_neighbours
from estante.text.quotations import own_text

OWN = "O contrato foi assinado ontem."


@pytest.mark.parametrize("threshold", [0.45, 0.8, 1.0])
def test_no_group_is_false_and_close_pairs_are_found(threshold):
    random = np.random.default_rng(3)
    originals = random.random((100, 3_000)) < 0.03
    copies = originals & (random.random(originals.shape) < (1 + threshold) / 2 + 0.05)
    sets = csr_array(np.vstack([originals, copies]).astype(np.float32))
    first = first_duplicates(sets, np.arange(3_000), threshold)
    assert first.tolist() == [*range(100), *range(100)]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(f"{OWN}\n\nAna escreveu:\n> O time venceu.\n> De novo.", id="marked"),
        pytest.param(f"{OWN}\r\nEm 3/5/2024, Ana escreveu:\r\nO time venceu.", id="dated"),
        pytest.param(f"{OWN}\n-----Original Message-----\nO time venceu.", id="original-message"),
        pytest.param(f"{OWN}\nDe: Ana\nEnviada em: ontem\nO time venceu.", id="header"),
        pytest.param(f"{OWN}\nDe: Ana <a@example.org>\nData: 3 de maio, 10:15\nO time venceu.", id="date"),
        pytest.param(f"{OWN}\nEm 3 de maio às 10:15, <a@example.org>\nescreveu:\nO time.", id="wrapped"),
        pytest.param(f"{OWN} www.example.org/futebol ana@example.org", id="addresses"),
        pytest.param(f"{OWN} jornal.example.pt/futebol/gol example.org/x", id="links-without-www"),
    ],
)
def test_what_is_not_the_texts_own_goes(text):
    assert own_text(text).strip() == OWN


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(f"{OWN}\nEm 1881 Machado escreveu:\nAo verme.", id="literature"),
        pytest.param(f"{OWN}\nDe: Gabinete\nData: 3/5/2024, 10:15\nO time venceu.", id="memorandum"),
        pytest.param("Obrigado\n> O time venceu a final.", id="bare-reply"),
        pytest.param("https://example.org/futebol", id="only-a-link"),
        pytest.param(f"{OWN} Lei 8.666/93, art.iv/2, fev.mar/94, 5 km/h e/ou S.A./SP", id="slashes"),
    ],
)
def test_what_stays(text):
    assert own_text(text) == text


@pytest.mark.parametrize("count", [1, 2, 7, 700])
def test_neighbours_are_those_of_a_full_comparison(count):
    rows = unit(np.abs(np.random.default_rng(count).standard_normal((count, 8), np.float32)))
    found = nearest_neighbours(rows, csr_array((count, 1), dtype=np.float32), 5, 0.97, 1_000)
    cosines = rows @ rows.T - 2 * np.eye(count)
    expected = np.sort(cosines, axis=1)[:, 1:][:, -5:].sum(axis=1)
    assert np.allclose(found.similarities.sum(axis=1), expected, atol=1e-4)
    assert found.within_radius.tolist() == (cosines > 0.97).sum(axis=1).tolist()
