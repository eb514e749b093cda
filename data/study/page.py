"""Write docs/findings.md from the templates in page/ and the study's tables, or check that it is what they give.

A template's own text may hold no figure, and a `claim` in it fails once the tables no longer bear out
the words beside it. The README may only repeat figures of the page.

Usage: python3 data/study/page.py [--check]    (needs Jinja2)
"""

import difflib
import re
import sys

import estimates
import questions
import theory
from estimates import HERE
from jinja2 import Environment, FileSystemLoader, StrictUndefined

TEMPLATES, PAGE, README = HERE / "page", HERE / "../../docs/findings.md", HERE / "../../README.md"
# Digits that are no result: code, links' targets, boards, the intervals' level, three names and a citation's year.
NO_FIGURE = re.compile(r"`[^`]*`|\]\([^)]*\)|\b\dx\d\b|95%|python3|Jinja2|Chess960|, 2020\)")
FIGURE = re.compile(r"[-+]?\d+(?:[.,]\d+)*(?: \[[^\]]+\])?")


def claim(holds: bool) -> None:
    if not holds:
        raise ValueError("the tables do not bear out this claim")


def figures(text: str) -> list[str]:
    return FIGURE.findall(NO_FIGURE.sub("", text))


def render(name: str = "findings") -> str:
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        extensions=["jinja2.ext.do"],
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.globals |= vars(estimates) | vars(theory) | vars(questions) | {"claim": claim}
    jinja.filters |= {"count": lambda number: f"{int(number):,}"}
    for template in TEMPLATES.iterdir():
        pieces = jinja.lex(template.read_text(encoding="utf-8"))
        if typed := figures("".join(text for _, kind, text in pieces if kind == "data")):
            sys.exit(f"{template.name} has figures that come from no table: {', '.join(typed)}")
    return jinja.get_template(f"{name}.md.jinja").render()


def check(page: str) -> None:
    saved = PAGE.read_text(encoding="utf-8")
    if changes := list(difflib.unified_diff(saved.splitlines(), page.splitlines(), n=0, lineterm="")):
        sys.exit("\n".join([f"{PAGE.name} is not what the tables give; run data/study/page.py", *changes]))
    headline = README.read_text(encoding="utf-8").split("## What the games show")[1].split("\n## ")[0]
    if strays := set(figures(headline)) - set(figures(page)):
        sys.exit(f"{README.name} has figures that {PAGE.name} lacks: {', '.join(sorted(strays))}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            PAGE.write_text(render(), encoding="utf-8")
        case ["--check"]:
            check(render())
        case _:
            sys.exit(__doc__)
