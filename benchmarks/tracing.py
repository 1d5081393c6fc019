#!/usr/bin/env python3
"""Measures `trace` on a log that repeats one bufferized model.

Each dump differs from the one before it, so no result can be reused.
"""

from __future__ import annotations

from pathlib import Path

from measuring import make_parser, print_header, print_row, run


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--dumps", type=int, default=100)
    arguments = parser.parse_args()
    model = arguments.model.read_text()
    log = "".join(
        f"// -----// IR Dump After Pass (pass-{number}) //----- //\n"
        + model.replace("%alloc", f"%a{number}")
        for number in range(arguments.dumps)
    )
    result = run(arguments.tool, "trace", "--format=json", text=log, as_file=True)
    print_header("Passes", "Log", "CPU", "Memory")
    print_row(
        len(result.parse()["passes"]),
        f"{len(log) / 1e6:.0f} MB",
        f"{result.cpu_seconds:.1f} s",
        f"{result.peak_bytes / 1e6:.0f} MB",
    )


if __name__ == "__main__":
    main()
