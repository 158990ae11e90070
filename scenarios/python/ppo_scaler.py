"""Train PPO from Stable-Baselines3 as a scaler, and compare it with tuned baselines.

    python ppo_scaler.py FOLDER
    lotka figures FOLDER/comparison
    lotka figures FOLDER/learning

The baselines are tuned for the least cost at 3% of violations. PPO has no such limit, so an
agent is trained for each of three prices of lateness, and the same tuner picks among them.
"""

import sys
from pathlib import Path

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import VecNormalize

import lotka
from lotka.gym import FIRST_TRAINING_REPLICATION, ScalingEnv
from lotka.policy import PolicyMaker

SCENARIO = Path(__file__).with_suffix(".yaml")
LATE_PRICES = [0.01, 0.015, 0.02]
STAGES = [40_960 * stage for stage in range(11)]


def train(late_price: float) -> dict[int, PolicyMaker]:
    """Train one agent, and return it as it was after each number of steps in STAGES."""
    env = ScalingEnv(SCENARIO, late_price)
    envs = make_vec_env(lambda: ScalingEnv(SCENARIO, late_price), 8, FIRST_TRAINING_REPLICATION)
    model = PPO(
        "MlpPolicy",
        VecNormalize(envs, norm_obs=False),
        n_steps=256,
        batch_size=256,
        gamma=0.95,
        seed=FIRST_TRAINING_REPLICATION,
    )

    def as_it_is_now() -> PolicyMaker:
        network = ActorCriticPolicy(env.observation_space, env.action_space, lambda _: 0)
        network.load_state_dict(model.policy.state_dict())
        return env.policy(lambda seen: network.predict(seen, deterministic=True)[0].item())

    agents = {}
    for steps in STAGES:
        model.learn(steps - model.num_timesteps, reset_num_timesteps=False)
        agents[steps] = as_it_is_now()
        print(f"late_price {late_price}: {steps:,} steps")
    return agents


def main(folder: Path) -> None:
    """Train, tune and compare, and write a folder of results for each."""
    torch.set_num_threads(1)
    agents = {price: train(price) for price in LATE_PRICES}

    def ppo(late_price: float = LATE_PRICES[1], steps: int = STAGES[-1]) -> object:
        return agents[late_price][steps]()

    scenario = lotka.load(SCENARIO)
    scaler = {"kind": "python", "name": "ppo", "interval_s": 60}
    scenario["variants"].append({"name": "PPO", "set": {"policies.scaler": scaler}})
    scenario["tune"]["vary"]["policies.scaler.late_price"] = LATE_PRICES
    tuning = lotka.tune(scenario, policies={"ppo": ppo}, out=folder / "tuning")
    print(tuning)

    # Neither the tuner nor the agents have met the workloads of this seed.
    unseen = {"seed": 2}
    print(lotka.run(tuning.scenario, set=unseen, policies={"ppo": ppo}, out=folder / "comparison"))

    sweep = {"policies.scaler.late_price": LATE_PRICES, "policies.scaler.steps": STAGES}
    curve = {
        "name": "learning",
        "kind": "lines",
        "x": "steps",
        "y": ["cost", "sla_violation_rate"],
        "width": "two-columns",
    }
    learning = {
        "name": "PPO as it learns",
        "replications": 10,
        "policies.scaler": scaler,
        "sweep": sweep,
        "figures": [curve],
    }
    learning |= dict.fromkeys(("variants", "tune", "tables"))
    lotka.run(SCENARIO, set=unseen | learning, policies={"ppo": ppo}, out=folder / "learning")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "ppo"))
