"""scikit-learn's KMeans, which calls dgemm from OpenMP threads. It prints the best time of a fit."""

import timeit

import numpy as np
from sklearn.cluster import KMeans

points = np.random.default_rng(0).random((100_000, 64))
model = KMeans(n_clusters=100, init=points[:100], n_init=1, max_iter=20, tol=0)
print(f"KMeans: {min(timeit.repeat(lambda: model.fit(points), number=1, repeat=4)):f}")
