"""Plays highway-env on DiLu's road."""

from importlib.metadata import version

import gymnasium
import highway_env  # Registers highway-v0.
import numpy

import timing

ACTIONS = ["SLOWER", "SLOWER", "IDLE", "LANE_LEFT", "IDLE", "FASTER", "LANE_RIGHT"]
LABEL = f"highway-env {version('highway-env')}"
CONFIG = {
    "lanes_count": 4,
    "vehicles_count": 50,
    "vehicles_density": 2,
    "ego_spacing": 4,
    "duration": 20,
    "action": {"type": "DiscreteMetaAction", "target_speeds": numpy.linspace(5, 32, 9)},
}
env = gymnasium.make("highway-v0", config=CONFIG).unwrapped


def episode(seed):
    env.reset(seed=seed)
    steps, is_over = 0, False
    while not is_over:
        action = env.action_type.actions_indexes[ACTIONS[steps % len(ACTIONS)]]
        _, _, terminated, truncated, _ = env.step(action)
        steps, is_over = steps + 1, terminated or truncated
    return steps


if __name__ == "__main__":
    timing.report(LABEL, episode)
