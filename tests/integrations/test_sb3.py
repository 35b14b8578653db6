import gymnasium as gym
import numpy as np
import pytest

import tankarena
from tests.envs.helpers import random_actions
from tests.integrations.helpers import BRIEF, LIMIT, example, run_documented

pytest.importorskip("sb3_contrib", reason='needs the sb3 extra: pip install ".[sb3]"')

import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

from tankarena.integrations.sb3 import TankVecEnv, frozen

torch.set_num_threads(1)  # other tests run beside these
SMALL = {"n_steps": 16, "batch_size": 32, "n_epochs": 1, "seed": 0}


def comparable(info):
    info = {key: value for key, value in info.items() if key != "is_success"}
    if "episode" in info:
        info["terminal_observation"] = info["terminal_observation"].tobytes()
        info["episode"] = round(info["episode"]["r"], 4), info["episode"]["l"]
    return info


@pytest.mark.parametrize(
    "wrap",
    [lambda env: env, lambda env: VecFrameStack(VecNormalize(env), 3)],
    ids=["bare", "wrapped"],
)
def test_it_equals_a_dummy_vec_env_of_monitored_single_envs(wrap):
    options = {"max_episode_steps": LIMIT, "opponent": ["hunter", "veteran"], **BRIEF}
    ours = wrap(TankVecEnv("Duel", 5, **options))
    theirs = wrap(DummyVecEnv([lambda: Monitor(gym.make("tankarena/Duel-v0", **options))] * 5))
    for env in (ours, theirs):
        env.seed(7)
        env.set_options([{"maps": "open-1"}, {}, {}, {"maps": "test"}, {}])
    assert (ours.reset() == theirs.reset()).all()
    endings = set()
    for actions in random_actions(60, 5):
        (*arrays, infos), (*expected, their_infos) = ours.step(actions), theirs.step(actions)
        for array, wanted in zip(arrays, expected, strict=True):
            np.testing.assert_array_equal(array, wanted, strict=True)
        assert list(map(comparable, infos)) == list(map(comparable, their_infos))
        assert ours.unwrapped.reset_infos == theirs.unwrapped.reset_infos
        assert (
            np.stack(ours.env_method("action_masks")) == theirs.env_method("action_masks")
        ).all()
        endings |= {info["TimeLimit.truncated"] for info in infos if "episode" in info}
    assert endings == {True, False}
    assert ours.env_method("describe", indices=3) == theirs.env_method("describe", indices=3)


def test_with_all_seats_each_is_an_env_that_equals_pettingzoos_agent():
    options = {"rules": {"duration": 2}, "seats": {"blue_2": "hunter"}}
    env, parallel = (
        TankVecEnv("Teams", 3, all_seats=True, **options),
        tankarena.parallel_env("Teams", **options),
    )
    env.seed(10)
    env.reset()
    parallel.reset(seed=11)
    for actions in random_actions(30, 15):
        observations, rewards, dones, infos = env.step(actions)
        seen, paid, *_ = parallel.step(dict(zip(parallel.agents, actions[5:10], strict=True)))
        found = [
            info.get("terminal_observation", row)
            for info, row in zip(infos, observations, strict=True)
        ]
        assert (np.stack(found[5:10]) == list(seen.values())).all()
        assert rewards[5:10].tolist() == pytest.approx(list(paid.values()))
    assert dones.all()
    assert [info["episode"]["l"] for info in infos] == [30] * 15


GRID = {"observation": {"kind": "grid", "size": 40}}
SETUPS = {
    "mlp": (PPO, "MlpPolicy", {}, lambda env: env),
    "masked": (MaskablePPO, "MlpPolicy", {}, lambda env: env),
    "normalized": (PPO, "MlpPolicy", {}, VecNormalize),
    "normalized, stacked": (PPO, "MlpPolicy", {}, lambda env: VecFrameStack(VecNormalize(env), 3)),
    "stacked, normalized": (PPO, "MlpPolicy", {}, lambda env: VecNormalize(VecFrameStack(env, 2))),
    "pixels": (PPO, "CnnPolicy", {"observation": "pixels"}, lambda env: env),
    "stacked pixels": (
        PPO,
        "CnnPolicy",
        {"observation": "pixels"},
        lambda env: VecFrameStack(env, 2),
    ),
    "grid": (PPO, "CnnPolicy", GRID, lambda env: env),
}


@pytest.mark.parametrize("name", SETUPS)
def test_in_a_seat_a_trained_model_is_shown_what_its_own_env_would_show(name):
    kind, policy, options, wrap = SETUPS[name]
    options = options | {"rules": {"duration": 4}, "opponent": "idle"}
    extra = {"policy_kwargs": {"normalize_images": False}} if name == "grid" else {}
    model = kind(policy, wrap(TankVecEnv("Duel", 2, **options)), **SMALL, **extra).learn(128)
    assert len(model.ep_info_buffer) == 2
    if normalizer := model.get_vec_normalize_env():
        normalizer.training = False
    distribution, shown = model.policy.get_distribution, []

    def noted(observations, action_masks=None):
        shown.append((observations[0].numpy().copy(), action_masks))
        return distribution(observations, *[action_masks] * (kind is MaskablePPO))

    model.policy.get_distribution = noted
    del options["opponent"]
    replay, env = tankarena.play("Duel", model, "idle", seed=0, **options), model.get_env()
    env.seed(0)
    observations = env.reset()
    for (seen, masks), action in zip(shown, replay.actions[:, 0], strict=True):
        assert (seen == observations[0]).all()
        if kind is MaskablePPO:
            assert (masks[0] == env.action_masks()[0]).all()
            assert masks[0, action]
        observations, *_ = env.step(np.array([action, 0]))


def test_a_model_samples_its_actions_by_the_episodes_seed():
    model = PPO("MlpPolicy", TankVecEnv("Duel", 2), **SMALL)
    model.policy.action_net.weight.data[:] = 0
    model.policy.action_net.bias.data[:] = torch.tensor([0, 0, 1, 0, 3] + [0] * 10).log().clamp(-99)
    first, again = (tankarena.play("Duel", model, "idle", seed=1) for _ in range(2))
    assert first.id == again.id
    assert np.bincount(first.actions[:, 0]) / 900 == pytest.approx([0, 0, 0.25, 0, 0.75], abs=0.05)


def test_a_model_is_scored_and_joins_a_pool(tmp_path):
    env = TankVecEnv("Duel", 4, opponent=["hunter"], rules={"duration": 1})
    callback = EvalCallback(
        TankVecEnv("Duel", 2, rules={"duration": 1}), eval_freq=8, log_path=tmp_path, verbose=0
    )
    model = PPO("MlpPolicy", env, **SMALL).learn(64, callback)
    assert np.load(tmp_path / "evaluations.npz")["ep_lengths"].tolist() == [[15] * 5] * 2
    env.env_method("set_pool", {"past": (frozen(model), 1)})
    model.learn(64)
    assert env.batch.pool_names[env.reset_infos[0]["opponent"]] == "past"
    model.save(tmp_path / "model")
    other = DQN("MlpPolicy", env, learning_starts=8, buffer_size=100).learn(32)
    result = tankarena.evaluate(
        PPO.load(tmp_path / "model"), "Duel", other, episodes=4, rules={"duration": 1}
    )
    assert result.matches[["agent", "opponent"]].iloc[0].tolist() == ["PPO", "DQN"]
    assert result.replay(0).ticks == 15


def test_a_frozen_model_keeps_its_weights_and_statistics():
    model = PPO("MlpPolicy", VecNormalize(TankVecEnv("Duel", 2)), **SMALL).learn(64)
    past, before = frozen(model), tankarena.play("Duel", model, seed=0).id
    model.learn(256)
    assert (
        tankarena.play("Duel", past, seed=0).id
        == before
        != tankarena.play("Duel", model, seed=0).id
    )


def test_a_model_that_would_play_wrongly_is_refused(tmp_path):
    env = TankVecEnv("Duel", 2)
    PPO("MlpPolicy", VecNormalize(env), **SMALL).learn(32).save(tmp_path / "model")
    cases = [
        (PPO.load(tmp_path / "model"), "Duel", "trained under VecNormalize"),
        (PPO("MlpPolicy", env, **SMALL), "Teams", r"shape \(182,\), and these are \(234,\)"),
        (
            PPO("MlpPolicy", TankVecEnv("Duel", 2, observation="pixels"), **SMALL),
            "Duel",
            "observation that it was",
        ),
        (RecurrentPPO("MlpLstmPolicy", env, **SMALL), "Duel", "recurrent"),
    ]
    for model, scenario, message in cases:
        with pytest.raises(ValueError, match=message):
            tankarena.evaluate(model, scenario, episodes=2)


def test_it_renders_and_refuses_what_it_cannot_do():
    env = TankVecEnv(
        "Duel", 4, all_seats=True, render_mode="rgb_array", render_size=64, render_hud=False
    )
    env.reset()
    assert env.render().shape == (128, 128, 3)
    assert env.get_attr("action_space", 0) == [gym.spaces.Discrete(15)]
    with pytest.raises(ValueError, match=r"shape \(8,\), not \(4,\)"):
        env.step(np.zeros(4, int))
    with pytest.raises(ValueError, match="whole batch"):
        env.env_method("set_maps", "test", indices=0)
    with pytest.raises(AttributeError, match="cannot be set"):
        env.set_attr("rules", {})


def test_the_example_runs():
    assert len(example("sb3_ppo").main(steps=1, episodes=4).matches) == 4


def test_the_documented_code_runs():
    names = run_documented("Stable-Baselines3")
    assert names["result"].matches.shape[0] == 20
