"""The options of commands that read a table."""

from typing import TypedDict

import click

from seqentropy.cli.options.common import choice, option, together

target = option("--target", metavar="COLUMN", help="The column of labels or groups.")
attributes = together(
    click.option(
        "--nominal",
        multiple=True,
        metavar="COLUMN",
        help="Take its values as categories, exactly as typed. Repeatable.",
    ),
    click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave it out. Repeatable."),
)


class TableDialect(TypedDict):
    """The options of `read_table`."""

    delimiter: str | None
    decimal: str | None
    na: str | None
    sheet: str | None


dialect = together(
    click.option(
        "--delimiter", metavar="CHAR", help="A table's separator, 'tab' or 'space', if in doubt."
    ),
    choice("--decimal", of=".,", help="A table's decimal mark, if in doubt."),
    click.option(
        "--na", metavar="LIST", help="A table's marks of a missing value.  [default: NA,NaN,?]"
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook that has several."),
)
