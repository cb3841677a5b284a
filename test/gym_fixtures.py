"""Small environments for the tests of the Gymnasium bridge."""

import os
import time

import gymnasium
import numpy
from gymnasium import spaces

print("imported", end="")


class Echo(gymnasium.Env):
    """Pays its action back as the reward, and gives its process id as the speed."""

    def __init__(self, observations=None, actions=None, on_step=None):
        self.observation_space = observations or spaces.Box(-1, 1, (2,))
        self.action_space = actions or spaces.Discrete(3, start=-1)
        self.on_step = on_step

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.observation_space.seed(seed)
        return self.observation_space.sample(), {}

    def step(self, action):
        assert self.action_space.contains(action)
        print('{"result": 1}', flush=True)
        os.write(1, b"\xff" * 200_000)
        if self.on_step:
            self.on_step()
        reward = float(numpy.sum(action))
        info = {"crashed": reward == -1, "is_success": reward == 1, "speed": os.getpid()}
        return self.observation_space.sample(), reward, True, False, info


def register(name, **options):
    gymnasium.register(f"{name}-v0", lambda: Echo(**options))


def need_extra():
    raise gymnasium.error.DependencyNotInstalled('Box2D is not installed, run `pip install "gymnasium[box2d]"`')


nested = {"goal": spaces.Box(0, 1, (2,)), "arm": spaces.Tuple([spaces.Discrete(1, start=4), spaces.MultiBinary(3)])}
register("Echo")
register("Nested", observations=spaces.Dict(nested), actions=spaces.Box(-numpy.inf, numpy.inf, (2,)))
register("Long", observations=spaces.Box(0, 1, (17,)))
register("Image", observations=spaces.Box(0, 255, (16, 16, 3), numpy.uint8))
register("Buttons", actions=spaces.MultiBinary(2))
register("Raises", on_step=lambda: 1 / 0)
register("Exits", on_step=lambda: os._exit(7))
register("Hangs", on_step=lambda: time.sleep(60))
gymnasium.register("Extra-v0", need_extra)
