"""The answers to the comparisons that questions.csv fixed before any game was played."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from estimates import Estimate, contrast, figure, gap, rows, scale
from tables import Row

LEVEL = 0.05
# The two variants with each choice, in the order of the other choice.
CHOICES = {
    "minister": ("russian-minister", "modern"),
    "queen": ("russian", "plain9"),
    "russian rules": ("russian", "russian-minister"),
    "plain rules": ("plain9", "modern"),
}

# What is compared, by which figure, and at how many nodes a move.
Comparison = tuple[str, str, int]


@dataclass(frozen=True)
class Answer:
    difference: Estimate
    is_significant: bool
    matters: float

    @property
    def is_small(self) -> bool:
        return -self.matters < self.difference.low and self.difference.high < self.matters

    @property
    def finding(self) -> str:
        if self.is_small:
            return "negligible"
        if self.is_significant:
            return "higher" if self.difference.value > 0 else "lower"
        return "undecided"

    def __str__(self) -> str:
        return f"{self.difference}, {self.finding}"


def differences(question: Row) -> Iterator[tuple[Comparison, Estimate]]:
    part, metric = question["part"], question["metric"]
    if question["variant"] in CHOICES:
        ours, theirs = (
            [figure(part, name, metric) for name in CHOICES[question[side]]]
            for side in ("variant", "baseline")
        )
        yield (question["variant"], metric, int(rows(f"{part}/summary")[0]["nodes"])), contrast(ours, theirs)
        return
    for found in rows(f"{part}/comparison", metric=metric, baseline=question["baseline"]):
        name, nodes = found["variant"], int(found["nodes"])
        yield (name, metric, nodes), gap(part, name, metric, nodes=nodes)


@cache
def answers(part: str) -> dict[Comparison, Answer]:
    """With Holm's correction for all the comparisons of the part."""
    asked = [
        (comparison, difference, scale(question["metric"]) * float(question["matters"]))
        for question in rows("questions", part=part)
        for comparison, difference in differences(question)
    ]
    asked.sort(key=lambda entry: entry[1].p_value)
    found, stands = {}, True
    for place, (comparison, difference, matters) in enumerate(asked):
        stands = stands and difference.p_value < LEVEL / (len(asked) - place)
        found[comparison] = Answer(difference, stands, matters)
    return found


def answer(part: str, variant: str, metric: str, nodes: int = 1000) -> Answer:
    return answers(part)[variant, metric, nodes]


def matters(metric: str) -> int:
    """The smallest difference that would matter, which is the same in all parts."""
    (size,) = {float(question["matters"]) for question in rows("questions", metric=metric)}
    return round(scale(metric) * size)
