"""Remembers, in the build folder, the answers in which our tool has no part."""

from __future__ import annotations

import functools
import hashlib
import os
import sqlite3
import subprocess
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path


def get_folder() -> Path:
    return Path(os.environ["MEMLINT_BUILD_DIR"], "test", "execution").resolve()


@functools.cache
def get_mlir_version() -> bytes:
    return subprocess.check_output(["mlir-opt", "--version"])


def look_up(
    salt: bytes, texts: Iterable[str], compute: Callable[[list[str]], list[str]]
) -> dict[str, str]:
    """The answer for each text. `salt` holds all else that the answers depend on."""
    prefix = hashlib.sha256(get_mlir_version() + salt).digest()
    keys = {text: hashlib.sha256(prefix + text.encode()).digest() for text in texts}
    found: dict[str, str] = {}
    with closing(sqlite3.connect(get_folder() / "answers.sqlite", 60)) as store:
        store.execute("PRAGMA synchronous = OFF")
        store.execute("CREATE TABLE IF NOT EXISTS answers (key PRIMARY KEY, answer)")
        for text, key in keys.items():
            rows = store.execute("SELECT answer FROM answers WHERE key = ?", [key])
            found.update((text, answer) for (answer,) in rows.fetchall())
        if missing := [text for text in keys if text not in found]:
            found.update(zip(missing, compute(missing)))
            with store:
                store.executemany(
                    "INSERT OR REPLACE INTO answers VALUES (?, ?)",
                    ((keys[text], found[text]) for text in missing),
                )
    return found
