"""Have pyarrow, pandas, polars and DuckDB each sort our Parquet, and agree with its CSV twin.

Usage: python checks/parquet_readers.py [SYMCHESS]
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas
import polars
import pyarrow.parquet


def main() -> None:
    binary = sys.argv[1] if len(sys.argv) > 1 else "target/release/symchess"
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("csv", "parquet"):
            command = [binary, "selfplay", "--games", "4", "--nodes", "100", "--format", kind]
            subprocess.run([*command, "--out", f"{folder}/{kind}"], check=True, stdout=subprocess.DEVNULL)
        with Path(folder, "csv/positions/part-00000.csv").open() as file:
            rows = sorted((int(row["score"]), row["fen"]) for row in csv.DictReader(file))
        path, order = f"{folder}/parquet/positions/part-00000.parquet", ["score", "fen"]
        table = pyarrow.parquet.read_table(path).sort_by([(column, "ascending") for column in order])
        found = {
            "pyarrow": table.take(list(range(len(rows))))["fen"].to_pylist(),
            "pandas": list(pandas.read_parquet(path).sort_values(order)["fen"]),
            "polars": list(polars.read_parquet(path).sort(order)["fen"]),
            "DuckDB": [
                fen for (fen,) in duckdb.read_parquet(path).order("score, fen").select("fen").fetchall()
            ],
        }
    for reader, fens in found.items():
        assert fens == [fen for _, fen in rows], reader
        print(f"{reader}: {len(fens)} positions sorted")


if __name__ == "__main__":
    main()
