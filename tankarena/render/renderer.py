"""A battle as an RGB picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tankarena.buffers import array_maker
from tankarena.checks import whole_number
from tankarena.jit import typed
from tankarena.maps.terrain import FIELD, HALF_SQUARES
from tankarena.render.canvas import packed_sprites
from tankarena.render.field import draw_field, seat_bits
from tankarena.render.hud import HUD_HEIGHT, draw_hud
from tankarena.render.scaling import scale_into
from tankarena.render.scenery import PICTURE_WORDS, scenery_for
from tankarena.render.scoreboard import read_scoreboard
from tankarena.render.view import dim_beyond_sight, known_to
from tankarena.sim.lineup import Lineup
from tankarena.sim.state import Battle, Terrain

_KINDS_START = Battle.offset_of("terrain") + Terrain.offset_of("kinds")
_KINDS = slice(_KINDS_START, _KINDS_START + HALF_SQUARES**2)  # of a battle's bytes


class Renderer:
    """Draws battles. A picture depends on nothing but the record.

    Args:
        lineup: The seats of the battles to draw.
        cpu: For each seat, whether to label its tank "CPU".
        size: The field's side in pixels, from 64 to 2,048. Multiples of 256 are the crispest.
        hud: Whether to add a strip with the clock and the scores above the field.
        view: The name of a seat, to draw only what that tank sees.

    Attributes:
        shape: A picture's (height, width, 3).
    """

    def __init__(
        self,
        lineup: Lineup,
        cpu: Sequence[bool],
        size: int = 512,
        hud: bool = True,
        view: str | None = None,
    ) -> None:
        if len(cpu) != len(lineup.seats):
            raise ValueError(f"cpu needs a flag for each of {len(lineup.seats)} seats: {cpu!r}.")
        size = whole_number("render_size", size, 64, 2048)
        self._lineup = lineup
        self._viewer = None if view is None else lineup.index_of(view, "view")
        self._cpu_seats = seat_bits(cpu)
        self._hud_height = round(HUD_HEIGHT * size / FIELD) if hud else 0
        self.shape = (self._hud_height + size, size, 3)
        self._new_picture = array_maker(self.shape, np.uint8)

    def draw(self, battle: NDArray[Any]) -> NDArray[np.uint8]:
        """Return a new picture of `battle`, an array of one `Battle` record."""
        if battle.shape != (1,) or battle.dtype != Battle.dtype:
            raise ValueError("battle must be an array of one Battle record, like batch[i : i + 1].")
        pixels = np.empty(PICTURE_WORDS, np.int32)
        scenery = scenery_for(battle.tobytes()[_KINDS])
        shown = battle if self._viewer is None else known_to(battle, self._viewer)
        draw_field(pixels, shown, scenery, *packed_sprites(), self._cpu_seats)
        field = np.ndarray((FIELD, FIELD, 3), np.uint8, pixels)
        if self._viewer is not None:
            dim_beyond_sight(field, typed(battle, Battle)[0], self._viewer)
        if field.shape == self.shape:
            return field
        picture = self._new_picture()
        scale_into(picture[self._hud_height :], field)
        if self._hud_height:
            board = read_scoreboard(typed(battle, Battle)[0], self._lineup)
            scale_into(picture[: self._hud_height], draw_hud(board, not self._lineup.free_for_all))
        return picture
