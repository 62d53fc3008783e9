"""Keep with a run the game that its string would not load again, or not from another folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pyspiel

from bluffkit.evaluation.runs.run_folder import GAME_FILE
from bluffkit.games.content import Content, check_content, content_of, is_what_it_is_called
from bluffkit.games.loading import GameLike, load_game
from bluffkit.games.names import game_string, rules_of_game
from bluffkit.games.tree import TreeGame
from bluffkit.policies.export.states import with_reach
from bluffkit.policies.sequence_table import SequenceTable
from bluffkit.policies.table import Table
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import Progress
from bluffkit.solvers.engine import Engine


class StoredGame(NamedTuple):
    game: pyspiel.Game
    keying: str
    content: Content

    @property
    def header(self) -> dict[str, str]:
        return {"keying": self.keying, "fingerprint": self.content.fingerprint}

    def save(self, folder: Path) -> None:
        if self.content.copy is not None:
            self.content.copy.save(folder / GAME_FILE)

    def stamp(self, table: Table) -> None:
        """Give the table what it needs to recognise the game, and to be exported without it."""
        assert isinstance(table, SequenceTable)
        table.fingerprint, table.players = self.content.fingerprint, with_reach(table, self.game)


def to_be_stored(game: pyspiel.Game, engine: Engine, progress: Progress) -> StoredGame | None:
    if rules_of_game(game) is not None or is_what_it_is_called(game):
        return None
    keying = engine.table().kind
    return StoredGame(game, keying, content_of(game, keying, progress))


def game_of_run(folder: Path, header: Mapping[str, Any], given: "GameLike | None") -> pyspiel.Game:
    name, fingerprint = header["game"], header.get("fingerprint")
    if given is not None:
        game = load_game(given)
    elif fingerprint is not None and (folder / GAME_FILE).is_file():
        game = TreeGame.load(folder / GAME_FILE)
    else:
        try:
            game = load_game(name)
        except InputError as error:
            if fingerprint is None:
                raise
            raise InputError(
                f"{folder} has no copy of its game, so pass that to bluffkit.resume: {error}"
            ) from error
    if fingerprint is not None:
        check_content(game, header["keying"], fingerprint, name, "run")
    elif given is not None and game_string(game) != name:
        raise InputError(f"the run was solved for {name}, not for {game_string(game)}")
    return game
