"""Whole episodes of Gymnasium's lander in wind, flown by its heuristic pilot. Needs gymnasium, box2d and pygame-ce."""

import gymnasium
import timing
from gymnasium.envs.box2d.lunar_lander import heuristic

env = gymnasium.make("LunarLander-v3", enable_wind=True)


def episode(seed):
    observation, _ = env.reset(seed=seed)
    steps, is_over = 0, False
    while not is_over:
        observation, _, terminated, truncated, _ = env.step(heuristic(env, observation))
        steps, is_over = steps + 1, terminated or truncated
    return steps


timing.report(f"gymnasium {gymnasium.__version__} with Box2D", episode)
