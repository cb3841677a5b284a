"""Times scikit-learn's HDBSCAN on float32 rows from standard input, and prints one JSON object."""

import json
import sys
import time

import numpy
import sklearn
from sklearn.cluster import HDBSCAN

algorithm = sys.argv[1]
dimensions, min_cluster_size, min_samples = map(int, sys.argv[2:])
points = numpy.frombuffer(sys.stdin.buffer.read(), dtype=numpy.float32).reshape(-1, dimensions)
model = HDBSCAN(min_cluster_size=min_cluster_size, min_samples=min_samples, algorithm=algorithm, copy=True)

start = time.process_time()
model.fit(points)
seconds = time.process_time() - start
print(json.dumps({"version": sklearn.__version__, "seconds": seconds, "labels": model.labels_.tolist()}))
