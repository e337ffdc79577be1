import importlib.util
import re

import click
import pytest

from examples import PAGES, ROOT, differences, shell
from seqentropy.cli.main import cli


@pytest.mark.timeout(600)  # the gallery draws every figure
@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_print_what_the_page_says_and_draw_its_pictures(page, tmp_path):
    if "$ seqentropy align" in page.read_text() and not importlib.util.find_spec("kalign"):
        pytest.skip("no Kalign here")
    assert differences(page, tmp_path) == []
    pictures = set(re.findall(r"pictures/([\w.-]+)\)", page.read_text())) - {"speed.png"}
    assert pictures <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "data/README.md"],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_names_every_option():
    reference, context = (
        "".join(x.read_text() for x in (ROOT / "docs/commands").iterdir()),
        click.Context(cli),
    )
    options = (
        option
        for name in cli.list_commands(context)
        for option in cli.get_command(context, name).params
    )
    assert {
        x.opts[-1]
        for x in options
        if isinstance(x, click.Option) and not any(name in reference for name in x.opts)
    } == set()


def test_the_snakemake_rules_command_runs(tmp_path):
    [command] = re.findall(r'"(seqentropy .*)"', (ROOT / "docs/clusters.md").read_text())
    shell(command.format(input=ROOT / "data/globins.sto", output="out.tsv", threads=2), tmp_path)
    assert (tmp_path / "out.tsv").read_text().count("\n") == 157
