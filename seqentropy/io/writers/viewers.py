"""Scripts that colour a model by its scores in PyMOL and ChimeraX."""

from seqentropy.alignment.models import ResidueId
from seqentropy.alignment.structure import ResidueScores
from seqentropy.errors import InputError

# From variable to conserved, as in ConSurf. The middle is not its white, which is grey in shadow.
_COLOURS = ("10aab8", "fff3b0", "a02060")
_GREY = "808080"

_PYMOL = """\
# Colours a model by {name}: turquoise is variable, maroon is conserved, and grey has no score.
# The scores replace the B-factors. A model that is already open is used as it is.
python
from pymol import cmd, stored
{load}stored.scores = {{
{scores}}}
python end
alter all, b = -1
alter not solvent and (polymer or byres name CA+P), b = stored.scores.get(({field}, resi), -1)
hide everything, solvent
set cartoon_discrete_colors, on
color 0x{grey}, all
spectrum b, {colours}, b > -0.5, minimum={steps[0]}, maximum={steps[2]}
ramp_new {name}_scale, none, [{steps[0]}, {steps[1]}, {steps[2]}], {ramp}
"""


def pymol_script(scores: ResidueScores) -> str:
    by_residue, (steps, colours) = _by_residue(scores), _scale(scores)
    load = ""
    if (model := scores.model) and model.path:
        kind = "pdb" if model.format == "pdb" else "cif"
        load = f"if not cmd.get_object_list():\n    cmd.load({model.path!a}, format='{kind}')\n"
    return _PYMOL.format(
        name=scores.name,
        load=load,
        scores="".join(
            f"    ({chain.strip()!a}, {f'{number}{insertion}'!a}): {score:.6f},\n"
            for (chain, number, insertion), score in by_residue.items()
        ),
        field="segi" if _has_segments(scores) else "chain",
        grey=_GREY,
        colours=" ".join(f"0x{x}" for x in colours),
        steps=steps,
        ramp=[[round(byte / 255, 3) for byte in bytes.fromhex(x)] for x in colours],
    )


def chimerax_script(scores: ResidueScores) -> str:
    by_residue, (steps, colours) = _by_residue(scores), _scale(scores)
    model = scores.model
    if model and model.format == "mmcif" and _has_segments(scores):
        raise _same_ids_error(model.source)  # ChimeraX reads segments only from PDB files
    lines = [
        f"# Colours a model by {scores.name}: turquoise is variable, maroon is conserved, and "
        "grey has no score."
    ]
    if model and model.path and '"' not in model.path and model.path.isprintable():
        segments = " segidChains true" if _has_segments(scores) else ""
        lines.append(f'open "{model.path}" format {model.format}{segments}')
    lines += [
        f"setattr {_chimerax_spec(residue)} residues {scores.name} {score:.6f} create true"
        for residue, score in by_residue.items()
    ]
    stops = list(zip(steps, colours, strict=True))
    palette = ":".join(f"{step},#{colour}" for step, colour in stops)
    lines += [
        f"color byattribute r:{scores.name} palette {palette} noValueColor #{_GREY}",
        "key " + " ".join(f"#{colour}:{float(step):.3g}" for step, colour in stops),
    ]
    return "".join(f"{line}\n" for line in lines)


def chimerax_attributes(scores: ResidueScores) -> str:
    lines = [f"attribute: {scores.name}", "recipient: residues", "match mode: any"]
    lines += [f"\t{_chimerax_spec(x)}\t{score:.6f}" for x, score in _by_residue(scores).items()]
    return "".join(f"{line}\n" for line in lines)


def _chimerax_spec(residue: ResidueId) -> str:
    chain, number, insertion = residue
    return f"/{chain}:{number}{insertion}" if chain.strip() else f":{number}{insertion}"


def _has_segments(scores: ResidueScores) -> bool:
    return scores.model is not None and scores.model.chains_named_by == "segment"


def _by_residue(scores: ResidueScores) -> dict[ResidueId, float]:
    if scores.model and scores.model.chains_named_by is None:
        raise _same_ids_error(scores.model.source)
    if not (by_residue := scores.by_residue()):
        raise InputError(f"No residue has a value of {scores.name}, so there is nothing to colour.")
    return by_residue


def _scale(scores: ResidueScores) -> tuple[list[str], tuple[str, ...]]:
    """Return the lowest, middle and highest value of the colour scale, and their colours."""
    values = scores.by_residue().values()
    low, high = min(values), max(values)
    if high - low < 1e-4:
        # With one value throughout, the scale runs from 0, so that its colour means something.
        low, high = 0, high if high > 1e-4 else 1
    steps = [f"{value:.6f}" for value in (low, (low + high) / 2, high)]
    return steps, _COLOURS[::-1] if scores.name == "entropy" else _COLOURS


def _same_ids_error(source: str) -> InputError:
    return InputError(
        "some chains have the same id, so the viewer cannot tell them apart. Give each its own "
        "id, or write .pdb or .cif and colour by B-factor.",
        file=source,
    )
