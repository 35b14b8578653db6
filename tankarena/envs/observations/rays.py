"""What each viewer would hit, and what is about to hit it.

To find the nearest of several things in every lane at once, each is packed into one number with
its distance in the high bits. The minimum then carries the rest along.
"""

from tankarena.envs.observations.fill import fill_shell
from tankarena.envs.observations.sheet import Ray, Sheet
from tankarena.jit import Ints, Mask, inline, maximum, members, minimum, where
from tankarena.maps.terrain import FIELD
from tankarena.sim.constants import DOWN, HIT_RANGE, HULL, LEFT, MAX_SHELLS, MUZZLE, RIGHT, UP
from tankarena.sim.geometry import FAR, ahead_and_aside, opposite
from tankarena.sim.movement import room_toward
from tankarena.sim.shells import can_harm
from tankarena.sim.state import Battle, Tanks
from tankarena.sim.terrain import gun_range

_NOTHING = FAR


@inline
def _pack(distance: Ints, aside: Ints) -> Ints:
    """The lowest bit is left for the caller."""
    return (distance << 6) + (aside + 16 << 1)


@inline
def _unpack(packed: Ints) -> tuple[Ints, Ints]:
    return packed >> 6, (packed >> 1 & 31) - 16


@inline
def cast_at_terrain(sheet: Sheet, battle: Battle, seat: int, turned: bool) -> None:
    """Start one viewer's rays with the terrain that its shots would hit."""
    x, y = battle.tanks[seat].x, battle.tanks[seat].y
    up, right = gun_range(battle.terrain, UP, x, y), gun_range(battle.terrain, RIGHT, x, y)
    down, left = gun_range(battle.terrain, DOWN, x, y), gun_range(battle.terrain, LEFT, x, y)
    turn = 2 * turned
    _note_terrain(sheet.rays[UP ^ turn][seat], up)
    _note_terrain(sheet.rays[RIGHT ^ turn][seat], right)
    _note_terrain(sheet.rays[DOWN ^ turn][seat], down)
    _note_terrain(sheet.rays[LEFT ^ turn][seat], left)


@inline
def _note_terrain(ray: Ray[int, bool], ranges: tuple[int, int]) -> None:
    reach, reach_through_brick = ranges
    ray.range, ray.brick = reach, reach < reach_through_brick


@inline
def cast_at_tanks(sheet: Sheet, tanks: Tanks, sign: Ints) -> None:
    """Finish the rays: cut them short at visible tanks, and add the room to drive."""
    up = right = down = left = sign * 0 + _NOTHING
    for seat in members(tanks.alive):
        other = tanks[seat]
        ally = tanks.team == other.team
        seen = (ally | (not other.hidden)) & (tanks.seat != seat)
        dx, dy = (other.x - tanks.x) * sign, (other.y - tanks.y) * sign
        vertical = where(seen & (abs(dx) < HIT_RANGE), _pack(abs(dy), dx) + ally, _NOTHING)
        horizontal = where(seen & (abs(dy) < HIT_RANGE), _pack(abs(dx), dy) + ally, _NOTHING)
        up = where(dy < 0, minimum(up, vertical), up)
        down = where(dy > 0, minimum(down, vertical), down)
        left = where(dx < 0, minimum(left, horizontal), left)
        right = where(dx > 0, minimum(right, horizontal), right)
    turn = where(sign < 0, 2, 0)
    _note_tank(sheet.rays[UP], up, room_toward(tanks, UP ^ turn))
    _note_tank(sheet.rays[RIGHT], right, room_toward(tanks, RIGHT ^ turn))
    _note_tank(sheet.rays[DOWN], down, room_toward(tanks, DOWN ^ turn))
    _note_tank(sheet.rays[LEFT], left, room_toward(tanks, LEFT ^ turn))


@inline
def _note_tank(ray: Ray[Ints, Mask], nearest: Ints, room: Ints) -> None:
    distance, aside = _unpack(nearest)
    gap = maximum(distance - HULL, 0)  # a living tank may stand on a destroyed viewer
    hit, ally = gap <= ray.range, nearest & 1
    ray.room = room
    ray.range = minimum(ray.range, gap)
    ray.brick = where(hit, 0, ray.brick)
    ray.enemy, ray.ally = where(hit, 1 - ally, 0), where(hit, ally, 0)
    ray.tank_aside = where(hit, aside, 0)


@inline
def watch_shells(sheet: Sheet, battle: Battle, sign: Ints) -> None:
    """Show the nearest hostile shells that have not passed, and the danger along each ray."""
    tanks = battle.tanks
    first = second = third = up = right = down = left = sign * 0 + _NOTHING
    for row in members(battle.shells.live):
        shell = battle.shells[row]
        dx, dy = shell.x - MUZZLE - tanks.x, shell.y - MUZZLE - tanks.y
        source = opposite(shell.facing)
        ahead, _ = ahead_and_aside(source, dx, dy)
        coming = can_harm(battle, shell, tanks) & (ahead > -HIT_RANGE)

        entry = where(coming, (abs(dx) + abs(dy)) * MAX_SHELLS + row, _NOTHING)
        first, entry = minimum(first, entry), maximum(first, entry)
        second, entry = minimum(second, entry), maximum(second, entry)
        third = minimum(third, entry)

        aside, gap = (dy if source & 1 else dx) * sign, maximum(ahead - HIT_RANGE, 0)
        on_target = coming & (abs(aside) < HIT_RANGE) & (gap <= shell.room)
        danger = where(on_target, _pack(gap, aside), _NOTHING)
        seen_from = where(sign < 0, shell.facing, source)
        up = where(seen_from == UP, minimum(up, danger), up)
        right = where(seen_from == RIGHT, minimum(right, danger), right)
        down = where(seen_from == DOWN, minimum(down, danger), down)
        left = where(seen_from == LEFT, minimum(left, danger), left)
    origin = tanks.x, tanks.y, sign
    fill_shell(sheet.shells[0], battle.shells, first & MAX_SHELLS - 1, first < _NOTHING, origin)
    fill_shell(sheet.shells[1], battle.shells, second & MAX_SHELLS - 1, second < _NOTHING, origin)
    fill_shell(sheet.shells[2], battle.shells, third & MAX_SHELLS - 1, third < _NOTHING, origin)
    _note_danger(sheet.rays[UP], up)
    _note_danger(sheet.rays[RIGHT], right)
    _note_danger(sheet.rays[DOWN], down)
    _note_danger(sheet.rays[LEFT], left)


@inline
def _note_danger(ray: Ray[Ints, Mask], nearest: Ints) -> None:
    gap, aside = _unpack(nearest)
    ray.danger = maximum(FIELD - gap, 0)
    ray.danger_aside = where(nearest < _NOTHING, aside, 0)
