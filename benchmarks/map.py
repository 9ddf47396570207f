"""The map: the time and faithfulness of its layout, and the frames of its script in Chromium.

    python -m benchmarks.map [--points 100000]

The large map has a real set's vectors many times over, with noise. It is shown in a report, which has the
page's script. Chromium draws with no graphics card.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from scipy.spatial import KDTree

import estante
from benchmarks.measure import DATA
from estante.reports.maps import DocumentMap, MapGroup, colour
from estante.reports.report import Report
from estante.text.algebra import principal_axes, unit
from estante.text.layout import lay_out

SOURCE = DATA / "categorize" / "folha-1994" / "docs.jsonl"
NEIGHBOURS, FRAMES, NOISE = 10, 90, 0.03
#: Each makes a frame's worth of one gesture, as a browser would send it.
GESTURES = {
    "pan": "key(n % 2 ? 'ArrowLeft' : 'ArrowRight', true)",
    "zoom": "send(new WheelEvent('wheel', {deltaY: n % 20 < 10 ? -6 : 6, ctrlKey: true, ...at(0)}))",
    "point": "send(new PointerEvent('pointermove', at(n)))",
}
PLAY = """async () => {
  const canvas = document.querySelector("canvas"), box = canvas.getBoundingClientRect(), times = [];
  const send = (event) => canvas.dispatchEvent(event);
  const key = (key, shiftKey) => send(new KeyboardEvent("keydown", {key, shiftKey}));
  const at = (n) => ({clientX: box.x + box.width / 2 + 3 * n, clientY: box.y + box.height / 2});
  for (let n = 0; n <= FRAMES; n++) { GESTURE; times.push(await new Promise(requestAnimationFrame)); }
  return times;
}"""


def kept(vectors, points):
    """The share of each document's nearest neighbours that are its nearest on the map too."""
    near = np.argsort(-vectors @ vectors.T, axis=1)[:, 1 : NEIGHBOURS + 1]
    drawn = KDTree(points).query(points, NEIGHBOURS + 1)[1][:, 1:]
    return (near[:, :, None] == drawn[:, None]).any(axis=2).mean()


def timed_layout(vectors, labels):
    start = time.process_time()
    points = lay_out(vectors, labels)
    print(f"{len(points):,} points laid out in {time.process_time() - start:.1f} CPU s")
    return points


def frames(report):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"]) as it,
    ):
        for ratio in (1, 2):
            page = it.new_page(viewport={"width": 1366, "height": 900}, device_scale_factor=ratio)
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})

            def busy(session=session):
                metrics = session.send("Performance.getMetrics")["metrics"]
                return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

            page.goto(report.as_uri(), timeout=0)
            page.locator("canvas").scroll_into_view_if_needed()
            print(f"pixel ratio {ratio}: opened in {busy():.2f} CPU s")
            for name, gesture in GESTURES.items():
                start = busy()
                gaps = np.diff(page.evaluate(PLAY.replace("FRAMES", str(FRAMES)).replace("GESTURE", gesture)))
                cost = 1000 * (busy() - start) / FRAMES
                print(f"  {name}: {cost:.1f} CPU ms a frame; by the clock {np.median(gaps):.1f} ms")
            page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=100_000)
    count = parser.parse_args().points
    with estante.open_collection(workers=1) as collection:
        estante.add_documents(collection, SOURCE)
        found = estante.discover(collection)
        vectors, labels = unit(found.vectors().astype(np.float32)), found.places()
        paths, texts = [x.path for x in found.leaves], [x.text[:80] for x in collection.documents]
    flat = vectors @ principal_axes(vectors - vectors.mean(axis=0))[0][:, :2]
    points = timed_layout(vectors, labels)
    print(f"neighbours kept: {kept(vectors, points):.0%}; by PCA {kept(vectors, flat):.0%}")
    random = np.random.default_rng(0)
    rows = random.choice(np.flatnonzero(labels >= 0), count)
    many = vectors[rows] + NOISE * random.standard_normal((count, vectors.shape[1]), np.float32)
    groups = [MapGroup(path, colour(at), int(np.sum(labels[rows] == at))) for at, path in enumerate(paths)]
    documents = [(str(at), texts[row]) for at, row in enumerate(rows)]
    drawn = DocumentMap(
        rows, timed_layout(many.astype(np.float16), labels[rows]), labels[rows], groups, documents
    )
    with tempfile.TemporaryDirectory() as folder:
        Report("Map", "", [], map=drawn).write_page(report := Path(folder, "map.html"))
        print(f"the report has {report.stat().st_size / 1e6:.0f} MB")
        frames(report)


if __name__ == "__main__":
    main()
