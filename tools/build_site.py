"""Build the manual as a site: `python -m tools.build_site [FOLDER]`.

The README is its home page, and the README's list of pages its menu. A link to nothing fails the build.
"""

import logging
import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.commands.build import build
from mkdocs.config import load_config
from pymdownx.slugs import slugify

ROOT = Path(__file__).resolve().parents[1]
#: They keep their places, so that a link works in the repository and in the site.
_FILES = ("README.md", "CHANGELOG.md", "LICENSE", "docs/**/*.*", "src/estante/**/*.md")


def menu() -> list[dict[str, object]]:
    manual = (ROOT / "README.md").read_text("utf-8").partition("\n## Manual\n")[2].partition("\n## ")[0]
    sections = (section.partition("\n") for section in manual.split("\n### ")[1:])
    return [{"Estante": "README.md"}] + [
        {title: [{name: path} for name, path in re.findall(r"\[(.+?)\]\((.+?\.md)\)", rows)]}
        for title, _, rows in sections
    ]


def build_site(folder: Path) -> None:
    with TemporaryDirectory() as work:
        pages, settings = Path(work, "pages"), Path(work, "mkdocs.yml")
        for file in (file for pattern in _FILES for file in ROOT.glob(pattern)):
            (copy := pages / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        settings.write_text("site_name: Estante")
        config = load_config(
            str(settings),
            docs_dir=str(pages),
            site_dir=str(folder.resolve()),
            nav=menu(),
            strict=True,
            validation={"links": {"anchors": "warn"}},
            theme={"name": "material", "font": False, "features": ["content.code.copy", "navigation.footer"]},
            use_directory_urls=False,
            markdown_extensions=["pymdownx.superfences", {"toc": {"slugify": slugify(case="lower")}}],
        )
        config.plugins.on_startup(command="build", dirty=False)
        build(config)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    build_site(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "site")
