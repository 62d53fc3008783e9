"""A card as data. The page and the player are both made from this."""

import hashlib
from typing import Any, NamedTuple

from bluffkit.players.cards import following
from bluffkit.players.cards.dice_words import DICE_WORDS
from bluffkit.players.cards.following import DIE, HIGH, LOW, MAX_FACTS, ROLL, RuleRows
from bluffkit.players.cards.skull_words import SKULL_WORDS
from bluffkit.players.cards.vocabulary import ANY, Condition, Vocabulary
from bluffkit.rules.parameters import Rules

CARD = "card"
VOCABULARIES = {words.game: words for words in (SKULL_WORDS, DICE_WORDS)}


class Rule(NamedTuple):
    moment: str
    conditions: tuple[Condition, ...]
    option: str
    rolls: tuple[int, ...]  # [column] the highest roll on which it applies


class Card(NamedTuple):
    game: str
    columns: tuple[int, ...]  # the least size of table in each
    rules: tuple[Rule, ...]

    @property
    def words(self) -> Vocabulary:
        return VOCABULARIES[self.game]

    def section(self, moment: str) -> list[Rule]:
        """Its rules, and last the one that applies if they do not."""
        own = [rule for rule in self.rules if rule.moment == moment]
        if own and self.is_closing(own[-1]):
            return own
        return [*own, self.plain_rule(moment, self.words.moments[moment].otherwise)]

    def plain_rule(self, moment: str, option: str) -> Rule:
        """One for every position and every roll."""
        return Rule(moment, (), option, (DIE,) * len(self.columns))

    def is_closing(self, rule: Rule) -> bool:
        """Whether it leaves nothing for its section's usual last rule to do."""
        closers = self.words.moments[rule.moment].closers
        return rule.option in closers and rule == self.plain_rule(rule.moment, rule.option)

    def optional_rules(self) -> list[Rule]:
        """All but the last of each section."""
        return [rule for moment in self.words.moments for rule in self.section(moment)[:-1]]

    def printed(self) -> list[Rule]:
        """In the order in which the page numbers them."""
        return [rule for moment in self.words.moments for rule in self.section(moment)]

    def without(self, rule: Rule) -> "Card":
        return self._replace(rules=tuple(own for own in self.rules if own is not rule))

    def rows(self) -> RuleRows:
        rows = following.blank_rows()
        for row, rule in zip(rows, self.printed(), strict=False):
            moment = self.words.moments[rule.moment]
            row[:LOW] = moment.number, moment.options[rule.option].number
            row[LOW : LOW + MAX_FACTS], row[HIGH : HIGH + MAX_FACTS] = -ANY, ANY
            for name, low, high in rule.conditions:
                fact = self.words.facts[name].number
                row[LOW + fact], row[HIGH + fact] = low, high
            for least, roll in zip((0, *self.columns[1:]), rule.rolls, strict=True):
                row[ROLL + least :] = roll
        return rows

    def fingerprint(self) -> str:
        """Figures that were measured for one card must not be printed on another."""
        return hashlib.sha256(repr((self.game, self.rows().tolist())).encode()).hexdigest()[:16]

    def policy(self, rules: Rules) -> Any:
        return self.words.new_policy(self.rows(), rules)


def merged(conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
    """One for each fact."""
    known: dict[str, Condition] = {}
    for fact, low, high in conditions:
        old = known.get(fact, Condition(fact))
        known[fact] = Condition(fact, max(low, old.low), min(high, old.high))
    return tuple(known.values())
