"""TorchRL's PPO on Targets, in two ways.

python examples/torchrl_ppo.py single   # one tank, on the native vector env
python examples/torchrl_ppo.py team     # three, through PettingZoo, with a centralized critic
"""

import sys

import gymnasium as gym
import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper, PettingZooWrapper, RewardSum
from torchrl.modules import MLP, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss

import tankarena

FRAME_SKIP = 3  # TorchRL spends far more on a step than the env does, so make each count


def single(envs: int = 256) -> tuple:
    """Return an env, the key that its agents' data lie under, and a critic."""
    # TorchRL refuses Gymnasium's default, next-step autoreset.
    vector = gym.make_vec(
        "tankarena/Targets-v0", envs, autoreset_mode="same_step", frame_skip=FRAME_SKIP
    )
    env = GymWrapper(vector, categorical_action_encoding=True)
    value = MLP(vector.single_observation_space.shape[0], 1, num_cells=[128, 128])
    return env, (), TensorDictModule(value, ["observation"], ["state_value"])


def team(tanks: int = 3) -> tuple:
    """Like `single`. The tanks share a policy, and the critic values each from the global state."""
    parallel = tankarena.parallel_env("Targets", team_sizes=tanks, frame_skip=FRAME_SKIP)
    env = PettingZooWrapper(parallel, return_state=True, categorical_actions=True)
    values = MLP(parallel.state_space.shape[0], (tanks, 1), num_cells=[128, 128])
    return env, ("red",), TensorDictModule(values, ["state"], [("red", "state_value")])


def train(env, group: tuple, critic: TensorDictModule, batches: int, frames: int) -> list[float]:
    """Run PPO, and return the mean return of the episodes that ended in each batch."""
    key = {name: (*group, name) for name in ("observation", "logits", "action", "reward", "return")}
    env = env.append_transform(RewardSum([key["reward"]], [key["return"]], reset_keys=["_reset"]))
    logits = MLP(env.observation_spec[key["observation"]].shape[-1], 15, num_cells=[128, 128])
    actor = ProbabilisticActor(
        TensorDictModule(logits, [key["observation"]], [key["logits"]]),
        in_keys={"logits": key["logits"]},
        out_keys=[key["action"]],
        distribution_class=torch.distributions.Categorical,
        return_log_prob=True,
    )
    loss = ClipPPOLoss(
        actor, critic, normalize_advantage=True, normalize_advantage_exclude_dims=(-2,) * len(group)
    )
    loss.set_keys(
        value=(*group, "state_value"),
        **{name: (*group, name) for name in ("action", "reward", "done", "terminated")},
    )
    loss.make_value_estimator(gamma=0.97, lmbda=0.9)
    optimizer, returns = torch.optim.Adam(loss.parameters(), 1e-3), []

    collector = Collector(
        env,
        actor,
        frames_per_batch=frames,
        total_frames=batches * frames,
        auto_register_policy_transforms=True,
    )
    for number, batch in enumerate(collector, 1):
        with torch.no_grad():
            loss.value_estimator(batch)
        steps = batch.reshape(-1)
        for rows in torch.randperm(len(steps)).chunk(8) * 3:
            parts = loss(steps[rows])
            optimizer.zero_grad()
            (parts["loss_objective"] + parts["loss_critic"] + parts["loss_entropy"]).backward()
            optimizer.step()
        ended = steps["next", key["return"]][steps["next", "done"][:, 0]]
        if len(ended):
            returns.append(ended.mean().item())
            print(f"{number * frames:>9,} steps: return {returns[-1]:+.2f}", flush=True)
    collector.shutdown()
    return returns


if __name__ == "__main__":
    torch.manual_seed(0)
    if sys.argv[1:] == ["team"]:
        returns = train(*team(), batches=60, frames=1500)
    elif sys.argv[1:] == ["single"]:
        returns = train(*single(), batches=100, frames=256 * 32)
    else:
        sys.exit(__doc__)
    first, last = (sum(some) / 10 for some in (returns[:10], returns[-10:]))
    print(f"Over the first ten of those it was {first:+.2f}, and over the last ten {last:+.2f}.")
