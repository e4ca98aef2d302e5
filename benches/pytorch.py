"""Times PyTorch on one thread for the benchmark, which sends a line of JSON for each timing."""

import functools
import json
import sys
import timeit
from pathlib import Path

import torch

TYPES = {
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
    "i8": torch.int8,
    "e4m3": torch.float8_e4m3fn,
    "e5m2": torch.float8_e5m2,
}


@functools.lru_cache(maxsize=8)
def tensor(folder: str, element: str, index: int, length: int, odd: bool) -> torch.Tensor:
    """Array number `index` of a call, filled from the benchmark's own samples."""
    files = sorted(Path(folder).glob(f"{element}-*"))
    period = torch.frombuffer(
        bytearray(files[index % len(files)].read_bytes()), dtype=TYPES[element]
    )
    start = 2 * index + 1 if odd else 0
    array = torch.empty(start + length, dtype=period.dtype)[start:]
    for chunk in array.split(len(period)):
        chunk.copy_(period[: len(chunk)])
    return array


def main() -> None:
    torch.set_num_threads(1)
    print(torch.__version__, flush=True)
    for line in sys.stdin:
        expression, folder, source, target, length, odd, times = json.loads(line)
        elements = {"a": source, "b": source, "c": source, "out": target}
        used = compile(expression, "<kernel>", "eval").co_names
        tensors = {
            name: tensor(folder, element, index, length, odd)
            for index, (name, element) in enumerate(elements.items())
            if name in used
        }
        print(
            timeit.timeit(expression, globals={"torch": torch, **tensors}, number=times), flush=True
        )


if __name__ == "__main__":
    main()
