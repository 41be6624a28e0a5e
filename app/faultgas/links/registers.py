"""Where the points lie among the input registers, and how they are written there."""

import struct
from collections.abc import Iterator, Mapping
from itertools import accumulate

from faultgas.reports.points import POINTS, AssetPoints, Value
from faultgas.tables.plain_text import escape

#: Each asset has this many registers: one request's worth, with room for later points.
BLOCK = 100
#: Every unit id reads alike, so a fleet that outgrows one port's registers goes on at the next.
BLOCKS_A_PORT = 65536 // BLOCK
#: All ones: no valid code, the largest integer, and a NaN.
UNKNOWN = 0xFFFF

_FORMATS = {"uint16": ">H", "uint32": ">I", "float32": ">f"}
_LARGEST = {"uint16": 2**16 - 2, "uint32": 2**32 - 2}
_SIZES = [struct.calcsize(_FORMATS[point.type]) for point in POINTS]
_OFFSETS = [size // 2 for size in accumulate([0, *_SIZES[:-1]])]


def encode(points: AssetPoints | None, now: float) -> tuple[int, ...]:
    """An asset's block, high word first."""
    packed = b""
    if points is not None:
        kinds = (point.type for point in POINTS)
        packed = b"".join(map(_pack, points.values(now), kinds, _SIZES))
    return struct.unpack(f">{BLOCK}H", packed.ljust(2 * BLOCK, b"\xff"))


def register_map(blocks: Mapping[str, int], first_port: int) -> Iterator[tuple[object, ...]]:
    """A header, and a row for each point of each asset."""
    yield "asset", "point", "port", "address", "reference", "type", "unit", "meaning"
    for asset in sorted(blocks, key=blocks.__getitem__):
        page, block = divmod(blocks[asset], BLOCKS_A_PORT)
        for point, offset in zip(POINTS, _OFFSETS, strict=True):
            address = block * BLOCK + offset
            yield (
                escape(asset),
                point.name,
                first_port + page,
                address,
                300001 + address,
                *point[1:],
            )


def _pack(value: Value, kind: str, size: int) -> bytes:
    if value is None or (kind in _LARGEST and value < 0):
        return b"\xff" * size
    return struct.pack(_FORMATS[kind], min(value, _LARGEST.get(kind, value)))
