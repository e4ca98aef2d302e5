"""Compares the narrow formats with ml_dtypes and gfloat, and exits with 1 on any difference that
the table in docs/narrow.md does not list. Needs `pip install ml_dtypes gfloat`."""

import subprocess
import sys
from collections.abc import Iterator
from typing import Any, TypeAlias

import gfloat
import ml_dtypes
import numpy as np
from gfloat import formats

Values: TypeAlias = np.ndarray[Any, np.dtype[np.float32]]

ML_DTYPES = {
    "f8e4m3fn": ml_dtypes.float8_e4m3fn,
    "f8e5m2": ml_dtypes.float8_e5m2,
    "f8e4m3fnuz": ml_dtypes.float8_e4m3fnuz,
    "f8e5m2fnuz": ml_dtypes.float8_e5m2fnuz,
    "f6e2m3": ml_dtypes.float6_e2m3fn,
    "f6e3m2": ml_dtypes.float6_e3m2fn,
    "f4e2m1": ml_dtypes.float4_e2m1fn,
}
GFLOAT = {
    "f8e4m3fn": "e4m3",
    "f8e5m2": "e5m2",
    "f6e2m3": "e2m3",
    "f6e3m2": "e3m2",
    "f4e2m1": "e2m1",
}
DIRECTIONS = {
    "nearest": gfloat.RoundMode.TiesToEven,
    "away": gfloat.RoundMode.TiesToAway,
    "zero": gfloat.RoundMode.TowardZero,
    "up": gfloat.RoundMode.TowardPositive,
    "down": gfloat.RoundMode.TowardNegative,
}
BLOCKS = ["mxfp8_e4m3", "mxfp8_e5m2", "mxfp6_e2m3", "mxfp6_e3m2", "mxfp4_e2m1"]


def ours(x: Values, *arguments: str) -> Values:
    command = ["cargo", "run", "--quiet", "-p", "demifloat-round-stream", "--", *arguments]
    result = subprocess.run(command, input=x.tobytes(), stdout=subprocess.PIPE, check=True)
    return np.frombuffer(result.stdout, "<f4")


def comparisons() -> Iterator[tuple[str, Values, Values, list[str]]]:
    """The peer, the inputs, the peer's results, and our arguments that should give the same."""
    # Every top half of an f32, exactly and with bits below it, covers each number and each tie.
    tops = np.arange(1 << 16, dtype=np.uint32) << 16
    every = np.concatenate([tops, tops | 1, tops | 0xFFFF]).view(np.float32)
    numbers = every[~np.isnan(every)]

    for name, dtype in ML_DTYPES.items():
        x = every if name.startswith("f8") else numbers
        yield "ml_dtypes", x, x.astype(dtype), [name, "nearest", "or-nan"]
    bits = every.view(np.uint32)
    x = every[~np.signbit(every) & (bits != 0) & ~((bits > 0x400000) & (bits < 0x600000))]
    yield "ml_dtypes", x, x.astype(ml_dtypes.float8_e8m0fnu), ["e8m0", "away", "or-nan"]

    for name, peer_name in GFLOAT.items():
        info = getattr(formats, f"format_info_ocp_{peer_name}")
        x = every if name.startswith("f8") else numbers
        for direction, mode in DIRECTIONS.items():
            for overflow in ["saturating", "or-nan"] if name.startswith("f8") else ["saturating"]:
                rounded = gfloat.round_ndarray(
                    info, x.astype(float), mode, overflow == "saturating"
                )
                yield "gfloat", x, rounded, [name, direction, overflow]

    rng = np.random.default_rng(0)
    rows = rng.normal(size=(300, 32)) * 2.0 ** rng.integers(-140, 120, size=(300, 1))
    rows = rows.astype(np.float32)
    for name in BLOCKS:
        info = getattr(formats, f"format_info_{name}")
        quantized = [
            gfloat.quantize_block(info, row.astype(float), gfloat.compute_scale_amax)
            for row in rows
        ]
        yield "gfloat", rows.ravel(), np.concatenate(quantized), [name]


def main() -> int:
    failed = False
    with np.errstate(all="ignore"):
        for peer, x, results, arguments in comparisons():
            expected, actual = results.astype(np.float32), ours(x, *arguments)
            same_bits = expected.view(np.uint32) == actual.view(np.uint32)
            differ = ~(same_bits | (np.isnan(expected) & np.isnan(actual)))
            print(f"{peer:10}{' '.join(arguments):32}{differ.sum()} of {len(x)} differ")
            for index in np.flatnonzero(differ)[:3]:
                print(f"  {x[index]}: ours {actual[index]}, theirs {expected[index]}")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
