"""What each viewer would hit, and what is about to hit it.

To find the nearest of several things in every lane at once, each is packed into one number with
its distance in the high bits. The minimum then carries the rest along.

`only_viewer` is the seat of a lone viewer, or else -1. Nobody needs to see it, or its shells.
"""

from typing import Any, TypeAlias

from tankarena.envs.observations.fill import fill_shell, ranked
from tankarena.envs.observations.sheet import (
    DANGER_SHOWN,
    NEAREST_SHELLS,
    ROOM_SHOWN,
    Ray,
    SeenShell,
    Sheet,
)
from tankarena.jit import (
    Ints,
    Mask,
    any_of,
    as_word,
    clear,
    inline,
    maximum,
    members,
    minimum,
    where,
)
from tankarena.sim.constants import DOWN, HIT_RANGE, HULL, LEFT, MAX_SHELLS, MUZZLE, RIGHT, UP
from tankarena.sim.geometry import FAR, ahead_and_aside, is_horizontal, opposite
from tankarena.sim.shells import can_harm
from tankarena.sim.state import Battle, Tanks
from tankarena.sim.terrain import room_backward, room_forward, shell_obstacles
from tankarena.sim.visibility import sees_shell, sees_tank

_NOTHING = FAR
_Ranges: TypeAlias = tuple[tuple[Ints, Ints], tuple[Ints, Ints]]


@inline
def _pack(distance: Ints, aside: Ints) -> Ints:
    """The lowest bit is left for the caller."""
    return (distance << 6) + (aside + 16 << 1)


@inline
def _unpack(packed: Ints) -> tuple[Ints, Ints]:
    return packed >> 6, (packed >> 1 & 31) - 16


@inline
def cast_at_terrain(
    sheet: Sheet, battle: Battle, viewers: Mask, only_viewer: int, turned: Mask
) -> None:
    """Start the rays with the room to drive, and the terrain that a shot would hit."""
    tanks = battle.tanks
    up, down = _both_ways(battle, viewers, only_viewer, 0, tanks.y, tanks.x)
    left, right = _both_ways(battle, viewers, only_viewer, 1, tanks.x, tanks.y)
    _note_terrain(sheet.rays[UP], turned, (tanks.room_up, *up), (tanks.room_down, *down))
    _note_terrain(sheet.rays[DOWN], turned, (tanks.room_down, *down), (tanks.room_up, *up))
    _note_terrain(sheet.rays[LEFT], turned, (tanks.room_left, *left), (tanks.room_right, *right))
    _note_terrain(sheet.rays[RIGHT], turned, (tanks.room_right, *right), (tanks.room_left, *left))


@inline
def _both_ways(
    battle: Battle, viewers: Mask, only_viewer: int, axis: int, along: Ints, across: Ints
) -> _Ranges:
    """Return a shot's range, and its range through brick: backward on an axis, then forward."""
    seats = battle.tanks.seat
    zero = seats * 0
    if only_viewer >= 0:  # one bit scan is quicker than one in each lane
        stops, firm = shell_obstacles(battle.terrain, axis, (across[only_viewer] & 255) + MUZZLE)
        return _ranges(stops, firm, along[only_viewer], zero)
    solid = hard = as_word(zero)
    for seat in members(viewers):
        stops, firm = shell_obstacles(battle.terrain, axis, (across[seat] & 255) + MUZZLE)
        solid, hard = where(seats == seat, stops, solid), where(seats == seat, firm, hard)
    return _ranges(solid, hard, along, zero)


@inline
def _ranges(solid: Any, hard: Any, along: Any, zero: Ints) -> _Ranges:
    backward = zero + room_backward(solid, along), zero + room_backward(hard, along)
    forward = zero + room_forward(solid, along, HULL), zero + room_forward(hard, along, HULL)
    return backward, forward


@inline
def _note_terrain(
    ray: Ray[Ints, Mask], turned: Mask, ahead: tuple[Ints, ...], behind: tuple[Ints, ...]
) -> None:
    ray.room = minimum(where(turned, behind[0], ahead[0]), ROOM_SHOWN)
    ray.range = where(turned, behind[1], ahead[1])
    ray.brick = ray.range < where(turned, behind[2], ahead[2])


@inline
def cast_at_tanks(sheet: Sheet, tanks: Tanks, sign: Ints, only_viewer: int) -> None:
    """Finish the rays: cut them short at visible tanks."""
    up = right = down = left = sign * 0 + _NOTHING
    for seat in members(tanks.alive & (tanks.seat != only_viewer)):
        other = tanks[seat]
        ally = tanks.team == other.team
        seen = sees_tank(tanks, seat) & (tanks.seat != seat)
        dx, dy = (other.x - tanks.x) * sign, (other.y - tanks.y) * sign
        vertical = where(seen & (abs(dx) < HIT_RANGE), _pack(abs(dy), dx) + ally, _NOTHING)
        horizontal = where(seen & (abs(dy) < HIT_RANGE), _pack(abs(dx), dy) + ally, _NOTHING)
        up = where(dy < 0, minimum(up, vertical), up)
        down = where(dy > 0, minimum(down, vertical), down)
        left = where(dx < 0, minimum(left, horizontal), left)
        right = where(dx > 0, minimum(right, horizontal), right)
    _note_tank(sheet.rays[UP], up)
    _note_tank(sheet.rays[RIGHT], right)
    _note_tank(sheet.rays[DOWN], down)
    _note_tank(sheet.rays[LEFT], left)


@inline
def _note_tank(ray: Ray[Ints, Mask], nearest: Ints) -> None:
    distance, aside = _unpack(nearest)
    gap = maximum(distance - HULL, 0)  # a living tank may stand on a destroyed viewer
    hit, ally = gap <= ray.range, nearest & 1 == 1
    ray.range = minimum(ray.range, gap)
    ray.brick &= ~hit
    ray.enemy, ray.ally = hit & ~ally, hit & ally
    ray.tank_aside = where(hit, aside, 0)


@inline
def watch_shells(sheet: Sheet, battle: Battle, sign: Ints, only_viewer: int) -> None:
    """Show the nearest hostile shells that have not passed, and the danger along each ray."""
    tanks = battle.tanks
    first = second = third = up = right = down = left = sign * 0 + _NOTHING
    for row in members(battle.shells.live & (battle.shells.owner != only_viewer)):
        shell = battle.shells[row]
        dx, dy = shell.x - MUZZLE - tanks.x, shell.y - MUZZLE - tanks.y
        source = opposite(shell.facing)
        ahead, _ = ahead_and_aside(source, dx, dy)
        hostile = can_harm(battle, shell, tanks) & sees_shell(battle.terms, tanks, shell)
        coming = hostile & (ahead > -HIT_RANGE)

        entry = where(coming, (abs(dx) + abs(dy)) * MAX_SHELLS + row, _NOTHING)
        first, second, third = ranked((first, second, third), entry)

        aside, gap = where(is_horizontal(source), dy, dx) * sign, maximum(ahead - HIT_RANGE, 0)
        on_target = coming & (abs(aside) < HIT_RANGE) & (gap <= shell.room)
        danger = where(on_target, _pack(gap, aside), _NOTHING)
        seen_from = where(sign < 0, shell.facing, source)
        up = where(seen_from == UP, minimum(up, danger), up)
        right = where(seen_from == RIGHT, minimum(right, danger), right)
        down = where(seen_from == DOWN, minimum(down, danger), down)
        left = where(seen_from == LEFT, minimum(left, danger), left)
    if any_of(first < _NOTHING):
        _note_shell(sheet.shells[0], battle, first, sign)
        _note_shell(sheet.shells[1], battle, second, sign)
        _note_shell(sheet.shells[2], battle, third, sign)
    else:
        for nth in range(NEAREST_SHELLS):
            clear(sheet.shells[nth])
    _note_danger(sheet.rays[UP], up)
    _note_danger(sheet.rays[RIGHT], right)
    _note_danger(sheet.rays[DOWN], down)
    _note_danger(sheet.rays[LEFT], left)


@inline
def _note_shell(seen: SeenShell[Ints, Mask], battle: Battle, entry: Ints, sign: Ints) -> None:
    origin = battle.tanks.x, battle.tanks.y, sign
    fill_shell(seen, battle.shells, entry & MAX_SHELLS - 1, entry < _NOTHING, origin)


@inline
def _note_danger(ray: Ray[Ints, Mask], nearest: Ints) -> None:
    gap, aside = _unpack(nearest)
    ray.danger = maximum(DANGER_SHOWN - gap, 0)
    ray.danger_aside = where(gap < DANGER_SHOWN, aside, 0)
