"""Hits, and the destruction of tanks."""

from tankarena.jit import inline, kernel, members, where
from tankarena.sim.constants import NO_BONUS
from tankarena.sim.objectives import score_point
from tankarena.sim.rng import chance
from tankarena.sim.state import Battle, Shell


@kernel
def take_hit(battle: Battle, target: int, shell: Shell) -> None:
    """Apply a shell's damage. The tank stays on the field until `destroy_tanks`."""
    tank = battle.tanks[target]
    from_enemy = shell.team != tank.team
    if tank.shield or tank.spawn_shield or not (from_enemy or battle.terms.friendly_fire):
        return
    if chance(battle.rng, tank.ricochet):
        return
    tank.armor -= shell.damage
    battle.events[target].damage_taken += shell.damage
    if from_enemy:
        tank.attackers |= 1 << shell.owner
        battle.events[shell.owner].damage_dealt += shell.damage
        battle.tanks.team_damage += where(battle.tanks.team == shell.team, shell.damage, 0)


@inline
def destroy_tanks(battle: Battle) -> None:
    """Remove the tanks whose armor is gone, and credit their attackers."""
    tanks = battle.tanks
    for victim in members(tanks.alive & (tanks.armor <= 0)):
        _credit_kill(battle, victim)
        _destroy(battle, victim)
    tanks.attackers *= 0


@kernel
def _credit_kill(battle: Battle, victim: int) -> None:
    teams = 0  # a bit for each
    for attacker in members(battle.tanks[victim].attackers):
        battle.events[attacker].kills += 1
        teams |= 1 << battle.tanks[attacker].team
    for team in members(teams):
        score_point(battle, team, battle.tanks.team == battle.tanks[victim].team)


@kernel
def _destroy(battle: Battle, victim: int) -> None:
    tank = battle.tanks[victim]
    battle.events[victim].deaths += 1
    tank.alive, tank.held = False, NO_BONUS
    tank.armor = tank.stars = tank.carry = tank.glide = 0
    tank.reload = tank.exposed = tank.haste = tank.flight = tank.frozen = 0
    if battle.terms.lives:
        tank.lives -= 1
    if tank.lives:
        tank.respawn = 1 + battle.terms.respawn_delay
    tank.destroyed_at = battle.tick + 1
