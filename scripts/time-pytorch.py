#!/usr/bin/env python3
"""Times PyTorch on a CUDA GPU the way that `demifloat-parity bench` times its own kernels."""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import torch

WARM_UP_SECONDS, SAMPLES, SAMPLE_MICROSECONDS, MOST_REPEATS = 0.1, 11, 2000, 500

Call = Callable[[], object]


def sample(call: Call, repeats: int) -> float:
    """Microseconds for each of `repeats` calls in a row, by the device's clock."""
    start, end = (torch.Event("cuda", enable_timing=True) for _ in range(2))
    start.record()
    for _ in range(repeats):
        call()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) * 1000 / repeats


def median_time(call: Call) -> float:
    call()
    repeats, start = 1, time.monotonic()
    while time.monotonic() - start < WARM_UP_SECONDS:
        repeats = min(max(int(SAMPLE_MICROSECONDS / sample(call, repeats)), 1), MOST_REPEATS)
    return statistics.median(sample(call, repeats) for _ in range(SAMPLES))


def calls(length: int) -> Iterator[tuple[str, Call]]:
    """Each kernel under its name in `bench`. Where PyTorch can, it writes to a given array."""
    wide = torch.randn(length, device="cuda")
    for name, dtype in [("bf16", torch.bfloat16), ("f16", torch.float16), ("f32", torch.float32)]:
        a, b = wide.to(dtype), torch.randn_like(wide, dtype=dtype)
        out = torch.empty_like(a)
        yield f"{name}_relu", partial(torch.clamp_min, a, 0, out=out)
        for op in ["abs", "neg", "square"]:
            yield f"{name}_{op}", partial(getattr(torch, op), a, out=out)
        if dtype == torch.float32:
            continue
        for op in ["add", "sub", "mul", "div"]:
            yield f"{name}_{op}", partial(getattr(torch, op), a, b, out=out)
        yield f"{name}_from_f32", partial(out.copy_, wide)
        yield f"{name}_to_f32", partial(torch.empty_like(wide).copy_, a)
        yield f"{name}_reduce_max", partial(torch.max, a)
        yield f"{name}_reduce_sum", partial(torch.sum, a, dtype=torch.float32)
        yield f"{name}_reduce_dot", partial(torch.dot, a, b)
    small = (32 * wide).round().clamp(-128, 127).to(torch.int8)
    yield "i8_relu", partial(torch.clamp_min, small, 0, out=torch.empty_like(small))
    for name, dtype in [("f8e4m3fn", torch.float8_e4m3fn), ("f8e5m2", torch.float8_e5m2)]:
        codes = wide.to(dtype)
        for other, values in [("f32", wide), ("bf16", wide.to(torch.bfloat16))]:
            yield f"{name}_from_{other}", partial(torch.empty_like(codes).copy_, values)
            yield f"{name}_to_{other}", partial(torch.empty_like(values).copy_, codes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lengths", nargs="*", type=int, default=[1 << 10, 1 << 26], metavar="N")
    lengths = parser.parse_args().lengths
    if min(lengths) < 1:
        parser.error("a length must be at least 1")
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no CUDA GPU")
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}, in microseconds")
    for length in lengths:
        print(f"\n{length:,} elements:")
        for name, call in calls(length):
            print(f"{name:20} {median_time(call):9.2f}")


if __name__ == "__main__":
    main()
