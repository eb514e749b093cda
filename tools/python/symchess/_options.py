"""The jobs' keywords, for type checkers. Each is the command's flag of that name, and has its default."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

from ._native import Variant
from ._progress import Progress

File = str | os.PathLike[str]
Files = File | Iterable[File]
Rules = File | Variant
UciOptions = Mapping[str, object] | Iterable[str]


class Work(TypedDict, total=False):
    threads: int
    progress: Progress


class Seeded(Work, total=False):
    seed: int


class Playing(Seeded, total=False):
    tables: File
    shard: str
    book: File
    book_order: Literal["random", "sequential"]
    book_plies: int
    random_plies: int
    max_plies: int
    adjudicate: bool
    win_score: int
    draw_score: int


class Opened(Playing, total=False):
    openings: Literal["neutral", "prepared", "near-best"]
    opening_plies: int
    opening_margin: int
    opening_moves: int
    prepared_plies: int
    prepared_games: int


class Balance(Opened, total=False):
    games: int
    precision: float
    doubling: int
    nodes: int | Iterable[int]
    out: File
    weights: Files
    replicates: int
    engine: str
    options: UciOptions
    primary: str | Iterable[str]
    tune: bool
    tune_generations: int
    tune_games: int
    tune_nodes: int


class Selfplay(Opened, total=False):
    weights: File
    format: Literal["parquet", "csv"]
    quiet: bool
    dedup: bool
    min_ply: int
    policy: int


class Match(Playing, total=False):
    weights: File
    options: UciOptions
    tc: str
    nodes: int
    sprt: tuple[float, float]
    sprt_model: Literal["normalized", "logistic"]
    alpha: float
    beta: float
    time_margin: int
    start_timeout: float
    move_timeout: float


class Import(Work, total=False):
    encoding: str
    strict: bool


class Sweep(Seeded, total=False):
    vary: Mapping[str, Iterable[object]] | Iterable[str]
    list: File
    starts: int | Literal["all"]
    black: Literal["mirrored", "rotated"]
    require: Iterable[str]
    goals: Mapping[str, float | Literal["min", "max"]] | Iterable[str]
    games: int
    nodes: int
    finalists: int
    opening_plies: int
    opening_margin: int
    weights: File
    shard: str
    max_plies: int
    adjudicate: bool
    win_score: int
    draw_score: int


class Report(Work, total=False):
    baseline: str
    out: File
    svg: bool


class Analyse(Work, total=False):
    variant: Rules
    encoding: str
    nodes: int
    weights: File
    tables: File


class Learning(Seeded, total=False):
    variant: Rules
    only: str
    weights: File
    games: int
    nodes: int
    work_dir: File


class Fitting(Learning, total=False):
    generations: int
    test_games: int
    result_weight: float
    horizon: int
    learning_rate: float
    epochs: int


class Tune(Fitting, total=False):
    regularisation: float


class Train(Fitting, total=False):
    units: int
    weight_decay: float
    sample: float


class Values(Learning, total=False):
    resamples: int


class Perft(Work, total=False):
    hash: int
    out: File
