"""Write the pages of results/ that are named, or all of them, from the tables that ship."""

import sys

from pages import (
    advice,
    algorithms,
    blueprints,
    bots,
    cards,
    dice_report,
    front_ends,
    league,
    levels,
    lookup_tables,
    overview,
    search,
    skull_report,
    student,
)
from pages.common import RESULTS
from pages.findings import with_findings

PAGES = {
    "README": overview,
    "blueprints": blueprints,
    "lookup-tables": lookup_tables,
    "league": league,
    "advice": advice,
    "search": search,
    "skull": skull_report,
    "dice": dice_report,
    "cards": cards,
    "front-ends": front_ends,
    "student": student,
    "bots": bots,
    "levels": levels,
    "algorithms": algorithms,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PAGES):
        sys.exit(f"there is no page {unknown.pop()}; they are {', '.join(PAGES)}")
    for name in sys.argv[1:] or PAGES:
        lines = [*PAGES[name].lines(), f"\nMade by `python scripts/make_results.py {name}`.\n"]
        page = with_findings(name, "\n".join(lines))
        (RESULTS / f"{name}.md").write_text(page, encoding="utf-8")
