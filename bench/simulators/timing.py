"""Times an original for main.ts, which passes the CPU seconds to spend."""

import json
import sys
import time


def report(label, batch):
    """Calls batch(seed), which returns the units of work it did, and prints the rate."""
    seconds = float(sys.argv[1])
    start = time.process_time()
    units = seed = 0
    while time.process_time() - start < seconds:
        units += batch(seed)
        seed += 1
    print(json.dumps({"label": label, "rate": units / (time.process_time() - start)}))
