"""Replays: recorded battles to check, seek, watch and go on from."""

from tankarena.replay.game import ReplayError
from tankarena.replay.replay import Moment, Replay, Replays, each_replay
from tankarena.replay.video import Video

__all__ = ["Moment", "Replay", "ReplayError", "Replays", "Video", "each_replay"]
