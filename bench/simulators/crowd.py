"""Twenty humans cross the circle by RVO2: ORCA alone, with no robot, sensing or reward. Needs pyrvo."""

import math
import random
from importlib.metadata import version

import pyrvo
import timing

HUMANS, STEPS, CIRCLE = 20, 80, 6 * math.sqrt(2)


def crossing(seed):
    draw = random.Random(seed).uniform
    simulator = pyrvo.RVOSimulator(0.25, 10, HUMANS - 1, 5, 5, 0.46, 1)
    starts = []
    while len(starts) < HUMANS:
        angle = draw(0, math.tau)
        start = (CIRCLE * math.cos(angle) + draw(0, 2), CIRCLE * math.sin(angle) + draw(0, 2))
        if all(min(math.dist(start, (x, y)), math.dist(start, (-x, -y))) >= 0.85 for x, y in starts):
            starts.append(start)
            simulator.add_agent(start)
    for _ in range(STEPS):
        for human, (x, y) in enumerate(starts):
            position = simulator.get_agent_position(human)
            dx, dy = -x - position.x, -y - position.y
            scale = max(1, math.hypot(dx, dy))
            simulator.set_agent_pref_velocity(human, (dx / scale, dy / scale))
        simulator.do_step()
    return STEPS


timing.report(f"pyrvo {version('pyrvo')} (ORCA alone)", crossing)
