"""Train a small value and policy model on a run folder, with NumPy alone."""

import os

# Threads that share such small matrices mostly wait for each other, above all on a busy machine.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse

import numpy as np
from numpy.typing import NDArray

import symchess

Floats = NDArray[np.float32]
HIDDEN, RATE, TEMPERATURE = 64, 0.2, 50


def softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def policy_target(batch: symchess.Batch) -> Floats:
    """Share each position among its stored best moves by their scores, or give all to the move played."""
    target, rows = np.zeros(batch.legal.shape, np.float32), np.arange(len(batch))
    if batch.policy_moves.size == 0:
        target[rows, batch.move] = 1
    else:
        gaps = np.abs(batch.policy_scores - batch.policy_scores[:, :1])
        shares = softmax(np.nan_to_num(-gaps / TEMPERATURE, nan=-1e9))
        np.add.at(target, (rows[:, None], batch.policy_moves), shares)
    return target


def step(weights: list[Floats], batch: symchess.Batch, rate: float) -> tuple[float, float]:
    """Take one step of gradient descent, and return the value loss and the policy loss before it."""
    first, value_head, policy_head = weights
    # A plane that is full of one number would drown the pieces.
    inputs = batch.planes / np.maximum(batch.planes.sum((2, 3), np.float32, keepdims=True) / 8, 1)
    inputs = inputs.reshape(len(batch), -1)
    hidden = np.maximum(inputs @ first, 0)
    value = 1 / (1 + np.exp(-hidden @ value_head))
    policy, target = softmax(np.where(batch.legal, hidden @ policy_head, -1e9)), policy_target(batch)

    value_error, policy_error = (value - batch.result) / len(batch), (policy - target) / len(batch)
    hidden_error = (np.outer(value_error, value_head) + policy_error @ policy_head.T) * (hidden > 0)
    first -= rate * inputs.T @ hidden_error
    value_head -= rate * hidden.T @ value_error
    policy_head -= rate * hidden.T @ policy_error
    return float(np.mean((value - batch.result) ** 2)), float(
        -np.sum(target * np.log(policy + 1e-9)) / len(batch)
    )


def main(run: str, epochs: int) -> None:
    rng, sample = np.random.default_rng(1), next(symchess.batches(run, 1, buffer=1))
    shapes = [(sample.planes.size, HIDDEN), (HIDDEN,), (HIDDEN, sample.variant.move_count)]
    weights = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    for epoch in range(epochs + 1):
        if epoch > 0:
            for batch in symchess.batches(run, 64, split="train", seed=epoch):
                step(weights, batch, RATE)
        value, policy = np.mean(
            [step(weights, b, 0) for b in symchess.batches(run, split="validation")], axis=0
        )
        print(f"epoch {epoch}: value loss {value:.4f}, policy loss {policy:.4f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", help="a folder of `symchess selfplay`")
    parser.add_argument("epochs", nargs="?", type=int, default=3, help="the passes over its positions")
    args = parser.parse_args()
    main(args.run, args.epochs)
