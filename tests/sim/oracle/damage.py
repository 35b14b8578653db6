"""What a shell does to what it strikes, and destruction."""

from tests.sim.oracle.common import EFFECTS, ticks
from tests.sim.oracle.wave import call_up_reserve
from tests.sim.position import BRICK, STEEL, STEPS, WALL, Box


def strike(tick, shell, tank):
    owner = tick.tanks[shell.owner]
    friendly = owner.team == tank.team
    if tank.shield or tank.spawn_shield:
        tick.note("shielded")
    elif friendly and not tick.rules.friendly_fire:
        tick.note("teammate unharmed")
    elif tick.happens(("ricochet", tick.tanks.index(tank)), tank.model.ricochet):
        tick.note("ricochet")
    else:
        tick.note("friendly fire" if friendly else "hit")
        tick.note("hit by a destroyed tank", not owner.alive)
        tank.armor -= shell.damage
        tank.events["damage_taken"] += shell.damage
        if not friendly:
            tick.attackers[id(tank)].add(shell.owner)
            owner.events["damage_dealt"] += shell.damage
            for teammate in tick.team(owner.team):
                teammate.team_damage += shell.damage


def struck_bases(tick, shell):
    """Return the teams whose solid bases a shell stands against."""
    ahead = shell.box.moved(shell.facing, 1)
    return [team for team, base in enumerate(tick.position.solid_bases()) if ahead.overlaps(base)]


def strike_bases(tick, shell):
    position, owner = tick.position, tick.tanks[shell.owner]
    teams = struck_bases(tick, shell)
    tick.note("two bases struck", len(teams) > 1)
    for team in teams:
        if team == owner.team and not tick.rules.friendly_fire:
            tick.note("own base unharmed")
            continue
        axis = 0 if shell.facing in ("up", "down") else 1
        tick.note(f"base hit by a shell flying {shell.facing}")
        tick.note("base grazed", shell.box[axis] - position.base(team)[axis] in (-3, 15))
        tick.note("base hit by friendly fire", team == owner.team)
        tick.note("fallen base hit", not position.base_armor[team])
        lost = min(shell.damage, position.base_armor[team])
        position.base_armor[team] -= lost
        for tank in tick.team(team):
            tank.events["base_damage_taken"] += shell.damage
        if team != owner.team:
            owner.events["base_damage_dealt"] += shell.damage
        if position.objective == "siege":
            tick.score(1 - team, at_the_cost_of=tick.team(team), points=lost)


def blast(tick, shell):
    """Return the pieces cleared by a shell that stands against terrain."""
    dx, dy = STEPS[shell.facing]
    nose = Box(shell.x + 3 * (dx > 0) + dx, shell.y + 3 * (dy > 0) + dy, 1)
    across = "right" if dy else "down"
    lanes = {piece for cell in range(-6, 10) for piece in nose.moved(across, cell).pieces()}
    breakable = BRICK + STEEL if shell.breaks_steel else BRICK
    cleared = set()
    for column, row in lanes:
        for depth in range(shell.damage // 20):
            piece = (column + depth * dx, row + depth * dy)
            glyph = tick.position.glyph(piece)
            if glyph in breakable:
                tick.note("steel broken" if glyph == STEEL else "brick broken")
                cleared.add(piece)
            elif glyph in STEEL + WALL:
                tick.note("blast ended by steel" if glyph == STEEL else "blast ended by wall")
                break
    return cleared


def destroy(tick):
    position = tick.position
    fallen = [tank for tank in position.living() if tank.armor <= 0]
    for tank in fallen:
        killers = [tick.tanks[seat] for seat in tick.attackers[id(tank)]]
        teams = {killer.team for killer in killers}
        tick.note("kill" if killers else "destroyed by a teammate")
        tick.note("kill shared within a team", len(killers) > len(teams))
        tick.note("kill shared between teams", len(teams) > 1)
        for killer in killers:
            killer.events["kills"] += 1
        if position.objective not in ("siege", "flags"):
            for team in teams:
                tick.score(team, at_the_cost_of=tick.team(tank.team))
        tank.events["deaths"] += 1
        tank.alive, tank.armor, tank.stars, tank.held = False, 0, 0, None
        for name in (*EFFECTS, "carry", "glide", "reload", "exposed"):
            setattr(tank, name, 0)
        tank.lives -= 1 if tick.rules.lives or position.is_foe(tank) else 0
    if position.objective == "arcade":
        foes = [seat for seat, tank in enumerate(tick.tanks) if position.is_foe(tank)]
        call_up_reserve(tick, [seat for seat in foes if tick.tanks[seat].events["deaths"]])
    for tank in fallen:
        if tank.lives:
            tank.respawn = ticks(tick.rules.respawn_delay) + 1  # as for `exposed`
