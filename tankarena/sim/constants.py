"""The game's fixed numbers and names. Lengths are in cells and times in ticks."""

from typing import Literal

from tankarena.maps.terrain import FIELD

TICKS_PER_SECOND = SECOND = 15
MAX_TANKS = 8
MAX_SHELLS = 2 * MAX_TANKS

HULL = 16
SHELL = 4
BONUS = 16
MUZZLE = (HULL - SHELL) // 2  # from a hull's side to its shell's
HIT_RANGE = (HULL + SHELL) // 2  # a shell and a hull overlap when their centres are nearer
LAST_SPOT = FIELD - HULL  # a hull's largest x or y

FACINGS = ("up", "right", "down", "left")
UP, RIGHT, DOWN, LEFT = range(4)

# An action is move + MOVES * trigger, and a move is STAY or 1 + a facing.
STAY = 0
MOVES = 5
HOLD, FIRE, USE = range(3)
ACTIONS = 3 * MOVES

TANK_PACE = 3  # cells a tick at speed 100
SHELL_PACE = 8
SAND_PERCENT = 80
HASTE_PERCENT = 140
STAR_SHELL_PERCENT = 150
LONGEST_FLIGHT = 15  # in one tick: shell speed 120 with a star
SIDESTEP = 6
GLIDE = 16

FAST_SHELL_STARS, TWO_SHELL_STARS, STEEL_STARS = 1, 2, 3
MAX_STARS = 3
DAMAGE_PER_PIECE = 20
DEEPEST_BLAST = 8  # pieces: damage 80 with luck

SPOTTING_RANGE = 24
EXPOSED_AFTER_SHOT = SECOND
SAFE_SPAWN_RANGE = FIELD / 5

# Replays hold a kind's number, so a new kind goes last.
BONUS_KINDS = (
    "none", "repair", "star", "rebirth", "shield", "flight", "haste", "freeze", "experience"
)  # fmt: skip
NO_BONUS, REPAIR, STAR, REBIRTH, SHIELD, FLIGHT, HASTE, FREEZE, EXPERIENCE = range(len(BONUS_KINDS))
ACTIVATED = (SHIELD, FLIGHT, HASTE, FREEZE)  # held until used; the others act when taken
BONUS_CLASSES = ("automatic", "activated", "experience")
AUTOMATIC_CLASS, ACTIVATED_CLASS, EXPERIENCE_CLASS = range(len(BONUS_CLASSES))
BONUS_WAITS = ((20 * SECOND, 30 * SECOND), (15 * SECOND, 20 * SECOND), (15 * SECOND, 160 * SECOND))
BONUS_STAYS = (10 * SECOND, 10 * SECOND, 30 * SECOND)
SHIELD_TIME = 5 * SECOND
FLIGHT_TIME = 8 * SECOND
HASTE_TIME = 8 * SECOND
FREEZE_TIME = 2 * SECOND

RED, BLUE = range(2)
OBJECTIVES = ("kills", "siege", "flags", "targets", "arcade")
KILLS, SIEGE, FLAGS, TARGETS, ARCADE = range(len(OBJECTIVES))
BASE_COUNTS = {SIEGE: 2, FLAGS: 2, ARCADE: 1}  # red's, then blue's
SOLID_BASES = (SIEGE, ARCADE)
MISSIONS = (TARGETS, ARCADE)

CARRIER_PERCENT = 70
FLAG_WAIT = 2 * SECOND
FLAG_RETURN = 10 * SECOND
TARGET_SPACING = 64
MAX_WAVE = 64  # tanks

Result = Literal["win", "draw", "loss"]
RESULTS: dict[int, Result] = {1: "win", 0: "draw", -1: "loss"}

NOBODY = -1  # in place of a seat
NEVER = 1 << 30  # a tick that no match reaches
