"""MkDocs hooks. The site also gets the pages outside docs/, and a reference of the library."""

import inspect
import os
import re
from pathlib import Path

from mkdocs.structure.files import File

import seqentropy as se

ROOT = Path(__file__).resolve().parent.parent
OUTSIDE_DOCS = {
    "index.md": ROOT / "README.md",
    "changelog.md": ROOT / "CHANGELOG.md",
    "contributing.md": ROOT / "CONTRIBUTING.md",
    "example-data.md": ROOT / "data/README.md",
    "LICENSE.txt": ROOT / "LICENSE",
    "CITATION.cff": ROOT / "CITATION.cff",
}
SUBJECTS = {
    "measures": "Counts",
    "sequence": "Sequences",
    "complexity": "Low complexity",
    "alignment": "Alignments",
    "series": "Time series",
    "gain": "Information gain",
    "io": "Files",
    "plot": "Figures",
    "other": "Results, tables and errors",
}


def on_files(files, config):
    for page, source in OUTSIDE_DOCS.items():
        files.append(File.generated(config, page, abs_src_path=str(source)))
    return files


def on_page_markdown(markdown, page, **_):
    if page.file.src_uri == "reference.md":
        return markdown + library_reference()
    source, in_site = Path(page.file.abs_src_path), ROOT / "docs" / page.file.src_uri
    moved = {path: ROOT / "docs" / name for name, path in OUTSIDE_DOCS.items()}

    def relink(link):
        target = (source.parent / link[0]).resolve()
        return os.path.relpath(moved.get(target, target), in_site.parent)

    return re.sub(r"(?<=\]\()(?!https?:)[^)#\s]+", relink, markdown)


def library_reference():
    """Ask mkdocstrings for each public name, by subject and with functions first."""
    sections = {subject: [] for subject in SUBJECTS}
    for package, prefix in [(se, ""), (se.plot, "plot.")]:
        public = ((name, getattr(package, name)) for name in package.__all__)
        for name, thing in sorted(public, key=lambda x: inspect.isclass(x[1])):
            if callable(thing):
                sections.get(thing.__module__.split(".")[1], sections["other"]).append(
                    f"\n::: {thing.__module__}.{thing.__name__}\n    options:\n"
                    f"      heading: {prefix}{name}\n      toc_label: {prefix}{name}\n"
                )
    return "".join(f"\n## {SUBJECTS[key]}\n{''.join(x)}" for key, x in sections.items())
