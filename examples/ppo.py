"""Train an agent with PPO, score it on maps that it has never seen, and film it.

    python examples/ppo.py Targets --minutes 1
    python examples/ppo.py Duel --opponent hunter --minutes 15
    python examples/ppo.py Teams --opponent self self hunter

Stop it whenever you like: the same command resumes. docs/training.md says more.
"""

import argparse
import collections
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from matplotlib.figure import Figure
from torch import nn
from tqdm import tqdm

import tankarena
from tankarena.files import atomic_path

ACTIONS = 15
HORIZON = 32  # steps in a rollout
DISCOUNT = 0.99
GAE_LAMBDA = 0.9
CLIP = 0.2
VALUE_WEIGHT = 0.5
ENTROPY_WEIGHT = 0.01  # at the start; it falls to 0 with the learning rates
MUON_RATE, ADAM_RATE = 0.01, 0.001
MINIBATCH = 2048
PAST_SELVES = 8  # the frozen copies that "self" stands for
FREEZE_EVERY = 32  # rollouts
CURVE_POINTS = 60
BAR_FORMAT = "{percentage:3.0f}% |{bar}| {remaining} left{postfix}"

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# bfloat16 is several times quicker where the hardware has it, and far slower where not.
HAS_BFLOAT16 = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if DEVICE.type == "cuda"
    else torch.cpu.get_capabilities().get("avx512_bf16", False)
)


def parse_arguments() -> argparse.Namespace:
    """Read the command line."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    option = parser.add_argument
    option("scenario", choices=tankarena.SCENARIOS)
    option("--opponent", nargs="+", help="bots, .npz files or self (default: hunter)")
    option("--minutes", type=positive, default=3, help="of training in all (default: 3)")
    option("--seed", type=int, default=0)
    option("--out", type=Path, help="the run's folder (default: runs/SCENARIO-SEED)")
    option("--hidden", type=count, nargs="+", default=[256, 256], help="layers (default: 256 256)")
    option("--tanks", type=count, default=1024, help="that learn at once (default: 1024)")
    option("--episodes", type=count, default=1000, help="in each final score (default: 1000)")
    args = parser.parse_args()
    args.opponent = args.opponent or [tankarena.SCENARIOS[args.scenario].opponent or "hunter"]
    args.out = args.out or Path("runs", f"{args.scenario}-{args.seed}")
    return args


def positive(text: str) -> float:
    """Parse a number above 0."""
    if not 0 < float(text) < np.inf:
        raise ValueError(text)
    return float(text)


def count(text: str) -> int:
    """Parse a whole number above 0."""
    positive(text)
    return int(text)


class Model(nn.Module):
    """One network for both the policy and the value."""

    def __init__(self, features: tuple[str, ...], hidden: list[int]) -> None:
        super().__init__()
        self.features = features
        inputs, outputs = [len(features), *hidden], [*hidden, ACTIONS + 1]
        self.layers = nn.ModuleList(map(nn.Linear, inputs, outputs))
        for layer in self.layers:
            nn.init.orthogonal_(layer.weight, gain=0.01 if layer is self.layers[-1] else 1)
            nn.init.zeros_(layer.bias)

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Return each action's log-probability, and the value."""
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=HAS_BFLOAT16):
            for layer in self.layers[:-1]:
                x = layer(x).relu_()
            x = self.layers[-1](x)
        return x[:, :ACTIONS].float().log_softmax(1), x[:, ACTIONS].float()

    def frozen(self, name: str) -> tankarena.Network:
        """Copy the policy into a form that any env can seat, with no torch."""
        layers = [[p.detach().half().cpu().numpy() for p in x.parameters()] for x in self.layers]
        layers[-1] = [array[:ACTIONS] for array in layers[-1]]
        return tankarena.Network(layers, self.features, name)


@dataclass
class Progress:
    """How far a run has got."""

    seconds: float = 0.0
    env_seconds: float = 0.0
    steps: int = 0  # one for each learning tank
    curve: list[dict] = field(default_factory=list)


class Rollout:
    """Plays HORIZON steps at a time. Its tensors are indexed by step and learning tank."""

    def __init__(self, env: tankarena.BatchEnv, seed: int) -> None:
        self.env, self.seats = env, len(env.agents)
        self.tanks = env.num_envs * self.seats
        self.buffer = np.empty((HORIZON + 1, *env.observation_space.shape), np.float32)
        self.observations = torch.from_numpy(self.buffer).flatten(1, 2)
        self.actions = torch.zeros(HORIZON, self.tanks, 1, dtype=torch.int64)
        self.log_probs, self.rewards, self.values = torch.zeros(3, HORIZON + 1, self.tanks)
        self.terminated, self.ended = np.zeros((2, HORIZON + 1, env.num_envs), bool)
        self.results = collections.defaultdict(list)  # by opponent
        # Until every staggered episode is past, only the quick ones finish, and would mislead.
        self.warm_up = round(env.rules.duration * env.metadata["render_fps"])  # steps
        env.reset(seed=seed, out=self.buffer[-1])

    @torch.no_grad()
    def collect(self, model: Model, progress: Progress) -> None:
        """Play on from where the last rollout stopped."""
        self.buffer[0], self.ended[0] = self.buffer[-1], self.ended[-1]
        for step in range(HORIZON):
            log_probs, values = model(self.observations[step].to(DEVICE))
            log_probs, self.values[step] = log_probs.cpu(), values
            cumulative = log_probs.exp().cumsum(1)[:, :-1]  # far quicker than torch.multinomial
            self.actions[step] = (cumulative < torch.rand(self.tanks, 1)).sum(1, keepdim=True)
            self.log_probs[step] = log_probs.gather(1, self.actions[step])[:, 0]

            actions, start = self.actions[step].view(-1, self.seats).numpy(), time.perf_counter()
            _, rewards, over, cut, info = self.env.step(actions, out=self.buffer[step + 1])
            progress.env_seconds += time.perf_counter() - start

            self.rewards[step] = torch.from_numpy(rewards.ravel())
            self.terminated[step + 1], self.ended[step + 1] = over, over | cut
            names, self.warm_up = self.env.pool_names, self.warm_up - 1
            for slot in np.flatnonzero(over & (self.warm_up < 0)):
                opponent = names[info["opponent"][slot, 0]].partition(" at step ")[0]
                self.results[opponent].append(info["result"][slot, 0])
        self.values[-1] = model(self.observations[-1].to(DEVICE))[1]
        progress.steps += HORIZON * self.tanks

    def advantages(self) -> torch.Tensor:
        """Estimate them by GAE. The step after an episode's last only resets, so it gets none."""
        goes_on, is_real = (
            torch.from_numpy(~flags).repeat_interleave(self.seats, 1)
            for flags in (self.terminated, self.ended)
        )
        advantages = torch.zeros(HORIZON + 1, self.tanks)
        for step in reversed(range(HORIZON)):
            future = self.values[step + 1] * goes_on[step + 1] + GAE_LAMBDA * advantages[step + 1]
            surprise = self.rewards[step] + DISCOUNT * future - self.values[step]
            advantages[step] = surprise * is_real[step]
        return advantages[:HORIZON]


class Muon(torch.optim.Optimizer):
    """Momentum, with each matrix's step made nearly orthogonal. It learns more from a sample.

    torch.optim.Muon always works in bfloat16, which crawls on CPUs that lack it.
    """

    @torch.no_grad()
    def step(self) -> None:
        """Move the weights."""
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            x = weight.grad.lerp(momentum.lerp_(weight.grad, 0.1), 0.9)
            x = (x / (x.norm() + 1e-7)).to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
            for _ in range(5):  # Newton–Schulz
                gram = x.T @ x
                x = x.addmm(x, gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), beta=3.4445)
            weight.sub_(x, alpha=group["lr"])


def make_optimizers(model: Model) -> list[torch.optim.Optimizer]:
    """Use Muon for the hidden weights, and Adam for the rest. `update` sets their rates."""
    matrices = [layer.weight for layer in model.layers[:-1]]
    rest = [model.layers[-1].weight, *(layer.bias for layer in model.layers)]
    return [Muon(matrices, {}), torch.optim.Adam(rest, eps=1e-6, fused=True)]


def update(model: Model, optimizers: list, rollout: Rollout, time_left: float) -> None:
    """Learn from each step once: the env is so quick that fresh steps are cheaper than reuse."""
    for optimizer, rate in zip(optimizers, (MUON_RATE, ADAM_RATE), strict=True):
        optimizer.param_groups[0]["lr"] = rate * time_left
    advantages = rollout.advantages()
    returns = advantages + rollout.values[:HORIZON]
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    columns = rollout.observations, rollout.actions, rollout.log_probs, advantages, returns
    columns = [column[:HORIZON].flatten(0, 1).to(DEVICE) for column in columns]
    order = torch.randperm(HORIZON * rollout.tanks, device=DEVICE)
    for rows in order.chunk(max(1, round(len(order) / MINIBATCH))):
        seen, action, old_log_prob, advantage, target = (c.index_select(0, rows) for c in columns)
        log_probs, value = model(seen)
        ratio = (log_probs.gather(1, action)[:, 0] - old_log_prob).exp()
        gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
        entropy = -(log_probs.exp() * log_probs).sum(1)
        loss = VALUE_WEIGHT * (value - target) ** 2 - gain - ENTROPY_WEIGHT * time_left * entropy
        model.zero_grad()
        loss.mean().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        for optimizer in optimizers:
            optimizer.step()


class Run:
    """A training run, and the folder that holds it."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.checkpoint = args, args.out / "checkpoint.pt"
        one_battle = tankarena.BatchEnv(args.scenario, opponent="idle")
        torch.manual_seed(args.seed)
        self.model = Model(one_battle.channels, args.hidden).to(DEVICE)
        self.optimizers, self.progress = make_optimizers(self.model), Progress()
        if self.checkpoint.exists():
            self.resume()
        # Files are read once, as this run may write over them.
        names = [name for name in args.opponent if name != "self"]
        self.opponents = {n: tankarena.Network.load(n) if n.endswith(".npz") else n for n in names}
        self.selves = collections.deque([self.model.frozen("self at step 0")], PAST_SELVES)
        self.env = tankarena.BatchEnv(
            args.scenario,
            num_envs=-(-args.tanks // len(one_battle.agents)),
            opponent=self.pool(),
            stagger=True,
        )
        args.out.mkdir(parents=True, exist_ok=True)

    def pool(self) -> dict:
        """Weigh each opponent by how often it is named. Past selves share the weight of "self"."""
        weights = collections.Counter(self.args.opponent)
        pool = {name: (agent, weights[name]) for name, agent in self.opponents.items()}
        share = weights["self"] / len(self.selves)
        return pool | {past.name: (past, share) for past in self.selves if share}

    def resume(self) -> None:
        """Take up the checkpoint. Battles in progress and past selves start afresh."""
        saved = torch.load(self.checkpoint, DEVICE, weights_only=True)
        if saved["shape"] != [self.args.scenario, *self.args.hidden]:
            raise ValueError(
                f"{self.args.out} holds a run of {saved['shape']}. Give another --out."
            )
        for part, state in zip([self.model, *self.optimizers], saved["states"], strict=True):
            part.load_state_dict(state)
        self.progress = Progress(**saved["progress"])
        torch.manual_seed(self.args.seed + self.progress.steps)
        print(f"Resuming {self.args.out} after {self.progress.seconds / 60:.1f} minutes.")

    def save(self, *names: str) -> None:
        """Write the checkpoint, the curve, and the policy under some names."""
        for name in names:
            self.model.frozen(name).save(self.args.out / f"{name}.npz")
        saved = {
            "shape": [self.args.scenario, *self.args.hidden],
            "states": [part.state_dict() for part in [self.model, *self.optimizers]],
            "progress": asdict(self.progress),
        }
        with atomic_path(self.checkpoint) as draft:
            torch.save(saved, draft)
        if self.progress.curve:
            save_curve(pd.DataFrame(self.progress.curve), self.args.out, self.args.scenario)

    def train(self) -> None:
        """Alternate playing and learning until the time is up."""
        progress, budget = self.progress, 60 * self.args.minutes
        rollout = Rollout(self.env, seed=int(torch.randint(2**62, ())))
        done = min(progress.seconds, budget)
        with tqdm(total=budget, initial=done, bar_format=BAR_FORMAT, mininterval=1) as bar:
            start, rollouts = time.perf_counter() - progress.seconds, 0
            while (before := progress.seconds) < budget:
                rollout.collect(self.model, progress)
                update(self.model, self.optimizers, rollout, time_left=1 - before / budget)
                if (rollouts := rollouts + 1) % FREEZE_EVERY == 0 and "self" in self.args.opponent:
                    self.selves.append(self.model.frozen(f"self at step {progress.steps}"))
                    self.env.set_pool(self.pool())
                now = progress.seconds = time.perf_counter() - start
                if now * CURVE_POINTS // budget > before * CURVE_POINTS // budget:
                    bar.set_postfix_str(self.note_results(rollout.results), refresh=False)
                if now // 60 > before // 60:
                    self.save("policy", f"minute-{now // 60:.0f}")
                bar.update(min(now, budget) - bar.n)

    def note_results(self, results: dict[str, list[int]]) -> str:
        """Move the latest results into the curve, and word them for the progress bar."""
        progress = self.progress
        words = [f"{progress.steps / progress.seconds:,.0f} steps/s"]
        for name, each in sorted(results.items()):
            wins, losses = each.count(1) / len(each), each.count(-1) / len(each)
            when = {"minutes": progress.seconds / 60, "steps": progress.steps, "opponent": name}
            progress.curve.append(when | {"episodes": len(each), "wins": wins, "losses": losses})
            words.append(f"wins {wins:.0%} v {name}")
        results.clear()
        return ", ".join(words)


def save_curve(curve: pd.DataFrame, folder: Path, scenario: str) -> None:
    """Write the learning curve as a table and as a picture."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    ax = figure.subplots()
    for name, points in curve.groupby("opponent"):
        ax.plot(points["minutes"], 100 * points["wins"], label=f"against {name}")
    ax.set(title=scenario, xlabel="minutes of training", ylabel="wins, %", ylim=(0, 100))
    ax.legend()
    with atomic_path(folder / "curve.png") as picture, atomic_path(folder / "curve.csv") as table:
        figure.savefig(picture)
        curve.to_csv(table, index=False)


def main() -> None:
    """Train, score and film."""
    args = parse_arguments()
    try:
        run = Run(args)
    except (ValueError, OSError, EOFError) as error:
        raise SystemExit(f"Cannot start in {args.out}: {error}") from None
    try:
        run.train()
    except KeyboardInterrupt:
        raise SystemExit("Stopped. The same command resumes.") from None
    finally:
        run.save("policy")
    progress, policy = run.progress, args.out / "policy.npz"
    print(
        f"{progress.steps:,} agent-steps on the {DEVICE.type}, at "
        f"{progress.steps / progress.seconds:,.0f} a second, with "
        f"{progress.env_seconds / progress.seconds:.1%} of the time in the env"
    )
    for name, opponent in (run.opponents or {"hunter": "hunter"}).items():
        result = tankarena.evaluate(policy, args.scenario, opponent, episodes=args.episodes)
        print(f"\nAgainst {name}:\n{result}")
    replay = result.replay(0)
    replay.save(args.out / "match.replay")
    replay.video().save(args.out / "match.mp4")
    print(f"\nThe policy, its learning curve and a video are in {args.out}")


if __name__ == "__main__":
    main()
