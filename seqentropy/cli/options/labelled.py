"""The options of commands that learn from a table with labels, or an alignment with groups."""

import seqentropy as se
from seqentropy.cli.options import alignments, tables
from seqentropy.cli.options.common import InputOptions, together, warn_unused
from seqentropy.cli.summaries import describe
from seqentropy.errors import plural, quoted_list

options = together(
    tables.target,
    tables.attributes,
    alignments.groups,
    alignments.selection,
    alignments.alignment_input,
    tables.options,
)


def read_labelled(
    file: str,
    source: InputOptions,
    selection: alignments.Selection,
    grouping: alignments.Grouping,
    table: tables.TableOptions,
) -> tuple[se.Table | se.AlignmentFiles, se.GroupOptions]:
    """Read an alignment if its groups are given, and otherwise a table."""
    selected = alignments.read_selection(selection)
    if grouping["groups"] is not None or grouping["name_field"] is not None:
        alignment = se.open_alignments(file, **source)
        return alignment, alignments.read_grouping(selected, grouping, table)
    warn_unused(*source, when="on a table")
    return se.read_table(file, **table), se.GroupOptions(**selected, **grouping)


def summary(result: se.Gains | se.DecisionTree) -> tuple[str, str]:
    rows = plural(result.rows, "row") if result.info is None else describe(result.info)
    return rows, f"classes {quoted_list(result.classes, 5)}"
