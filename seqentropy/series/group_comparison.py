"""Comparing the curves of groups of recordings."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, divide_or_nan, text_array
from seqentropy.errors import InputError, plural, quoted_list, warn
from seqentropy.results import Result
from seqentropy.series.curve import Curve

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
    scale_column, group_column, *numbers, names = zip(*rows, strict=True)
    counted, mean, sd, sem, p_values = map(np.array, numbers)
    return GroupComparison(
        text_array(scale_column),
        text_array(group_column),
        counted,
        mean,
        sd,
        sem,
        p_values,
        text_array(names),
    )


def describe(sample: Floats) -> tuple[int, float, float, float]:
    """Return the number of values, their mean, standard deviation and standard error."""
    size = len(sample)
    sd = float(sample.std(ddof=1)) if size > 1 else np.nan
    return size, float(sample.mean()) if size else np.nan, sd, sd / max(size, 1) ** 0.5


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
    labels = zip(indices.series, indices.file, indices.group, strict=True)
    grouped = [(row, name, file or name, x) for row, (name, file, x) in enumerate(labels) if x]
    named = list(dict.fromkeys((name, subject) for _, name, subject, _ in grouped))
    is_by_name = len(named) > len({subject for _, subject in named})
    groups = sorted({group for *_, group in grouped}, key=lambda x: (x.casefold(), x))
    rows: dict[str, dict[str, dict[str, list[int]]]] = {}
    spelling = _common_spellings(named)
    for row, name, subject, group in grouped:
        compared_as = spelling[name] if is_by_name else ANY_SERIES
        by_group = rows.setdefault(compared_as, {x: {} for x in groups})
        by_group[group].setdefault(subject, []).append(row)
    for name, by_group in rows.items():
        means = {
            group: np.reshape(
                [_finite_mean(values[x]) for x in own.values()], (-1, len(scales) + 1)
            )
            for group, own in by_group.items()
        }
        yield SubjectMeans(name, scales, means)


def _common_spellings(named: list[tuple[str, str]]) -> dict[str, str]:
    """Make one name of Fp1 and FP1, as recorders differ, unless one subject has both."""
    in_subject = Counter((name.casefold(), subject) for name, subject in named)
    apart = {name for (name, _), count in in_subject.items() if count > 1}
    first = {name.casefold(): name for name, _ in reversed(named)}
    return {x: x if x.casefold() in apart else first[x.casefold()] for x, _ in named}


def _finite_mean(epochs: Floats) -> Floats:
    is_finite = np.isfinite(epochs)
    return divide_or_nan(epochs.sum(axis=0, where=is_finite), is_finite.sum(axis=0))


def _warn_of_left_out(curve: Curve) -> None:
    assert curve.group is not None
    lost = curve.take(~np.isfinite(curve.entropy) & curve.group.astype(bool))
    if len(lost):
        subjects = dict.fromkeys(x or name for x, name in zip(lost.file, lost.series, strict=True))
        warn(
            f"the groups are compared without {plural(len(lost), 'inf or NA value')}, nor their "
            f"curves' indices, from {quoted_list(subjects)}."
        )
