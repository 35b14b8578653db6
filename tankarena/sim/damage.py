"""Hits on tanks and bases, and the destruction of tanks."""

from typing import Any

from tankarena.jit import N, inline, kernel, maximum, members, where
from tankarena.sim.constants import FLAGS, NO_BONUS, SIEGE
from tankarena.sim.objectives import is_foe, score
from tankarena.sim.rng import chance
from tankarena.sim.state import Battle, Shell, TankTable


@inline
def shield_of(tank: TankTable[N, Any]) -> N:
    """Return the ticks for which a tank, or each, cannot be harmed."""
    ticks: N = maximum(tank.shield, tank.spawn_shield)
    return ticks


@kernel
def take_hit(battle: Battle, target: int, row: int) -> None:
    """Apply a shell's damage. The tank stays on the field until `destroy_tanks`."""
    tank, shell = battle.tanks[target], battle.shells[row]
    from_enemy = shell.team != tank.team
    if shield_of(tank) or not (from_enemy or battle.terms.friendly_fire):
        return
    if chance(battle.rng, tank.ricochet):
        return
    tank.armor -= shell.damage
    tank.hit_by |= 1 << row
    battle.events[target].damage_taken += shell.damage
    if from_enemy:
        battle.events[shell.owner].damage_dealt += shell.damage
        battle.tanks.team_damage += where(battle.tanks.team == shell.team, shell.damage, 0)


@kernel
def hit_base(battle: Battle, team: int, shell: Shell) -> None:
    """Apply a shell's damage to a team's base. In a siege, the armor lost is the rival's score."""
    base, owners = battle.bases[team], battle.tanks.team == team
    if shell.team == team and not battle.terms.friendly_fire:
        return
    lost = min(shell.damage, base.armor)
    base.armor -= lost
    battle.events.base_damage_taken += where(owners, shell.damage, 0)
    if shell.team != team:
        battle.events[shell.owner].base_damage_dealt += shell.damage
    if battle.terms.objective == SIEGE:
        score(battle, 1 - team, lost, owners)


@inline
def destroy_tanks(battle: Battle) -> None:
    """Remove the tanks whose armor is gone, and credit their attackers."""
    tanks = battle.tanks
    for victim in members(tanks.alive & (tanks.armor <= 0)):
        _credit_kill(battle, victim)
        _destroy(battle, victim)


@kernel
def _credit_kill(battle: Battle, victim: int) -> None:
    attackers = teams = 0  # a bit for each
    for row in members(battle.tanks[victim].hit_by):
        shell = battle.shells[row]
        attackers |= (shell.team != battle.tanks[victim].team) << shell.owner
    for attacker in members(attackers):
        battle.events[attacker].kills += 1
        teams |= 1 << battle.tanks[attacker].team
    if battle.terms.objective != SIEGE and battle.terms.objective != FLAGS:
        for team in members(teams):
            score(battle, team, 1, battle.tanks.team == battle.tanks[victim].team)


@kernel
def _destroy(battle: Battle, victim: int) -> None:
    tank = battle.tanks[victim]
    battle.events[victim].deaths += 1
    tank.alive, tank.held = False, NO_BONUS
    tank.armor = tank.stars = tank.carry = tank.glide = 0
    tank.reload = tank.exposed = tank.haste = tank.flight = tank.frozen = 0
    if is_foe(battle.terms, tank):
        if battle.wave.reserve:
            battle.wave.reserve -= 1  # the next of the wave takes the seat
        else:
            tank.lives = 0
    elif battle.terms.lives:
        tank.lives -= 1
    if tank.lives:
        tank.respawn = 1 + battle.terms.respawn_delay
    tank.destroyed_at = battle.tick + 1
