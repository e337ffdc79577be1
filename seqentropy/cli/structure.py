import click

import seqentropy as se
from seqentropy.alignment.profile import SCORES
from seqentropy.alignment.structure import MODEL_FORMATS
from seqentropy.cli.command import InputFile, Summary, subcommand
from seqentropy.cli.options import alignments, common
from seqentropy.cli.summaries import describe
from seqentropy.io.outputs import Output
from seqentropy.measures.units import unit_name
from seqentropy.results import TABLE_FORMATS


class _Scores(alignments.Weighting):
    smooth: int
    base: str


@subcommand(
    "globins.sto 2hhb.pdb --weights henikoff -o conservation.pml",
    "genomes.fa spike.cif --genes reference.gb --gene S --score entropy -o spike.tsv",
)
@click.argument("file", type=InputFile())
@click.argument("model_file", type=InputFile(), metavar="MODEL")
@common.choice("--score", of=SCORES, default="conservation", help="Score to put on the model")
@common.output_as(*MODEL_FORMATS, *TABLE_FORMATS)
@alignments.selection
@alignments.weights
@alignments.smooth
@common.base
@alignments.alignment_input
@common.threads
def command(
    file: str,
    model_file: str,
    score: str,
    source: common.InputOptions,
    selection: alignments.Selection,
    settings: _Scores,
    output: Output,
    format: str | None,
) -> Summary:
    """Put an alignment's scores on a PDB or mmCIF model.

    By the suffix of -o, write a script that colours the model in PyMOL (.pml) or ChimeraX (.cxc),
    a table of residues (.tsv), or the model with the scores as B-factors (.pdb, .cif).

    Each chain is matched by its sequence, never by its numbers, to the reference or else to the
    row most like it. Residues with no score are grey, or get the B-factor -1.
    """
    if score != "jsd":
        common.warn_unused("smooth", when="without --score jsd")
    if score not in ("entropy", "information"):
        common.warn_unused("base", when=f"on {score}")
    model = se.read_model(model_file)
    alignment = se.read_alignment(file, **source)
    selected = alignments.read_selection(selection)
    profile = se.column_entropy(alignment, jsd=score == "jsd", **settings, **selected)
    scores = se.structure_scores(alignment, profile, model, score=score)
    se.write(scores, output, format=format)
    chains = ", ".join(
        f"{x.chain.strip() or 'unnamed'} to {x.row} ({x.identity:.0%} of {x.aligned:,})"
        for x in scores.matches
    )
    unit = f" in {unit_name(profile.base)}" if score in ("entropy", "information") else ""
    return describe(profile.info), score + unit, f"chains matched: {chains}"
