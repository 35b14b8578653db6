"""A battle as a terminal picture, with the scoreboard beside it."""

from tankarena.art.bonuses import SIGNS
from tankarena.art.palette import LIVERIES, PALETTE
from tankarena.art.terminal import FLAG, TERRAIN, Sign, Tile, base_sign, coloured, line_of, place
from tankarena.jit import members
from tankarena.maps.terrain import HALF_SQUARE, HALF_SQUARES, KINDS, STOPS_SHELLS
from tankarena.render.gauges import blinks_out, filled_steps
from tankarena.render.hulls import HULL_NAMES, hull_of
from tankarena.render.scoreboard import Figure, read_scoreboard
from tankarena.sim.constants import BONUS_KINDS, FLAG_WAIT, NEVER, NO_BONUS, NOBODY, SHELL
from tankarena.sim.lineup import Lineup
from tankarena.sim.objectives import is_foe
from tankarena.sim.state import Battle, Tank
from tankarena.sim.terrain import pieces_by_half_square

Tiles = list[list[Tile]]  # indexed [y][x], in half-squares

_ARROWS = "▲▶▼◀"
_FLANKS = dict(zip(HULL_NAMES, ("  ", "..", "/\\", "!!", "[]", "()"), strict=True))
_FLAG_POINT = Sign((".--.", "'--'"), PALETTE["y"], PALETTE["t"])
_RUIN = Sign((",.;,", "ruin"), PALETTE["o"], PALETTE["h"])
_WAIT_STEPS = 5
_NOTE_WIDTH = 15  # what 80 columns leave beside the field


def draw_text(battle: Battle, lineup: Lineup) -> str:
    """Return the field in 32 rows, with the clock, scores and tanks listed beside it."""
    tiles = _terrain(battle)
    _place_sites(tiles, battle)
    for bonus in battle.bonuses:
        if bonus.kind != NO_BONUS:
            name = BONUS_KINDS[bonus.kind]
            sign = Sign((f" {SIGNS[name]} ", name[:4]), PALETTE["y"], PALETTE["k"])
            _place(tiles, bonus.x, bonus.y, sign)
    _place_flags(tiles, battle)
    for seat in members(battle.tanks.alive):
        _place_tank(tiles, battle, battle.tanks[seat])
    for index in members(battle.shells.live):
        shell = battle.shells[index]
        row, column = ((at + SHELL // 2) // HALF_SQUARE for at in (shell.y, shell.x))
        tiles[row][column] = Tile("()", PALETTE["w"], LIVERIES[shell.team].dark)
    notes = _notes(battle, lineup)
    notes += [""] * (HALF_SQUARES - len(notes))
    lines = (f"{line_of(row)} {note}".rstrip() for row, note in zip(tiles, notes, strict=True))
    return "\n".join(lines)


def _terrain(battle: Battle) -> Tiles:
    standing = pieces_by_half_square(battle.terrain)
    rows = zip(battle.terrain.kinds.tolist(), standing.tolist(), strict=True)
    return [list(map(_terrain_tile, kinds, pieces)) for kinds, pieces in rows]


def _terrain_tile(kind: int, pieces: int) -> Tile:
    tile = TERRAIN[KINDS[kind]]
    if kind not in STOPS_SHELLS or pieces == 4:
        return tile
    return Tile(tile.text[0] + ".", tile.ink, PALETTE["t"]) if pieces else TERRAIN["ground"]


def _nearest_tile(x: int, y: int) -> tuple[int, int]:
    return (x + HALF_SQUARE // 2) // HALF_SQUARE, (y + HALF_SQUARE // 2) // HALF_SQUARE


def _place(tiles: Tiles, x: int, y: int, sign: Sign) -> None:
    place(tiles, *_nearest_tile(x, y), sign)


def _place_sites(tiles: Tiles, battle: Battle) -> None:
    for x, y in battle.sites.flags[: battle.sites.flag_count].tolist():
        _place(tiles, x, y, _FLAG_POINT)
    for team in range(battle.terms.base_count):
        base, sign = battle.bases[team], base_sign(LIVERIES[team])
        if battle.terms.base_armor:
            armor = str(base.armor) if base.armor < 10_000 else f"{base.armor // 1000}k"
            sign = base_sign(LIVERIES[team], armor) if base.armor else _RUIN
        _place(tiles, base.x, base.y, sign)


def _place_flags(tiles: Tiles, battle: Battle) -> None:
    for row in range(battle.sites.flag_count):
        flag = battle.flags[row]
        unseen = flag.taker == NOBODY and blinks_out(flag.returns, battle.tick)
        if flag.carrier == NOBODY and not unseen:
            _place(tiles, flag.x, flag.y, FLAG)


def _place_tank(tiles: Tiles, battle: Battle, tank: Tank) -> None:
    """Show its facing between its hull's flanks, over its armor or the flag that it carries."""
    flanks = _FLANKS[HULL_NAMES[hull_of(battle.terms, tank)]]
    rows = (flanks[0] + 2 * _ARROWS[tank.facing] + flanks[1], f"{tank.armor:^4}")
    column, row = _nearest_tile(tank.x, tank.y)
    place(tiles, column, row, Sign(rows, PALETTE["k"], LIVERIES[tank.team].main))
    if tank.carrying:
        tiles[row + 1][column : column + 2] = (Tile(t, FLAG.ink, FLAG.paper) for t in ("fl", "ag"))


def _notes(battle: Battle, lineup: Lineup) -> list[str]:
    """Return the lines beside the field."""
    board, names = read_scoreboard(battle, lineup), lineup.team_names
    notes = [board.clock, board.verdict(names), board.cause]
    for team, (figures, lives) in enumerate(board.standings):
        heading = [names[team] + ("" if lives is None else f" ♥{lives}"), *map(_worded, figures)]
        notes += [coloured(line, LIVERIES[team].main) for line in heading]
        for seat in members(battle.tanks.team == team):
            notes.append(f" {_condition(battle, battle.tanks[seat])}")
    return notes


def _worded(figure: Figure) -> str:
    bare = f"{figure.name} {figure.value}"
    full = f"{bare}/{figure.limit}"
    return full if figure.limit and len(full) <= _NOTE_WIDTH else bare


def _condition(battle: Battle, tank: Tank) -> str:
    if not tank.alive:
        if tank.destroyed_at != -NEVER:
            return "destroyed"
        return "waiting" if tank.lives else "not needed"
    if is_foe(battle.terms, tank):
        return f"{tank.armor} {HULL_NAMES[hull_of(battle.terms, tank)]}"
    flags = (battle.flags[row] for row in range(battle.sites.flag_count))
    if waited := max((flag.waited for flag in flags if flag.taker == tank.seat), default=0):
        return (
            f"{tank.armor} |> {'=' * filled_steps(waited, FLAG_WAIT, _WAIT_STEPS):.<{_WAIT_STEPS}}"
        )
    return f"{tank.armor}/{tank.full_armor} {'*' * tank.stars}{'|>' * tank.carrying}"
