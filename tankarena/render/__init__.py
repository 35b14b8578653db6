"""A battle as pixels, as text, and as a video file."""

from tankarena.render.renderer import Renderer
from tankarena.render.text import draw_text
from tankarena.render.video import write_video

__all__ = ["Renderer", "draw_text", "write_video"]
