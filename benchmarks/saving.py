"""How long the preview takes to follow a save."""

import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.editing import with_armor


def seconds_to_redraw(source: Path) -> float:
    """The median of five saves, each timed until the changed card's picture has arrived."""
    command = [sys.executable, "-m", "gkdsl", "preview", str(source), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as preview:
        try:
            assert preview.stdout
            [address] = re.findall(r"http://\S+", preview.stdout.readline())
            return statistics.median(_one_save(source, address, armor) for armor in range(30, 35))
        finally:
            preview.terminate()


def _one_save(source: Path, address: str, armor: int) -> float:
    def get(path: str) -> Any:
        origin, _, token = address.partition("/?token=")
        request = Request(origin + path, headers={"X-Token": token})
        return build_opener(ProxyHandler({})).open(request).read()

    update, state = json.loads(get("/updates")), json.loads(get("/state"))
    seen = state["etags"]
    text = with_armor(source.read_text(encoding="utf-8"), armor)
    start = time.perf_counter()
    source.write_text(text, encoding="utf-8")
    while not (changed := [key for key, etag in state["etags"].items() if etag != seen[key]]):
        update = json.loads(get(f"/updates?after={update['stamp']}"))
        state = json.loads(get("/state"))
    get(f"/part?part=front&key={changed[0]}")
    return time.perf_counter() - start
