"""OPD over copies of highway-env. It stands in for rl-agents: PyPI's package of that name has no planner."""

from collections import namedtuple
from copy import deepcopy

import timing
from highway import LABEL, env

EXPANSIONS = 15
DISCOUNT = 0.7
Leaf = namedtuple("Leaf", "state depth lower upper")


def decision(seed):
    env.reset(seed=seed)
    leaves = [Leaf(env.simplify(), 0, 0, 0)]
    for _ in range(EXPANSIONS):
        best = leaves.pop(max(range(len(leaves)), key=lambda index: leaves[index].upper))
        for action in best.state.get_available_actions():
            state = deepcopy(best.state)
            _, reward, terminated, _, _ = state.step(action)
            lower = best.lower + DISCOUNT**best.depth * reward
            hope = 0 if terminated else DISCOUNT ** (best.depth + 1) / (1 - DISCOUNT)
            leaves.append(Leaf(state, best.depth + 1, lower, lower + hope))
    return 1


timing.report(f"our Python OPD over {LABEL}'s deepcopy", decision)
