#!/usr/bin/env python3
"""Sends the server long requests, and times the typing that goes on meanwhile.

Each row gives the request's own time, the slowest of the hovers that are sent
one after another until it is answered, and how long the server takes to end if
its input closes in the middle.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import shapes
from measuring import ROOT, print_header, print_row

sys.path.insert(0, str(ROOT / "test"))

from protocol.client import Client, Json

DOCUMENT = {"uri": "file:///benchmark.mlir"}
HOVER = {"textDocument": DOCUMENT, "position": {"line": 0, "character": 14}}
HOVER_PAUSE_SECONDS = 0.005


class Case(NamedTuple):
    name: str
    lines: list[str]
    method: str
    params: Json


def ask_actions(lines: int, *only: str) -> Json:
    start, end = ({"line": line, "character": 0} for line in (0, lines))
    context = {"diagnostics": [], "only": only}
    return {"range": {"start": start, "end": end}, "context": context}


def list_cases() -> Iterator[Case]:
    method = "textDocument/codeAction"
    fix_all, selection = ask_actions(0, "source.fixAll"), ask_actions(1_000)
    exits = list(shapes.early_exits(200))
    yield Case("Fix-all, 200 early exits", exits, method, fix_all)
    yield Case("Actions on 1,000 lines of those", exits, method, selection)
    chain = list(shapes.replaced_buffers(5_000))
    yield Case("Fix-all, 5,000 replaced buffers", chain, method, fix_all)
    loop = list(shapes.busy_loop(5_000))
    yield Case("Actions on 1,000 lines, 5,000 allocs", loop, method, selection)
    yield Case("Memory map of those", loop, "memlint/memoryMap", {})
    yield Case("Code lenses of those", loop, "textDocument/codeLens", {})


@contextmanager
def start(server: Path, case: Case) -> Iterator[tuple[Client, int]]:
    """The client cannot resolve actions, so each comes with its checked edits."""
    with closing(Client([str(server)])) as client:
        client.initialize()
        text = "\n".join(case.lines) + "\n"
        item = {**DOCUMENT, "languageId": "mlir", "version": 1, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": item})
        client.take_diagnostics(DOCUMENT["uri"], 1)
        client.request("textDocument/hover", HOVER)
        params = {"textDocument": DOCUMENT, **case.params}
        yield client, client.start_request(case.method, params)


def time_request(server: Path, case: Case) -> tuple[float, float]:
    with start(server, case) as (client, request):
        began = time.perf_counter()
        slowest = 0.0
        while all(message.get("id") != request for message in client.inbox):
            time.sleep(HOVER_PAUSE_SECONDS)
            sent = time.perf_counter()
            client.request("textDocument/hover", HOVER)
            slowest = max(slowest, client.received_at - sent)
        if not client.take_result(request):
            sys.exit(f"{case.name}: the answer is empty")
        return client.received_at - began, slowest


def time_ending(server: Path, case: Case) -> float:
    with start(server, case) as (client, _):
        began = time.perf_counter()
        client.input.close()
        client.output.read()
        client.process.wait()
        return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = ROOT / "build/bin/mlir-memlint-server"
    parser.add_argument("--server", type=Path, default=default)
    server = parser.parse_args().server
    print_header("Request", "Its time", "Slowest hover", "Ending")
    for case in list_cases():
        times = (*time_request(server, case), time_ending(server, case))
        print_row(case.name, *(f"{1000 * seconds:,.0f} ms" for seconds in times))


if __name__ == "__main__":
    main()
