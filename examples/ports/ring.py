#!/usr/bin/env python3
"""Ringway's ring with the fnv1a hash, as docs/specification.md defines it.

    ring.py                             a short tour
    ring.py POINTS NAME=WEIGHT... <keys   each key, a tab and its owner, like `ringway locate --hash fnv1a`
"""

import bisect
import math
import statistics
import sys
import uuid
from collections import Counter

MASK = (1 << 64) - 1


def mix(x: int) -> int:
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & MASK
    return x ^ x >> 31


def fnv1a(data: bytes) -> int:
    h = 0xCBF29CE484222325
    for byte in data:
        h = (h ^ byte) * 0x100000001B3 & MASK
    return mix(h)


class Ring:
    def __init__(self, points: int = 256) -> None:
        self._points_per_weight = points
        self._points: list[tuple[int, bytes]] = []

    def add(self, name: str, weight: float = 1) -> None:
        self.remove(name)
        if weight > 0:
            # Python's own round() sends halves to the even neighbour.
            count = max(1, math.floor(weight * self._points_per_weight + 0.5))
            self._points += [(fnv1a(f"{name}#{i}".encode()), name.encode()) for i in range(count)]
            self._points.sort()

    def remove(self, name: str) -> None:
        self._points = [point for point in self._points if point[1] != name.encode()]

    def owner(self, key: bytes) -> str:
        if not self._points:
            raise LookupError("the ring has no nodes")
        index = bisect.bisect_left(self._points, (fnv1a(key), b""))
        return self._points[index % len(self._points)][1].decode()


def made_up_uuid(number: int) -> bytes:
    return str(uuid.UUID(int=mix(2 * number + 1) << 64 | mix(2 * number + 2))).encode()


def tour() -> None:
    ring = Ring(points=100)
    for name in ("server-1", "server-2", "server-3"):
        ring.add(name)
    keys = [made_up_uuid(number) for number in range(10_000)]
    before = [ring.owner(key) for key in keys]
    counts = Counter(before)
    for name, count in sorted(counts.items()):
        print(f"{name} owns {count} keys")
    deviation = statistics.pstdev(counts.values())
    print(f"standard deviation: {deviation:.1f} keys, {100 * deviation * len(counts) / len(keys):.1f}% of the mean")

    def moved() -> int:
        return sum(ring.owner(key) != owner for key, owner in zip(keys, before))

    ring.add("server-4", weight=2)
    print(f"adding server-4 with weight 2 moves {moved()} keys")
    ring.remove("server-4")
    print(f"removing it again leaves {moved()} keys moved")


def locate(points: str, nodes: list[str]) -> None:
    ring = Ring(int(points))
    for node in nodes:
        name, _, weight = node.rpartition("=")
        ring.add(name, float(weight))
    for line in sys.stdin.buffer:
        key = line.rstrip(b"\r\n")
        sys.stdout.buffer.write(key + b"\t" + ring.owner(key).encode() + b"\n")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        tour()
    else:
        locate(sys.argv[1], sys.argv[2:])
