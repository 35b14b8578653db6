"""Hits, and the destruction of tanks."""

from tankarena.jit import inline, kernel
from tankarena.sim.constants import DAMAGE_DEALT, DAMAGE_TAKEN, DEATHS, KILLS, NEVER, NO_BONUS
from tankarena.sim.objectives import score_point
from tankarena.sim.rng import chance
from tankarena.sim.state import Battle, Shell, Tank


@inline
def shielded_until(tank: Tank) -> int:
    """Return the first tick on which a tank can take damage."""
    return max(tank.shield_until, tank.spawn_shield_until)


@kernel
def take_hit(battle: Battle, tank: Tank, shell: Shell) -> None:
    """Apply a shell's damage. The tank stays on the field until `destroy_tanks`."""
    from_enemy = shell.team != tank.team
    if shielded_until(tank) > battle.tick or not (from_enemy or battle.terms.friendly_fire):
        return
    if chance(battle.rng, tank.build.ricochet):
        return
    tank.armor -= shell.damage
    tank.events[DAMAGE_TAKEN] += shell.damage
    if from_enemy:
        tank.attackers |= 1 << shell.owner
        battle.tanks[shell.owner].events[DAMAGE_DEALT] += shell.damage
        battle.teams[shell.team].damage_dealt += shell.damage


@inline
def destroy_tanks(battle: Battle) -> None:
    """Remove the tanks whose armor is gone, and credit their attackers."""
    for index in range(battle.terms.tank_count):
        tank = battle.tanks[index]
        if tank.alive & (tank.armor <= 0):
            _credit_kill(battle, tank)
            _destroy(battle, tank)
        tank.attackers = 0


@kernel
def _credit_kill(battle: Battle, victim: Tank) -> None:
    scored = 0  # a bit for each team
    for index in range(battle.terms.tank_count):
        attacker = battle.tanks[index]
        if victim.attackers >> index & 1:
            attacker.events[KILLS] += 1
            if not scored >> attacker.team & 1:
                scored |= 1 << attacker.team
                score_point(battle, attacker.team, victim.team)


@kernel
def _destroy(battle: Battle, tank: Tank) -> None:
    tank.alive = False
    tank.events[DEATHS] += 1
    tank.armor = tank.stars = tank.carry = tank.glide = 0
    tank.held = NO_BONUS
    tank.reload_until = tank.exposed_until = 0
    tank.haste_until = tank.flight_until = tank.frozen_until = 0
    if battle.terms.lives:
        tank.lives -= 1
    tank.destroyed_at = battle.tick + 1
    tank.respawn_at = tank.destroyed_at + battle.terms.respawn_delay if tank.lives else NEVER
