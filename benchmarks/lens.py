#!/usr/bin/env python3
"""Times the first code lens of a bufferized model, in each of several servers."""

from __future__ import annotations

import argparse
import sys
import time
from contextlib import closing
from pathlib import Path

from measuring import ROOT, print_header, print_row

sys.path.insert(0, str(ROOT / "test"))

from protocol.client import Client

URI = "file:///benchmark.mlir"


def measure(server: Path, text: str) -> tuple[float, float]:
    """The seconds until the diagnostics, and from those until the lens."""
    with closing(Client([str(server)])) as client:
        client.initialize()
        start = time.perf_counter()
        document = {"uri": URI, "languageId": "mlir", "version": 1, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": document})
        client.take_diagnostics(URI, 1)
        checked = time.perf_counter()
        if not client.request("textDocument/codeLens", {"textDocument": {"uri": URI}}):
            sys.exit(f"{server} gave no lens")
        return checked - start, time.perf_counter() - checked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("servers", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    text = options.model.read_text()
    print_header("Server", "Best open", "Best lens")
    for server in options.servers:
        runs = [measure(server, text) for _ in range(options.runs)]
        print_row(server, *(f"{min(times) * 1000:.1f} ms" for times in zip(*runs)))


if __name__ == "__main__":
    main()
