"""What is asked of the server. A request's write is confirmed once its function has returned."""

import re
import time
from collections.abc import Callable
from pathlib import Path

import httpx

import estante
from estante.api.judging import judging_sheet

Request = Callable[[httpx.Client], httpx.Response]
#: Given the collection as the server will find it.
Visit = Callable[[Path], list[Request]]


def settled(client: httpx.Client, response: httpx.Response) -> httpx.Response:
    """Wait for the job that the response leads to, if any."""
    job = response.headers.get("location", "")
    while job.startswith("/jobs/"):
        if (page := client.get(job)).is_error:
            page.raise_for_status()
        if page.is_redirect or f'hx-get="{job}"' not in page.text:
            break
        time.sleep(0.1)
    return response


def _post(address: str, data: dict[str, str] | None = None, **query: object) -> Request:
    return lambda client: client.post(address, params=query, data=data)


def _job(request: Request) -> Request:
    """Work that is only queued is not confirmed until its job has ended."""
    return lambda client: settled(client, request(client))


def answers(path: Path) -> list[Request]:
    """In the review, the audit and the API, and then learning from them."""
    with estante.open_collection(path) as collection:
        category = estante.stored_categories(collection)[2].id
        drawn = [each.id for each in estante.audit_sample(collection) if each.number is None][:3]
        ids = [f"0{number}.txt" for number in range(31, 34)]
        versions = collection.documents.keys_of(ids + drawn)
    batch = {"answers": [{"id": f"04{n}.txt", "categories": ["Saúde", "Justiça"]} for n in range(3)]}
    return [
        *(_post("/review/correct", id=x, version=versions[x], category=category) for x in ids),
        *(_post("/audit/answer", id=x, version=versions[x], category=category) for x in drawn),
        lambda client: client.post("/api/answers", json=batch),
        _job(_post("/review/relearn")),
    ]


def verdicts(path: Path) -> list[Request]:
    """Judging, with comments."""
    with estante.open_collection(path) as collection:
        related = [item.related for item in judging_sheet(collection, "Model", "escola")]
    pairs = [{"judge": "Model", "term": "escola", "related": each} for each in related]
    return [
        *(_post("/judging/verdict", verdict="similar", **pair) for pair in pairs),
        _post("/judging/comment", {"comment": "Quase sinônimo."}, **pairs[0]),
    ]


def removal(path: Path) -> list[Request]:
    """The response confirms it, though a job is yet to do it."""
    return [_post("/document/remove", id="secret.txt")]


def discovery(path: Path) -> list[Request]:
    return [_job(_post("/discover", {"count": "4"})), _post("/discover/rename", group=1, name="Primeiro")]


def files(path: Path) -> list[Request]:
    """Text files in the page, and documents in the API."""
    upload = _Upload(sorted(path.parents[1].glob("in/noticias/*"))[-4:])
    documents = {"documents": [{"id": f"api-{n}", "text": f"O hospital abriu {n} leitos."} for n in (2, 3)]}
    return [upload.announce, upload.send, lambda client: client.post("/api/documents", json=documents)]


def table(path: Path) -> list[Request]:
    """A table, and the answer to the question about its columns."""
    upload = _Upload([path.parents[1] / "in" / "more.csv"])

    def question(client: httpx.Client) -> re.Match[str] | None:
        return re.search(r"/questions/\w+/columns", client.get("/").text)

    def send(client: httpx.Client) -> httpx.Response:
        return client.get("/") if question(client) else upload.send(client)

    def answer(client: httpx.Client) -> httpx.Response:
        send(client)  # again, if a kill made the page list it as left out
        return client.post(question(client)[0], data={"text": "1", "id": "0"})

    return [upload.announce, send, _job(answer)]


class _Upload:
    """As the page's script does it. A restarted server must be told of the files again."""

    def __init__(self, files: list[Path]) -> None:
        self._files, self._announced = files, (None, "")

    def announce(self, client: httpx.Client) -> httpx.Response:
        listed = [{"name": file.name, "size": file.stat().st_size} for file in self._files]
        response = client.post("/uploads", json=listed)
        self._announced = client, response.raise_for_status().json()["address"]
        return response

    def send(self, client: httpx.Client) -> httpx.Response:
        if self._announced[0] is not client:
            self.announce(client)
        address = self._announced[1]
        for place, file in enumerate(self._files):
            client.put(f"{address}/{place}", content=file.read_bytes()).raise_for_status()
        job = client.post(address).raise_for_status().json()["address"]
        return settled(client, httpx.Response(303, headers={"location": job}))
