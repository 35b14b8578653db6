"""A battle as a terminal picture: two characters for each half-square, in 24-bit colour."""

from typing import NamedTuple

from tankarena.art.images import rgba
from tankarena.art.palette import LIVERIES, PALETTE
from tankarena.maps.terrain import GROUND, HALF_SQUARE, HALF_SQUARES, STOPS_SHELLS
from tankarena.render.scoreboard import read_scoreboard
from tankarena.sim.constants import BONUS_KINDS, NO_BONUS, SHELL
from tankarena.sim.lineup import Lineup
from tankarena.sim.state import Battle, Tank
from tankarena.sim.terrain import standing_pieces

_RESET = "\x1b[0m"


class _Tile(NamedTuple):
    text: str
    ink: str
    paper: str


# In the order of `KINDS`. Each has its map glyph, so the picture also reads without colour.
_TERRAIN = tuple(
    _Tile(text, PALETTE[ink], PALETTE[paper])
    for text, ink, paper in (
        ("  ", "C", "B"), ("::", "E", "F"), ("--", "J", "I"), ("%%", "Y", "W"),
        ("~~", "P", "O"), ("##", "U", "S"), ("@@", "s", "g"), ("XX", "i", "d"),
    )
)  # fmt: skip
_ARROWS = "▲▶▼◀"
_BONUS_SIGNS = dict(
    zip(BONUS_KINDS[1:], ("++", "**", "<3", "[]", "^^", ">>", "><", "$$"), strict=True)
)


def draw_text(battle: Battle, lineup: Lineup) -> str:
    """Return the field in 32 rows, with the clock, scores and tanks listed beside it."""
    grid = _terrain(battle)
    for bonus in battle.bonuses:
        if bonus.kind != NO_BONUS:
            name = BONUS_KINDS[bonus.kind]
            _place(grid, bonus.x, bonus.y, (f" {_BONUS_SIGNS[name]} ", name[:4]), "y", PALETTE["k"])
    for seat in range(len(lineup.seats)):
        if (tank := battle.tanks[seat]).alive:
            rows = (f" {_ARROWS[tank.facing] * 2} ", f"{tank.armor:^4}")
            _place(grid, tank.x, tank.y, rows, "k", LIVERIES[tank.team].main)
    for index in range(battle.shells.rows):
        if (shell := battle.shells[index]).live:
            row, column = ((at + SHELL // 2) // HALF_SQUARE for at in (shell.y, shell.x))
            grid[row][column] = _Tile("()", PALETTE["w"], LIVERIES[shell.team].dark)
    notes = _notes(battle, lineup)
    notes += [""] * (HALF_SQUARES - len(notes))
    return "\n".join(f"{_line(row)} {note}".rstrip() for row, note in zip(grid, notes, strict=True))


def _terrain(battle: Battle) -> list[list[_Tile]]:
    standing = standing_pieces(battle.terrain).reshape(HALF_SQUARES, 2, HALF_SQUARES, 2)
    rows = zip(battle.terrain.kinds.tolist(), standing.sum(axis=(1, 3)).tolist(), strict=True)
    return [list(map(_terrain_tile, kinds, pieces)) for kinds, pieces in rows]


def _terrain_tile(kind: int, pieces: int) -> _Tile:
    tile = _TERRAIN[kind]
    if kind not in STOPS_SHELLS or pieces == 4:
        return tile
    return _Tile(tile.text[0] + ".", tile.ink, PALETTE["t"]) if pieces else _TERRAIN[GROUND]


def _place(
    grid: list[list[_Tile]], x: int, y: int, rows: tuple[str, str], ink: str, paper: str
) -> None:
    """Write two rows of four characters over the square that lies nearest to (x, y)."""
    top, left = ((at + HALF_SQUARE // 2) // HALF_SQUARE for at in (y, x))
    for row, text in enumerate(rows, top):
        grid[row][left : left + 2] = (_Tile(t, PALETTE[ink], paper) for t in (text[:2], text[2:4]))


def _escape(colour: str, background: bool = False) -> str:
    red, green, blue, _ = rgba(colour)
    return f"\x1b[{48 if background else 38};2;{red};{green};{blue}m"


def _line(tiles: list[_Tile]) -> str:
    parts, colours = [], None
    for text, *wanted in tiles:
        if wanted != colours:
            ink, paper = colours = wanted
            parts.append(_escape(ink) + _escape(paper, background=True))
        parts.append(text)
    return "".join(parts) + _RESET


def _notes(battle: Battle, lineup: Lineup) -> list[str]:
    """Return the lines beside the field. They are short, so that all fits in 80 columns."""
    board, names = read_scoreboard(battle, lineup), lineup.team_names
    result = "draw" if board.winner is None else f"{names[board.winner]} wins"
    notes = [board.clock, result if board.over else ""]
    for team, name in enumerate(names):
        lives = f" ♥{board.lives[team]}" if board.lives else ""
        notes.append(f"{_escape(LIVERIES[team].main)}{name} {board.scores[team]}{lives}{_RESET}")
        members = (index for index, seat in enumerate(lineup.seats) if seat.team == team)
        notes += [f" {_condition(battle.tanks[index])}" for index in members]
    return notes


def _condition(tank: Tank) -> str:
    return f"{tank.armor}/{tank.full_armor} {'*' * tank.stars}" if tank.alive else "destroyed"
