"""Shows each viewer the bases and the flags."""

from tankarena.envs.observations.fill import Origin, ranked
from tankarena.envs.observations.sheet import NEAREST_FLAGS, SeenBase, SeenFlag, Sheet, SightedBase
from tankarena.jit import Ints, Mask, each, inline, kernel, where
from tankarena.maps.schema import MAX_FLAGS
from tankarena.maps.terrain import FIELD
from tankarena.sim.constants import BLUE, FLAGS, HIT_RANGE, HULL, MAX_TANKS, NOBODY, RED
from tankarena.sim.geometry import ahead_and_aside, opposite
from tankarena.sim.state import Battle

_NO_FLAG = 1 << 30


@kernel
def fill_objectives(sheet: Sheet, battle: Battle, sign: Ints) -> None:
    """Fill the bases and flags, after the rays."""
    tanks = battle.tanks
    origin = tanks.x, tanks.y, sign
    for side in range(2):
        fill_base(sheet.bases[side], battle, tanks.team ^ side, origin)
        _take_aim(sheet.bases[side], sheet, battle, sign)
    if battle.terms.objective == FLAGS:
        _fill_nearest_flags(sheet, battle, sign)


@inline
def fill_base(seen: SeenBase[Ints, Mask], battle: Battle, teams: Ints, origin: Origin) -> None:
    """Show each viewer the base of one of `teams`, if that team has one."""
    x, y, sign = origin
    red, blue = battle.bases[RED], battle.bases[BLUE]
    gain = where(teams < battle.terms.base_count, sign, 0)
    seen.armor = where(teams == RED, red.armor, blue.armor)
    seen.dx = (where(teams == RED, red.x, blue.x) - x) * gain
    seen.dy = (where(teams == RED, red.y, blue.y) - y) * gain


@inline
def _take_aim(seen: SightedBase[Ints, Mask], sheet: Sheet, battle: Battle, sign: Ints) -> None:
    """Note whether a shot would hit a base, fired the way that the viewer faces."""
    tanks = battle.tanks
    facing, reach = where(sign < 0, opposite(tanks.facing), tanks.facing), sign * 0
    for way in range(4):
        reach = where(facing == way, sheet.rays[way].range, reach)
    ahead, aside = ahead_and_aside(facing, seen.dx, seen.dy)
    seen.in_sights = (
        tanks.alive & (seen.armor > 0) & (abs(aside) < HIT_RANGE) & (ahead - HULL == reach)
    )


@inline
def _fill_nearest_flags(sheet: Sheet, battle: Battle, sign: Ints) -> None:
    """Order them by distance, and then by place as the viewer sees it, so that no side differs."""
    tanks, flags = battle.tanks, battle.flags
    none = sign * 0 + _NO_FLAG
    nearest = none, none, none
    for row in each(battle.sites.flag_count):
        dx, dy = (flags[row].x - tanks.x) * sign, (flags[row].y - tanks.y) * sign
        place = ((abs(dx) + abs(dy)) * 2 * FIELD + dx + FIELD) * 2 + (dy > 0)
        entry = (place * 2 + (tanks.seat != flags[row].carrier)) * MAX_FLAGS + row
        nearest = ranked(nearest, entry)
    for nth in range(NEAREST_FLAGS):
        rows, shown = nearest[nth] & MAX_FLAGS - 1, nearest[nth] < _NO_FLAG
        fill_flag(sheet.flags[nth], battle, rows, shown, tanks.sees, (tanks.x, tanks.y, sign))


@inline
def fill_flag(
    seen: SeenFlag[Ints, Mask],
    battle: Battle,
    rows: Ints,
    shown: Mask,
    known: Ints,
    origin: Origin,
) -> None:
    """Show each viewer the flag in one of `rows`, and an enemy's wait if its bit is `known`."""
    x, y, sign = origin
    tanks, flags, gain = battle.tanks, battle.flags, where(shown, sign, 0)
    carrier, taker = flags.carrier[rows], flags.taker[rows] & MAX_TANKS - 1
    carried = shown & (carrier != NOBODY)
    by_own_team = tanks.team[carrier & MAX_TANKS - 1] == tanks.team
    seen.present = shown
    seen.dx, seen.dy = (flags.x[rows] - x) * gain, (flags.y[rows] - y) * gain
    seen.with_self = carried & (carrier == tanks.seat)
    seen.with_ally = carried & by_own_team & (carrier != tanks.seat)
    seen.with_enemy = carried & ~by_own_team
    enemy_wait = where(known >> taker & 1 == 1, -flags.waited[rows], 0)
    waited = where(tanks.team[taker] == tanks.team, flags.waited[rows], enemy_wait)
    seen.waited = where(shown, waited, 0)
    seen.returns = where(shown, flags.returns[rows], 0)
