"""Shows bases and flags."""

from tankarena.jit import each, inline, kernel
from tankarena.maps.terrain import FIELD
from tankarena.render import sprites
from tankarena.render.gauges import BAR_HEIGHT, blinks_out, filled_steps, show_armor_bar
from tankarena.render.sprite_list import STILL, SpriteList, show
from tankarena.render.sprites import CRUMBLING, RUIN, WAIT_STEPS
from tankarena.sim.constants import FLAG_WAIT, HULL, NOBODY
from tankarena.sim.state import Battle, Flag

_TICKS_PER_FRAME = 3  # of a flag's wave, and of a flame

# In cells, from the carrier's top-left to where its flag is drawn.
_CARRIED_RIGHT = 5
_CARRIED_UP = 2


@kernel
def show_sites(shown: SpriteList, battle: Battle) -> None:
    """Show what lies under tanks: empty flag points, pads and forts."""
    terms, sites = battle.terms, battle.sites
    for row in each(sites.flag_count):
        x, y = int(sites.flags[row, 0]), int(sites.flags[row, 1])
        if battle.flags[row].carrier != NOBODY or battle.flags[row].returns:
            show(shown, sprites.FLAG_POINT, 0, x, y, False)
    for team in each(terms.base_count):
        if terms.base_armor:
            _show_fort(shown, battle, team)
        else:
            show(shown, sprites.PAD, team, battle.bases[team].x, battle.bases[team].y, False)


@inline
def _show_fort(shown: SpriteList, battle: Battle, team: int) -> None:
    base, full = battle.bases[team], battle.terms.base_armor
    stage = RUIN - filled_steps(base.armor, full, RUIN)
    show(shown, sprites.FORT, team * (RUIN + 1) + stage, base.x, base.y, False)
    if stage >= CRUMBLING:
        frame = battle.tick // _TICKS_PER_FRAME % shown.frame_counts[sprites.FLAMES]
        show(shown, sprites.FLAMES, frame, base.x, base.y, False)
    if stage != RUIN:
        show_armor_bar(shown, base.armor, full, base.x, base.y + HULL - BAR_HEIGHT)


@kernel
def show_flags(shown: SpriteList, battle: Battle) -> None:
    """Show the flags, which nothing hides."""
    for row in each(battle.sites.flag_count):
        flag = battle.flags[row]
        shown.mover = STILL if flag.carrier == NOBODY else flag.carrier
        frame = (battle.tick // _TICKS_PER_FRAME + row) % shown.frame_counts[sprites.FLAG]
        if flag.carrier != NOBODY:
            _show_carried(shown, flag, frame)
        elif flag.taker != NOBODY:  # its time to go back stands still, so it must not blink
            steps = filled_steps(flag.waited, FLAG_WAIT, WAIT_STEPS)
            ring = battle.tanks[flag.taker].team * (WAIT_STEPS + 1) + steps
            show(shown, sprites.WAIT_RING, ring, flag.x, flag.y, False)
            show(shown, sprites.FLAG, frame, flag.x, flag.y, False)
        elif not blinks_out(flag.returns, battle.tick):
            show(shown, sprites.FLAG, frame, flag.x, flag.y, False)


@inline
def _show_carried(shown: SpriteList, flag: Flag, frame: int) -> None:
    show(shown, sprites.CARRIER_FRAME, 0, flag.x, flag.y, False)
    x, y = min(flag.x + _CARRIED_RIGHT, FIELD - HULL), max(flag.y - _CARRIED_UP, 0)
    show(shown, sprites.FLAG, frame, x, y, False)
