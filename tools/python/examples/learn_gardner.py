"""Learn Gardner's 5x5 minichess from nothing, as AlphaZero does, with NumPy alone.

Each generation plays games against itself with a tree search, and then the network learns to predict what
the search chose and who won. At the end, a tournament rates the generations.
"""

import os

# Each of our two threads multiplies its own matrices, which is faster than sharing small ones.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import random
import time
import warnings
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import symchess

Floats = NDArray[np.float32]
VARIANT = symchess.Variant("gardner")
PIECE_PLANES = VARIANT.planes.index("white_to_move")
HIDDEN, SIMULATIONS, THREADS = 256, 32, 2
BATCH, RATE, DECAY = 256, 0.002, 0.05
# Training draws from the games of this many generations, and sees each position about this often.
WINDOW, PASSES = 4, 4


def new_network(rng: np.random.Generator) -> list[Floats]:
    """Return the weights and biases of three layers. The last has a logit for each move, and the value."""
    sizes = [PIECE_PLANES * VARIANT.files * VARIANT.ranks, HIDDEN, HIDDEN, VARIANT.move_count + 1]
    network = []
    for inputs, outputs, spread in zip(sizes[:-1], sizes[1:], [0.2, (2 / HIDDEN) ** 0.5, 0.01], strict=True):
        network += [
            rng.normal(0, spread, (inputs, outputs)).astype(np.float32),
            np.zeros(outputs, np.float32),
        ]
    return network


def forward(network: list[Floats], planes: NDArray[np.uint8]) -> list[Floats]:
    """Return the input and each layer's output."""
    layers = [planes[:, :PIECE_PLANES].reshape(len(planes), -1).astype(np.float32)]
    for weights, bias in zip(network[::2], network[1::2], strict=True):
        sums = layers[-1] @ weights
        sums += bias
        layers.append(sums if bias is network[-1] else np.maximum(sums, 0, out=sums))
    return layers


def player(network: list[Floats], name: str) -> symchess.Search:
    def model(planes: NDArray[np.uint8], legal: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        outputs = forward(network, planes)[-1]
        return outputs[:, :-1], np.tanh(outputs[:, -1])

    return symchess.Search(model, SIMULATIONS, name=name, value_scale=0.5, threads=1, from_mover=True)


def gradients(network: list[Floats], batch: symchess.Batch) -> list[Floats]:
    """Of the policy's cross-entropy plus the value's squared error."""
    *layers, outputs = forward(network, batch.planes)
    logits, value = outputs[:, :-1], np.tanh(outputs[:, -1])
    odds = np.exp(logits - logits.max(axis=1, keepdims=True), where=batch.legal, out=np.zeros_like(logits))
    # The search's own value is less noisy than the result, so the target is half of each.
    target = (batch.value + np.tanh(np.where(batch.turn, batch.score, -batch.score) / 400)) / 2
    error = np.empty_like(outputs)
    error[:, :-1] = odds / (odds.sum(axis=1, keepdims=True) + 1e-30) - batch.policy
    error[:, -1] = 2 * (value - target) * (1 - value**2)
    found: list[Floats] = []
    for inputs, weights in zip(layers[::-1], network[-2::-2], strict=True):
        found[:0] = [inputs.T @ error / BATCH, error.sum(axis=0) / BATCH]
        if weights is not network[0]:
            error = (error @ weights.T) * (inputs > 0)
    return found


class Adam:
    def __init__(self, network: list[Floats]) -> None:
        self.means, self.squares = ([np.zeros_like(part) for part in network] for _ in range(2))
        self.steps = 0

    def step(self, network: list[Floats], found: list[list[Floats]], rate: float) -> None:
        self.steps += 1
        size = rate * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for part, mean, square, *shares in zip(network, self.means, self.squares, *found, strict=True):
            # The tiny term keeps unused weights' averages out of the slow range of denormal numbers.
            gradient = sum(shares, np.float32(1e-12))
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            part -= size * mean / (np.sqrt(square) + 1e-8) + rate * DECAY * part


def play(search: symchess.Search, games: int, folder: Path, seed: int) -> list[symchess.Batch]:
    run = symchess.selfplay(
        VARIANT,
        engine=search,
        games=games,
        seed=seed,
        random_plies=2,
        format="none",
        out=folder / f"games-{seed}",
        threads=1,
        progress=False,
    )
    return list(symchess.batches(run, BATCH, from_mover=True))


def learn(folder: Path, generations: int, games: int) -> list[symchess.Search]:
    """Return a player for each generation. The first has learnt nothing."""
    rng, started = np.random.default_rng(1), time.monotonic()
    network, window = new_network(rng), deque[list[symchess.Batch]](maxlen=WINDOW)
    adam, players = Adam(network), [player([part.copy() for part in network], "generation 0")]
    with ThreadPoolExecutor(THREADS) as pool:
        for generation in range(1, generations + 1):
            seeds = range(THREADS * generation, THREADS * (generation + 1))
            played = pool.map(partial(play, players[-1], games // THREADS, folder), seeds)
            window.append([batch for batches in played for batch in batches])
            batches = [batch for batches in window for batch in batches]
            rate = RATE * min(1, 2 * (1 - (generation - 1) / generations))
            for drawn in rng.integers(len(batches), size=(PASSES * len(window[-1]) // THREADS, THREADS)):
                found = pool.map(partial(gradients, network), [batches[index] for index in drawn])
                adam.step(network, list(found), rate)
            np.savez(folder / f"generation-{generation}.npz", *network)
            players.append(player([part.copy() for part in network], f"generation {generation}"))
            positions, seconds = sum(map(len, window[-1])), time.monotonic() - started
            print(
                f"generation {generation} learnt from {positions} new positions, at {seconds:.0f} s",
                flush=True,
            )
    return players


def rate(folder: Path, players: list[symchess.Search], games: int) -> None:
    """Print each player's Elo in its matches against a random player and against the engine."""
    rng = random.Random(1)
    anchors = [
        symchess.Player(lambda board: rng.choice(list(board.legal_moves)), "random"),
        symchess.Player(symchess.Engine(VARIANT), "engine", nodes=100),
    ]
    engines: list[symchess.Player | symchess.Search] = [*anchors, *players]
    result = symchess.tournament(VARIANT, engines=engines, gauntlet=2, games=games, out=folder / "tournament")
    columns = (result.pairings[name] for name in ("engine1", "engine2", "wins", "draws", "losses"))
    bounds = zip(*(result.pairings[name] for name in ("elo", "elo_low", "elo_high")), strict=True)
    for name, other, wins, draws, losses, elos in zip(*columns, bounds, strict=True):
        elo, low, high = ("-" if elo is None or np.isnan(elo) else f"{elo:+.0f}" for elo in elos)
        # A perfect score has no Elo, and only one bound.
        bound = f"at least {low}" if wins else f"at most {high}"
        rating = bound if elo == "-" else f"{elo} [{low}, {high}]"
        print(f"{name} against {other}: +{wins} ={draws} -{losses}, Elo {rating}")
    print(f"{result.answer}\nThe ratings are in {result.page}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the games and the networks go")
    parser.add_argument("--generations", type=int, default=24)
    parser.add_argument("--games", type=int, default=1200, help="in each generation")
    parser.add_argument("--test-games", type=int, default=200, help="in each match of the tournament")
    args = parser.parse_args()
    # On so small a board a few games repeat, and the intervals allow for that.
    warnings.filterwarnings("ignore", ".*(are distinct|more such warnings)", symchess.SymchessWarning)
    players = learn(args.folder, args.generations, args.games)
    rated = sorted({0, args.generations} | {2**power for power in range(args.generations.bit_length())})
    rate(args.folder, [players[generation] for generation in rated], args.test_games)


if __name__ == "__main__":
    main()
