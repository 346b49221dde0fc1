"""Every figure of docs/audit.md: `python benchmarks/audit.py [--size N] [--quick]`.

The audit is timed whole, from the array to the verdicts and the blame, beside a NumPy loop that
only counts the broken triples and beside SciPy's Floyd–Warshall. Run it on an idle machine.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import floyd_warshall
from scipy.spatial.distance import cdist

import axiomcheck

ROUNDS = 5
MEMORY_SIZE = 10_000


def matrix(size, kind):
    """Points in a square. Squaring their distances breaks almost every pair's inequality."""
    points = np.random.default_rng(0).random((size, 2))
    return cdist(points, points, {"metric": "euclidean", "violated": "sqeuclidean"}[kind])


def numpy_rows(values):
    """Broken triples, by rows: half the pairs, no allocation, 16 rows at a time for the cache."""
    size = len(values)
    sums, broken = np.empty((16, size)), np.empty((16, size), bool)
    count = 0
    for i, row in enumerate(values):
        limits = row * (1 - 16 * np.finfo(float).eps)
        for j in range(i + 1, size, 16):
            rows = values[j : j + 16]
            np.add(rows, row, out=sums[: len(rows)])
            np.less(sums[: len(rows)], limits[j : j + 16, None], out=broken[: len(rows)])
            count += np.count_nonzero(broken[: len(rows)])
    return 2 * count


def timed(function):
    """Wall-clock and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    function()
    return time.perf_counter() - wall, time.process_time() - cpu


def speed(size, kind):
    values = matrix(size, kind)
    audit, count = axiomcheck.audit(values), numpy_rows(values)  # also loads the kernel
    if count != audit.triples:
        raise SystemExit(f"NumPy counts {count} broken triples, and the audit {audit.triples}.")
    rivals = {
        "audit, one thread": lambda: axiomcheck.audit(values, threads=1),
        "audit, two threads": lambda: axiomcheck.audit(values, threads=2),
        "NumPy row loop": lambda: numpy_rows(values),
        "SciPy Floyd-Warshall": lambda: floyd_warshall(values),
    }
    # In turns, so that a busy spell of the machine slows them all.
    best = np.min([list(map(timed, rivals.values())) for _ in range(ROUNDS)], axis=0)
    print(f"{kind}, n = {size:,}, float64: {audit.pairs / (size**2 - size):.1%} of pairs broken")
    for name, (wall, cpu), ratios in zip(rivals, best, best / best[0], strict=True):
        print(
            f"  {name:21}{wall:7.3f} s ({ratios[0]:5.2f} x)  CPU{cpu:7.3f} s ({ratios[1]:5.2f} x)"
        )
    print(f"  two threads are {best[0, 0] / best[1, 0]:.2f} times as fast as one")


def command(path):
    """Seconds and peak resident bytes of `axiomcheck audit` in a process of its own."""
    # A child starts with its parent's peak, so a small process stands between.
    between = (
        "import resource, subprocess, sys;"
        "code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode;"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(code > 1)"
    )
    audit = [sys.executable, "-m", "axiomcheck", "audit", str(path)]
    start = time.perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", between, *audit]))
    return time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024)


def small_file(folder):
    path = folder / "small.csv"
    np.savetxt(path, matrix(100, "violated"), delimiter=",")
    print(f"command, CSV of n = 100: {min(command(path)[0] for _ in range(3)):.2f} s")


def memory(folder):
    values = matrix(MEMORY_SIZE, "violated")
    np.save(folder / "large.npy", values)
    np.savetxt(folder / "large.csv", values, "%.6f", delimiter=",")
    for name in ("large.npy", "large.csv"):
        seconds, peak = command(folder / name)
        print(
            f"command, violated, n = {MEMORY_SIZE:,}, {name}: {seconds:.0f} s,"
            f" peak {peak / 1e6:,.0f} MB, {peak / values.nbytes:.2f} times the matrix"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2000)
    parser.add_argument("--quick", action="store_true", help="skip memory, which writes 1.7 GB")
    options = parser.parse_args()
    print(f"{platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    speed(options.size, "metric")
    speed(options.size, "violated")
    with tempfile.TemporaryDirectory() as folder:
        small_file(Path(folder))
        if not options.quick:
            memory(Path(folder))


if __name__ == "__main__":
    main()
