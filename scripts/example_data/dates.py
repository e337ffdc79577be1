"""Write data/synthetic_dates.tsv: a seeded date of sampling for each synthetic genome.

The virus is found in pigs first, and from April on mostly in birds.
"""

import datetime
import random
from pathlib import Path

DATA = Path(__file__).parents[2] / "data"
DAYS = {"pig": (0, 120), "bird": (90, 181)}

chance, lines = random.Random(0), ["id\tdate"]
for line in (DATA / "synthetic_hosts.tsv").read_text().splitlines()[1:]:
    name, host = line.split("\t")
    date = datetime.date(2024, 1, 1) + datetime.timedelta(chance.randint(*DAYS[host]))
    lines.append(f"{name}\t{date}")
(DATA / "synthetic_dates.tsv").write_text("\n".join(lines) + "\n")
