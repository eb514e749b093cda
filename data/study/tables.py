"""Reading and printing the study's CSV files, whose intervals are all 95%."""

import csv
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

Row = dict[str, str]
# The standard errors on each side of an interval.
NORMAL = 1.96


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def show(rows: Iterable[Mapping[str, object]]) -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    for index, row in enumerate(rows):
        if index == 0:
            table.writerow(row)
        table.writerow(round(cell, 5) if isinstance(cell, float) else cell for cell in row.values())
