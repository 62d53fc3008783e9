"""Calibrate the levels for the rule sets that are named, such as perudo or skull, or for all.

A number among them keeps it to tables of that size.
"""

import json
import re
import sys

from pages.levels import RULE_SETS, SIZES, games_for, tables_of
from tuning.levels import calibrate

from bluffkit.players.levels.calibration import SHARES_FILE, rule_set

if __name__ == "__main__":
    shares = json.loads(SHARES_FILE.read_text()) if SHARES_FILE.exists() else {}
    sizes = [int(word) for word in sys.argv[1:] if word.isdigit()] or SIZES
    for game in [word for word in sys.argv[1:] if not word.isdigit()] or RULE_SETS:
        for rules in (each for each in tables_of(game) if each.players in sizes):
            found = calibrate(rules, 4 * games_for(rules))
            shares.setdefault(rule_set(rules), {})[str(rules.players)] = found
            print(rules, found, file=sys.stderr)
    text = json.dumps(shares, indent=2, sort_keys=True)
    text = re.sub(r"\[[^]]*\]", lambda each: json.dumps(json.loads(each[0])), text)
    SHARES_FILE.write_text(text + "\n")
