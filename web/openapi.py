"""The description of version 1 of the HTTP API. Requests are checked against it."""

from typing import Any

from bluffkit.play.opponents import STYLES
from bluffkit.policies.solved import SOLVED
from bluffkit.rules import dice, skull

PREFIX = "/api/v1"
MOST_BYTES, MOST_MOVES = 32_768, 1_500  # in one request
MOST_AT_ONCE = 8
MOST_A_MINUTE = 3_000  # from one address

Schema = dict[str, Any]


def _whole(low: int, high: int) -> Schema:
    return {"type": "integer", "minimum": low, "maximum": high}


def _list(items: Schema, most: int) -> Schema:
    return {"type": "array", "items": items, "maxItems": most}


def _text(most: int) -> Schema:
    return {"type": "string", "maxLength": most}


def _either(description: str, *schemas: Schema) -> Schema:
    """As one schema with several types, so that a refusal says what is wrong."""
    merged = {key: value for schema in schemas for key, value in schema.items()}
    return merged | {"type": [schema["type"] for schema in schemas], "description": description}


def _object(properties: Schema, required: list[str] | None = None) -> Schema:
    return {"type": "object", "properties": properties, "required": required or list(properties)}


def _by_name(description: str) -> Schema:
    return {"type": "object", "additionalProperties": _CHANCE, "description": description}


_NULL, _SWITCH, _WORDS = {"type": "null"}, {"type": "boolean"}, {"type": "string"}
_CHANCE, _SEAT = {"type": "number", "minimum": 0, "maximum": 1}, _whole(0, skull.MAX_PLAYERS - 1)

QUESTION: Schema = _object(
    {
        "game": _either('perudo, dice or skull, with any rules: "perudo(players=4)".', _text(300)),
        "moves": _either(
            'Dice: this round\'s bids, as "3x4". Skull: the moves that the seat has seen.',
            _list(_text(40), MOST_MOVES),
            _text(MOST_BYTES),
        ),
        "hand": _either(
            "Dice: your faces.", _list(_whole(1, dice.MAX_SIDES), dice.MAX_DICE), _text(40), _NULL
        ),
        "others": _either(
            "Dice: the others' numbers of dice, from the next to move on.",
            _list(_whole(1, dice.MAX_DICE), dice.MAX_PLAYERS - 1),
            _NULL,
        ),
        "palifico": _either("Dice: whether this is a palifico round.", _SWITCH),
        "lives": _either(
            "Dice with lives: yours, and then the others' from the next to move on.",
            _list(_whole(1, dice.MAX_LIVES), dice.MAX_PLAYERS),
            _NULL,
        ),
        "seat": _either("Skull: your seat, from 0.", _SEAT, _NULL),
        "discs": _either(
            "Skull: each seat's, before the first move given.",
            _list(_whole(0, skull.MAX_DISCS), skull.MAX_PLAYERS),
            _NULL,
        ),
        "scores": _either(
            "Skull: likewise.", _list(_whole(0, skull.MAX_WINS - 1), skull.MAX_PLAYERS), _NULL
        ),
        "starter": _either("Skull: who made the first move given.", _SEAT),
        "has_skull": _either("Skull: whether you still had it then.", _SWITCH),
        "against": {
            "enum": [*dict.fromkeys(name for styles in STYLES.values() for name in styles), None],
            "description": "Whom to take the rivals for. With three or more left, person.",
        },
        "trust": _either("The chance that each rival is that player.", _CHANCE, _NULL),
        "table": {"enum": [SOLVED], "description": "A request can name no file."},
    },
    ["game"],
) | {"additionalProperties": False}

_ANSWER = _object(
    {
        "game": {"type": "string", "description": "With every parameter."},
        "position": {"type": "string", "description": "As it was understood."},
        "moves": _by_name("The mix to play, the likeliest move first."),
        "fallback": _either("Whether a fixed rule gave the answer.", _SWITCH),
        "odds": _either("That the standing bid holds, by how the others play.", _CHANCE, _NULL),
        "odds_by_dice": _either("The same from your own dice alone.", _CHANCE, _NULL),
        "values": _by_name("For every legal move, your chance to win the match after it."),
        "source": {"enum": ["table", "search"]},
        "value_error": {"type": "number", "description": "0, since nothing is sampled."},
        "likely_hands": {
            "type": "array",
            "items": _object(
                {
                    "seat": {"type": "integer"},
                    "words": {"type": "string"},
                    "chances": {"type": "object", "additionalProperties": {"type": "number"}},
                    "habits": {"type": "string"},
                }
            ),
        },
        "against": _either("The player that each rival was taken for.", _WORDS, _NULL),
        "trust": _either("With this chance, and otherwise for a perfect one.", _CHANCE),
        "assumed": _either("The same in words.", _WORDS),
        "among_solvers": _either("The move for a table of solvers, if it differs.", _WORDS, _NULL),
        "gain": _either("What a best response would add in the solved spot.", _CHANCE),
        "why": {"type": "array", "items": _WORDS, "description": "Reasons, as sentences."},
        "natural": {"type": "array", "items": _WORDS, "description": "Moves to show in any case."},
    }
)
_EXAMPLES = {
    "dice": {"game": "dice", "hand": [1, 2, 4, 4, 6], "moves": ["3x4"]},
    "perudo": {"game": "perudo(players=3)", "hand": [2, 5], "others": [1, 3], "moves": ["2x5"]},
    "skull": {"game": "skull(players=2)", "seat": 1, "moves": ["disc", "skull", "bid 1"]},
}
_REFUSALS = {
    "400": "The input is bad.",
    "403": "The request comes from a page whose origin `serve --allow-origin` does not name.",
    "413": f"The request is over {MOST_BYTES:,} bytes.",
    "429": f"{MOST_AT_ONCE} questions are being answered already, or this address has asked "
    f"{MOST_A_MINUTE:,} within a minute. Retry-After says when to ask again.",
}


def _content(name: str, **more: Any) -> Schema:
    schema = {"$ref": f"#/components/schemas/{name}"}
    return {"content": {"application/json": {"schema": schema, **more}}}


_ADVISE = {
    "operationId": "advise",
    "summary": "The mix of moves for a position, and what each move is worth.",
    "requestBody": {"required": True}
    | _content("Question", examples={name: {"value": each} for name, each in _EXAMPLES.items()}),
    "responses": {
        "200": {"description": "What `bluffkit advise --json` prints."} | _content("Answer"),
        **{code: {"description": why} | _content("Error") for code, why in _REFUSALS.items()},
    },
}
DESCRIPTION = {
    "openapi": "3.1.0",
    "info": {
        "title": "bluffkit",
        "version": "1",
        "description": "Advice in Liar's Dice, Perudo and Skull. Within this version, fields are "
        "only ever added.",
    },
    "paths": {f"{PREFIX}/advise": {"post": _ADVISE}},
    "components": {
        "schemas": {
            "Question": QUESTION,
            "Answer": _ANSWER,
            "Error": _object({"error": {"type": "string"}}),
        }
    },
}
