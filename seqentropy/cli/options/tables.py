"""The options of commands that read a table."""

from typing import TypedDict

import click

from seqentropy.cli.options.common import choice, flag, option, together

target = option("--target", metavar="COLUMN", help="The column of labels or groups.")
nominal = click.option(
    "--nominal",
    multiple=True,
    metavar="COLUMN",
    help="Take this column's values as categories, exactly as they are typed. Repeatable.",
)
attributes = together(
    nominal,
    click.option(
        "--ignore", multiple=True, metavar="COLUMN", help="Leave this column out. Repeatable."
    ),
)


class AttributeOptions(TypedDict):
    """What `attributes` declares."""

    nominal: tuple[str, ...]
    ignore: tuple[str, ...]


class TableDialect(TypedDict):
    """How a table's file is written."""

    delimiter: str | None
    decimal: str | None
    na: str | None
    sheet: str | None


class TableOptions(TableDialect):
    """The options of `read_table`."""

    header: bool | None
    ignore_case: bool


dialect = together(
    click.option(
        "--delimiter",
        metavar="CHAR",
        help="Separator of the table's columns, or 'tab' or 'space'. It is detected by default.",
    ),
    choice("--decimal", of=".,", help="Decimal mark of the table. It is detected by default."),
    click.option(
        "--na",
        metavar="LIST",
        help="Marks of a missing value in the table, with commas between.  [default: NA,NaN,?]",
    ),
    click.option("--sheet", metavar="NAME", help="Sheet to read, if a workbook has several."),
)
options = together(
    dialect,
    click.option(
        "--header/--no-header",
        default=None,
        help="Whether the table's first row names its columns. It is detected by default.",
    ),
    flag("--ignore-case", "Take a table's values that differ only in case as one category."),
)
