"""Write data/synthetic_heartbeats: twelve seeded records of beat intervals, and their groups.

The "healthy" records vary as 1/f noise does. In the "failure" ones, more of the variation is white
noise, which averaging removes. Each has a few artefacts: a lead that came off, and a beat that was
counted twice.
"""

import gzip
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parents[2] / "data" / "synthetic_heartbeats"
BEATS = 3000
GROUPS = {"healthy": (0.85, 0.045, 0.1), "failure": (0.70, 0.030, 0.6)}
"""The mean and standard deviation in seconds, and the share of the variance that is white noise."""


def pink_noise(random: np.random.Generator) -> np.ndarray:
    spectrum = np.fft.rfft(random.normal(size=BEATS))
    spectrum[0] = 0
    spectrum[1:] /= np.sqrt(np.arange(1, len(spectrum)))
    noise = np.fft.irfft(spectrum, BEATS)
    return noise / noise.std()


def record(random: np.random.Generator, mean: float, sd: float, white: float) -> np.ndarray:
    white = np.clip(random.normal(white, 0.15), 0, 0.95)
    noise = white**0.5 * random.normal(size=BEATS) + (1 - white) ** 0.5 * pink_noise(random)
    intervals = mean + sd * noise
    intervals[random.integers(BEATS, size=3)] = random.uniform(5, 40, size=3)
    intervals[random.integers(BEATS, size=4)] = random.uniform(0.1, 0.25, size=4)
    return intervals


def main() -> None:
    random, rows = np.random.default_rng(7), ["id\tgroup\n"]
    FOLDER.mkdir(exist_ok=True)
    for number in range(1, 13):
        name, group = f"subject{number:02}", list(GROUPS)[number > 6]
        text = "".join(f"{x:.3f}\n" for x in record(random, *GROUPS[group]))
        (FOLDER / f"{name}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
        rows.append(f"{name}\t{group}\n")
    (FOLDER / "groups.tsv").write_text("".join(rows))


if __name__ == "__main__":
    main()
