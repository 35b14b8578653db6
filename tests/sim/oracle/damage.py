"""What a shell does to what it strikes, and destruction."""

from tests.sim.oracle.common import EFFECTS, ticks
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
    for tank in tick.position.living():
        if tank.armor > 0:
            continue
        killers = [tick.tanks[seat] for seat in tick.attackers[id(tank)]]
        teams = {killer.team for killer in killers}
        tick.note("kill" if killers else "destroyed by a teammate")
        tick.note("kill shared within a team", len(killers) > len(teams))
        tick.note("kill shared between teams", len(teams) > 1)
        for killer in killers:
            killer.events["kills"] += 1
        for team in teams:
            tick.score(team, at_the_cost_of=tick.team(tank.team))
        tank.events["deaths"] += 1
        tank.alive, tank.armor, tank.stars, tank.held = False, 0, 0, None
        for name in (*EFFECTS, "carry", "glide", "reload", "exposed"):
            setattr(tank, name, 0)
        tank.lives -= 1 if tick.rules.lives else 0
        if tank.lives:
            tank.respawn = ticks(tick.rules.respawn_delay) + 1  # as for `exposed`
