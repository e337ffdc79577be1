from typing import Any

import click

from seqentropy.alignment.columns import SCORES, column_entropy
from seqentropy.alignment.structure import structure_scores
from seqentropy.cli.command import InputFile, Summary, subcommand
from seqentropy.cli.options import alignments, common
from seqentropy.cli.run import Run
from seqentropy.cli.summaries import rows_read
from seqentropy.errors import errors_in_file
from seqentropy.io.alignments import read_alignment
from seqentropy.io.streams import suffix_of
from seqentropy.io.structures import MODEL_FORMATS, MODEL_SUFFIXES, read_model
from seqentropy.measures.units import unit_name


@subcommand("globins.sto 2hhb.pdb --weights henikoff -o conservation.pdb")
@click.argument("file", type=InputFile())
@click.argument("model_file", type=InputFile(), metavar="MODEL")
@common.choice("--score", of=SCORES, default="conservation", help="What to put on the model")
@click.option("--reference")
@click.option("--range")
@alignments.weights
@common.flag("--keep-end-gaps", "Take the gaps at a row's ends as gaps.")
@alignments.smooth
@common.base
@alignments.alignment_input
@common.output_as(*MODEL_FORMATS)
@common.threads
def command(
    run: Run,
    file: str,
    model_file: str,
    score: str,
    input_format: str,
    output: str,
    format: str | None,
    **settings: Any,
) -> Summary:
    """Put an alignment's scores on a PDB or mmCIF model, as B-factors or ChimeraX attributes.

    Each chain is matched by its sequence, never by its numbers, to the reference or else to the
    row most like it. Atoms with no score get the B-factor -1.
    """
    model = read_model(model_file)
    alignment = read_alignment(file, alphabet=settings["alphabet"], input_format=input_format)
    profile = column_entropy(alignment, jsd=score == "jsd", **settings)
    with errors_in_file(model.source):
        scores = structure_scores(alignment, profile, model.structure, score=score)
    run.text(model.scored(scores, format or MODEL_SUFFIXES.get(suffix_of(output))), output)
    chains = ", ".join(
        f"{x.chain} to {x.row} ({x.identity:.0%} of {x.aligned:,})" for x in scores.matches
    )
    unit = f" in {unit_name(profile.base)}" if score in ("entropy", "information") else ""
    return rows_read(profile, profile.alphabet.molecule), score + unit, f"chains matched: {chains}"
