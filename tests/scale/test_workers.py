"""The same shards on a pool of processes and on a real Dask cluster."""

import ctypes
import os
import socket
from contextlib import closing, nullcontext

import pytest

import estante
from estante import EstanteError
from estante.collection import Runner, documents
from estante.language.models import Language
from estante.language.tokens import token_layer
from estante.progress import reporting_to

distributed = pytest.importorskip("distributed")

from benchmarks.cluster import local_cluster  # noqa: E402
from estante.collection import cluster as dask_workers  # noqa: E402

not_under_wine = pytest.mark.skipif(
    os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version"),
    reason="Dask waits for Windows's coarse clock to repeat a reading, which Wine's never does",
)


def test_a_pool_keeps_the_order_and_reads_only_a_few_jobs_ahead():
    taken = []
    with closing(Runner(2)) as runner:
        results = runner.map(lambda job: (job, os.getpid()), (taken.append(n) or n for n in range(100)), 60)
        first = next(results)
        assert len(taken) <= 8
        # Other functions push this one out of the workers' memory, so that it must be sent again.
        for _ in range(5):
            assert list(runner.map(abs, range(-8, 0), 60)) == list(range(8, 0, -1))
        numbers, processes = zip(first, *results, strict=True)
    assert numbers == tuple(range(100))
    assert os.getpid() not in processes


def test_a_dead_worker_gives_a_message_and_the_next_run_new_workers():
    with closing(Runner(2)) as runner:
        with pytest.raises(EstanteError, match="worker process died"):
            list(runner.map(os._exit, [1] * 20, 60))
        assert list(runner.map(abs, [-1], 60)) == [1]


@not_under_wine
def test_no_scheduler_gives_a_message(monkeypatch):
    monkeypatch.setattr(dask_workers, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        runner = Runner(scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(EstanteError, match="No Dask scheduler answers"):
            list(runner.map(abs, [1], 0))


@not_under_wine
def test_dask_survives_a_killed_worker_and_gives_the_local_result(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "SHARD_DOCUMENTS", 8)
    estante.write_demo(tmp_path)
    layer = token_layer(Language("pt"))

    def tokens(**options):
        with estante.open_collection(**options) as collection:
            estante.add_documents(collection, tmp_path / "noticias")
            return [table.to_pydict() for table in collection.layers.read(layer)]

    def kill_one(done):
        finished.append(done)
        if len(finished) == 4:
            cluster.workers[0].kill()

    local, finished = tokens(workers=1), []
    with local_cluster(tmp_path / "cluster") as cluster:
        with reporting_to(lambda doing, total: nullcontext(kill_one if doing == "Parsing" else bool)):
            assert tokens(scheduler=cluster.address) == local
        assert (len(finished), cluster.workers[0].poll()) == (21, 1 if os.name == "nt" else -9)

        with closing(Runner(scheduler=cluster.address)) as runner:
            with pytest.raises(
                EstanteError, match=r"On the Dask worker .*absent does not hold one spaCy model"
            ) as remote:
                list(runner.map(Language.model, [Language("pt", tmp_path / "absent")], 0))
            assert remote.value.code.startswith("language.")
            monkeypatch.setattr(dask_workers, "WORKERLESS_SECONDS", 0)
            with pytest.raises(EstanteError, match="has no worker"):
                list(runner.map(os._exit, [1], 0))


@not_under_wine
def test_a_lost_scheduler_gives_a_message(tmp_path):
    with (
        local_cluster(tmp_path / "cluster", 1) as cluster,
        closing(Runner(scheduler=cluster.address)) as runner,
    ):
        results = runner.map(abs, range(100), 0)
        next(results)
        cluster.scheduler.kill()
        with pytest.raises(EstanteError, match="no longer answers"):
            list(results)
