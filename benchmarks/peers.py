"""Times our peers beside us, in one run and on one core: `make peers`.

Each takes random actions that are drawn beforehand, writes its observations, and resets itself.
"""

import os

if hasattr(os, "sched_setaffinity"):  # before JAX and EnvPool start their threads
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import itertools
from importlib.metadata import version

import envpool
import jax
import jaxmarl
import numpy as np
from jaxmarl.environments.smax import map_name_to_scenario
from magent2.environments import battle_v4

from tankarena.bench import workloads
from tankarena.bench.timing import Workload, rates, speed

BATCH = 1024
MINIGRID = "MiniGrid-Empty-8x8-v0"


def magent(map_size: int, steps: int) -> Workload:
    """Step MAgent2's battle through PettingZoo. Only living agents count."""
    env = battle_v4.parallel_env(map_size=map_size)
    env.reset(seed=0)
    agents = env.possible_agents
    drawn = np.random.default_rng(0).integers(21, size=(steps, len(agents))).tolist()
    actions = [dict(zip(agents, row, strict=True)) for row in drawn]

    def work() -> int:
        done = 0
        for action in actions:
            done += len(env.agents)
            env.step(action)
            if not env.agents:
                env.reset()
        return done

    return work


def envpool_minigrid(steps: int) -> Workload:
    """Step EnvPool's C++ MiniGrid."""
    env = envpool.make_gymnasium(MINIGRID, num_envs=BATCH, num_threads=1)
    env.reset()
    actions = np.random.default_rng(0).integers(env.action_space.n, size=(steps, BATCH))

    def work() -> int:
        for action in actions:
            env.step(action)
        return steps * BATCH

    return work


def smax(steps: int) -> Workload:
    """Step SMAX's 3 v 3 in its fastest form: all steps of all envs in one compiled scan."""
    env = jaxmarl.make("SMAX", scenario=map_name_to_scenario("3m"))
    keys = jax.random.split(jax.random.key(0), (steps, BATCH))
    rng = np.random.default_rng(0)
    actions = {a: rng.integers(env.action_space(a).n, size=(steps, BATCH)) for a in env.agents}

    def step(carried, given):  # observations are carried, or XLA would not compute them
        seen, state, *_ = jax.vmap(env.step)(given[0], carried[1], given[1])
        return (seen, state), sum(seen[agent].sum() for agent in env.agents)

    play = jax.jit(lambda carried: jax.lax.scan(step, carried, (keys, actions)))
    carried = jax.vmap(env.reset)(keys[0])

    def work() -> int:
        nonlocal carried
        carried, _ = jax.block_until_ready(play(carried))
        return steps * BATCH * len(env.agents)

    return work


def main() -> None:
    """Print a Markdown table. Each group starts with our nearest equal."""
    teams = workloads.parallel_env("Teams", 10_000)
    groups = [
        {
            "tankarena Teams, `BatchEnv` of 1,024": workloads.batch_env("Teams", BATCH, 301),
            "JaxMARL SMAX 3m, 1,024": smax(40),
            "MAgent2 battle, 81 v 81": magent(45, 200),
        },
        {
            "tankarena Duel, `make_vec` of 1,024": workloads.vector_env(
                "tankarena/Duel-v0", BATCH, 301
            ),
            "EnvPool MiniGrid, 1,024": envpool_minigrid(40),
        },
        {
            "tankarena Teams, `parallel_env`": lambda: 6 * teams(),
            "MAgent2 battle, 6 v 6": magent(16, 1000),
        },
        {
            "tankarena Duel, `gym.make`": workloads.single_env("tankarena/Duel-v0", 20_000),
            "Minigrid Empty 8×8": workloads.single_env(f"minigrid:{MINIGRID}", 2000),
        },
    ]
    jobs = dict(itertools.chain(*(group.items() for group in groups)))
    jobs["V"] = workloads.vector_env("CartPole-v1", BATCH, 1500)
    for job in jobs.values():
        job()
    rate = rates(jobs)
    packages = ("jaxmarl", "jax", "magent2", "envpool", "minigrid")
    print(", ".join(f"{name} {version(name)}" for name in packages), f"; V is {speed(rate['V'])}")
    print("\n| Env | Agent-steps | In V | We are faster by |\n|---|---|---|---|")
    for ours, *peers in groups:
        for name in (ours, *peers):
            lead = "" if name == ours else f"{rate[ours] / rate[name]:.0f}×"
            print(f"| {name} | {speed(rate[name])} | {rate[name] / rate['V']:.2g} | {lead} |")


if __name__ == "__main__":
    main()
