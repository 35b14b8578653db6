"""How things on the field show what they have left, of armor or of time."""

from tankarena.jit import inline
from tankarena.render import sprites
from tankarena.render.sprite_list import SpriteList, show
from tankarena.render.sprites import ARMOR_STEPS
from tankarena.sim.constants import SECOND

BAR_HEIGHT = 4  # cells

# Times in ticks.
_WARNING = 3 * SECOND
_BLINK = 3


@inline
def filled_steps(amount: int, full: int, steps: int) -> int:
    """Tell how many of a gauge's steps are filled. Any amount above 0 fills one."""
    return max(0, min(-(-steps * amount // full), steps))


@inline
def show_armor_bar(shown: SpriteList, armor: int, full: int, x: int, y: int) -> None:
    """Show a bar as wide as a hull."""
    show(shown, sprites.ARMOR_BAR, filled_steps(armor, full, ARMOR_STEPS), x, y, False)


@inline
def blinks_out(ticks_left: int, clock: int) -> bool:
    """Tell whether something that is about to go is unseen just now. 0 ticks is no limit."""
    return 0 < ticks_left < _WARNING and clock // _BLINK % 2 == 1
