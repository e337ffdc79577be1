"""Comparing the curves of groups of recordings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, divide_or_nan, text_array
from seqentropy.errors import InputError, plural, quoted_list, warn
from seqentropy.results import Result
from seqentropy.series.curve import ComplexityIndices, Curve

ANY_SERIES = "*"


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison(Result):
    """A row for each series, scale and group. The last scale, "index", is the complexity index."""

    columns = ("scale", "group", "counted", "mean", "sd", "sem", "p_value", "series")

    scale: Texts
    group: Texts
    counted: Ints
    mean: Floats
    sd: Floats
    sem: Floats
    p_value: Floats
    series: Texts


def compare_groups(curves: Curve | Iterable[Curve]) -> GroupComparison:
    """Return each group's mean and spread, and test their difference, at each scale.

    A file counts once: its epochs are averaged first. Where files hold several series, each name
    is compared apart. A value that is not finite is left out, with a warning.

    Parameters
    ----------
    curves
        What `multiscale_entropy` gave with `groups`.

    Returns
    -------
    GroupComparison
        `p_value` is from the two-sided Mann-Whitney U test for two groups, and from the
        Kruskal-Wallis test for more. It is not corrected for the number of scales.

    Examples
    --------
    >>> import seqentropy as se
    >>> series = {"a": [1, 2] * 9, "b": [1, 2, 3] * 6, "c": [1, 1, 2, 1, 2, 2] * 3}
    >>> groups = {"a": "regular", "b": "regular", "c": "mixed"}
    >>> found = compare_groups(se.multiscale_entropy(series, scales=1, groups=groups))
    >>> found.scale.tolist(), found.counted.tolist()
    (['1', '1', 'index', 'index'], [1, 2, 1, 2])
    """
    curve = curves if isinstance(curves, Curve) else Curve.joined(curves)
    rows = []
    for name, scales, by_group in subject_means(curve):
        for column, scale in enumerate([*map(str, scales), "index"]):
            samples = {group: finite(means[:, column]) for group, means in by_group.items()}
            p = p_value(samples.values())
            rows += [(scale, group, *describe(x), p, name) for group, x in samples.items()]
    _warn_of_left_out(curve)
    labels, groups, *numbers, names = zip(*rows, strict=True)
    counted, mean, sd, sem, p_values = map(np.array, numbers)
    return GroupComparison(
        text_array(labels), text_array(groups), counted, mean, sd, sem, p_values, text_array(names)
    )


def describe(sample: Floats) -> tuple[int, float, float, float]:
    """Return the number of values, their mean, standard deviation and standard error."""
    if len(sample) < 2:
        return len(sample), float(sample[0]) if len(sample) else np.nan, np.nan, np.nan
    sd = float(sample.std(ddof=1))
    return len(sample), float(sample.mean()), sd, sd / len(sample) ** 0.5


def p_value(samples: Iterable[Floats]) -> float:
    from scipy.stats import kruskal, mannwhitneyu

    filled = [sample for sample in samples if len(sample)]
    if len(filled) < 2 or not np.ptp(np.concatenate(filled)):
        return np.nan
    if len(filled) == 2:
        return float(mannwhitneyu(filled[0], filled[1], alternative="two-sided").pvalue)
    return float(kruskal(*filled).pvalue)


def finite(values: Floats) -> Floats:
    return values[np.isfinite(values)]


class SubjectMeans(NamedTuple):
    series: str
    scales: Ints
    by_group: dict[str, Floats]
    """A row for each subject, with a column for each scale and a last one for the index."""


def subject_means(curve: Curve) -> Iterator[SubjectMeans]:
    """Average each subject's epochs. A subject is a file, or a series that has no file."""
    indices, scales = curve.summary(), np.unique(curve.scale)
    if indices.group is None or not any(indices.group):
        raise InputError("These curves have no groups. Give `groups` to multiscale_entropy.")
    if len(curve) != len(indices) * len(scales):
        raise InputError("Curves can be compared only if they have the same scales.")
    values = np.column_stack([curve.entropy.reshape(-1, len(scales)), indices.complexity_index])
    grouped = np.flatnonzero(indices.group.astype(bool))
    indices, values = indices.take(grouped), values[grouped]
    assert indices.group is not None
    subjects = _subjects(indices)
    groups = sorted(set(indices.group), key=lambda name: (name.casefold(), name))
    names = _names_to_compare(indices.series.tolist(), subjects)
    epochs: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(dict)
    for row, subject in enumerate(subjects):
        epochs[names[row], indices.group[row]].setdefault(subject, []).append(row)
    for name in dict.fromkeys(names):
        by_group = {}
        for group in groups:
            means = [_finite_mean(values[rows]) for rows in epochs[name, group].values()]
            by_group[group] = np.reshape(means, (-1, len(scales) + 1))
        yield SubjectMeans(name, scales, by_group)


def _subjects(table: Curve | ComplexityIndices) -> list[str]:
    return [file or name for file, name in zip(table.file, table.series, strict=True)]


def _names_to_compare(names: list[str], subjects: list[str]) -> list[str]:
    """Return the name under which each curve is compared with those of other subjects.

    If each subject has one series, its name does not matter. Fp1 and FP1 are one name, as
    recorders differ, unless one subject has both.
    """
    pairs = set(zip(names, subjects, strict=True))
    if len(pairs) == len(set(subjects)):
        return [ANY_SERIES] * len(names)
    in_subject = Counter((name.casefold(), subject) for name, subject in pairs)
    apart = {name for (name, _), count in in_subject.items() if count > 1}
    first = {name.casefold(): name for name in reversed(names)}
    return [name if name.casefold() in apart else first[name.casefold()] for name in names]


def _finite_mean(epochs: Floats) -> Floats:
    is_finite = np.isfinite(epochs)
    return divide_or_nan(epochs.sum(axis=0, where=is_finite), is_finite.sum(axis=0))


def _warn_of_left_out(curve: Curve) -> None:
    assert curve.group is not None
    lost = curve.take(~np.isfinite(curve.entropy) & curve.group.astype(bool))
    if len(lost):
        warn(
            f"the groups are compared without {plural(len(lost), 'inf or NA value')}, nor their "
            f"curves' indices, from {quoted_list(dict.fromkeys(_subjects(lost)))}."
        )
