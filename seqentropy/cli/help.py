"""The layout of a command's --help: its options under headings, the common ones first."""

import shlex
from collections.abc import Callable, Sequence

import click

_COMMON, _OWN = "Common options", "Other settings"
_HEADINGS = {
    "Rows and columns": "reference range exclude min-coverage keep-end-gaps stack",
    "Genes": "genes gene peptides translate genetic-code",
    "Groups and labels": "groups target id-column name-field by",
    "Aligned reads": "min-quality min-mapq min-depth min-frequency",
    "Input": "alphabet input-format column ignore beats",
    "Input tables": "delimiter decimal na sheet header nominal ignore-case",
    "Output": "format output-mates rejected scores report sample summary compare kept save",
    "Figure": "title font size score scheme show-rows features hide-insertions",
    "Running": "threads scheduler quiet help",
}
"""An option that is not listed here is one of its command's own settings."""
_HEADING_OF = {f"--{x}": heading for heading, names in _HEADINGS.items() for x in names.split()}


class Command(click.Command):
    """A command whose common options are -o, --plot and those that its examples use."""

    work: Callable[..., object]
    examples: Sequence[str]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        common = {"-o", "--plot", *shlex.split(" ".join(self.examples))}
        sections: dict[str, list[tuple[str, str]]] = {x: [] for x in (_COMMON, _OWN, *_HEADINGS)}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                is_common = option.required or common.intersection(option.opts)
                heading = _COMMON if is_common else _HEADING_OF.get(option.opts[-1], _OWN)
                sections[heading].append(row)
        # Padding gives all sections one width.
        width = min(max(len(flags) for rows in sections.values() for flags, _ in rows), 26)
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    padded = [(flags.ljust(width), text) for flags, text in rows]
                    formatter.write_dl(padded, col_max=width)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            for example in self.examples:
                formatter.write(f"  seqentropy {self.name} {example}\n")
