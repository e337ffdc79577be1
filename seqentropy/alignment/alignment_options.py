"""The options that every measure of an alignment shares."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar

from seqentropy.alignment.dates import PERIODS
from seqentropy.alignment.genes import Annotation
from seqentropy.alignment.numbering import Range, parse_range
from seqentropy.alignment.reference import ReferenceName, records_as_rows
from seqentropy.alignment.rows import Alignment
from seqentropy.alignment.translation import amino_acid_table
from seqentropy.errors import (
    InputError,
    OptionError,
    require_between,
    require_choice,
    require_whole,
)

Settings = TypeVar("Settings")


class AlignmentOptions(TypedDict, total=False):
    """Keywords that choose an alignment's rows and columns. Every function of one takes them.

    Attributes
    ----------
    reference
        The row to number by: its id, any ``|`` field of its header, or a unique prefix. It may
        instead be a record, or what `read_sequences` returns, as long as the alignment is wide.
        That numbers the columns and is not counted.
    range
        The first and last position to keep, as "20-80" or (20, 80). Positions are the
        reference's, or codons under `gene`, or else columns.
    exclude
        The id of a row, or several, not to count. An excluded row can still be the reference.
    min_coverage
        Do not count rows with residues in under this share of the main columns: the
        reference's, or else those with more residues than inner gaps.
    genes
        From `read_genes`, in the reference's positions. A row named as the annotated sequence
        is the default reference.
    gene
        The name of one of `genes`, whose amino acids are then measured.
    translate
        Measure the amino acids of an alignment that is one reading frame.
    genetic_code
        NCBI's number. By default the annotation's, or else the standard code.
    keep_end_gaps
        Take the gaps at a row's ends as gaps. By default they are missing data.
    alphabet
        "dna" or "protein", where the letters should not decide.
    threads
        By default the CPUs granted, at most four. It never changes a result.
    """

    reference: Any
    range: Range | None
    exclude: str | Iterable[str]
    min_coverage: float
    genes: Annotation | None
    gene: str | None
    translate: bool
    genetic_code: int | None
    keep_end_gaps: bool
    alphabet: str
    threads: int | None


class GroupOptions(AlignmentOptions, total=False):
    """`AlignmentOptions`, and the keywords that put the rows in groups.

    Attributes
    ----------
    groups
        A mapping from id to group, a group for each row in order, or a table of metadata.
    target
        The table's column of groups. It is needed if there are over two, and none is "group".
    id_column
        The table's column of ids. By default the one whose values match most rows.
    name_field
        Instead of `groups`, the field of each header that is its group. Fields are split at
        ``|`` and counted from 1.
    nominal
        The table's column, if its groups are to stay exactly as typed, whatever their case.
    by
        "year", "month" or "week", to read the groups as dates. A date too vague has no group.
    """

    groups: Any
    target: str | None
    id_column: str | None
    name_field: int | None
    nominal: str | Iterable[str]
    by: str | None


@dataclass(frozen=True)
class Selection:
    """`GroupOptions`, checked and with their defaults."""

    reference: Any = None
    """Besides what a user may give: a `ReferenceName`, or `False` for not even a default one."""
    range: Range | None = None
    exclude: str | Iterable[str] = ()
    min_coverage: float = 0
    genes: Annotation | None = None
    gene: str | None = None
    translate: bool = False
    genetic_code: int | None = None
    keep_end_gaps: bool = False
    alphabet: str = "auto"
    threads: int | None = None
    groups: Any = None
    target: str | None = None
    id_column: str | None = None
    name_field: int | None = None
    nominal: str | Iterable[str] = ()
    by: str | None = None

    def __post_init__(self) -> None:
        require_between("min_coverage", self.min_coverage, 0, 1)
        if self.range is not None:
            parse_range(self.range)
        if self.genetic_code is not None:
            amino_acid_table(self.genetic_code)
        self._check_genes()
        self._check_groups()

    @classmethod
    def split(
        cls, options: Mapping[str, Any], settings: type[Settings]
    ) -> tuple[Settings, "Selection"]:
        """Share keywords out between a view's dataclass of settings and a selection."""
        own = {field.name for field in dataclasses.fields(settings)}  # type: ignore[arg-type]
        shared = {field.name for field in dataclasses.fields(cls)}
        return (
            settings(**{name: x for name, x in options.items() if name in own}),
            cls(**{name: x for name, x in options.items() if name in shared or name not in own}),
        )

    @functools.cached_property
    def reference_records(self) -> list[Alignment]:
        return records_as_rows(self.reference)

    @functools.cached_property
    def excluded_ids(self) -> tuple[str, ...]:
        return (
            (self.exclude,)
            if isinstance(self.exclude, str)
            else tuple(dict.fromkeys(map(str, self.exclude)))
        )

    @property
    def has_reference_records(self) -> bool:
        return not isinstance(self.reference, str | int | ReferenceName | None)

    @property
    def has_groups(self) -> bool:
        return self.groups is not None or self.name_field is not None

    @property
    def is_translated(self) -> bool:
        return self.translate or self.gene is not None

    def refuse_groups(self, measure: str) -> None:
        if self.has_groups:
            raise OptionError(f"{measure} takes all rows together, and has no `groups`.")

    def _check_genes(self) -> None:
        if not isinstance(self.genes, Annotation | None):
            raise InputError("`genes` must be what read_genes returns.")
        if self.gene is not None and self.genes is None:
            raise OptionError("`gene` names a gene of the annotation that `genes` gives.")
        if self.translate and self.genes is not None:
            raise OptionError("`translate` reads one frame. With `genes`, choose one by `gene`.")

    def _check_groups(self) -> None:
        if self.name_field is not None:
            require_whole("name_field", self.name_field, 1, 1_000)
            if self.groups is not None:
                raise OptionError("Take the groups from `groups` or from `name_field`, not both.")
        if self.by is not None:
            require_choice("by", self.by, PERIODS)
            if not self.has_groups:
                raise OptionError("`by` needs dates, from `groups` or from `name_field`.")
        for name in ("target", "id_column", "nominal"):
            if getattr(self, name) and self.groups is None:
                raise OptionError(f"`{name}` names a column of the table that `groups` gives.")
