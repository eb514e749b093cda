"""Print the percentiles of White's score among the starts of Chess960, as CSV.

The file needs a `white_score` column. published/chess960.csv was made from Stockfish's results in 480 of the
starts, which are from https://github.com/stumpc5/chess960 (CC BY-NC 4.0).

Usage: python3 data/study/percentiles.py RESULTS.csv
"""

import sys
from pathlib import Path
from statistics import quantiles

from tables import read, show

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    scores = [float(row["white_score"]) for row in read(Path(sys.argv[1]))]
    cuts = [min(scores), *quantiles(scores, n=20, method="inclusive"), max(scores)]
    show({"percentile": 5 * step, "white_score": cut, "starts": len(scores)} for step, cut in enumerate(cuts))
