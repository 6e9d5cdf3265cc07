"""How long an editor waits for the language server, over its real pipes."""

import asyncio
import statistics
import time
from collections import defaultdict
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.editing import with_armor
from benchmarks.timing import Command


def seconds_to_answer(server: Command, file: Path) -> dict[str, float]:
    """From sending a key's change to having the answer: the median of 21."""
    return asyncio.run(_typing(server, file.absolute()))


async def _typing(server: Command, file: Path) -> dict[str, float]:
    client, uri, text = LanguageClient("benchmark", "1"), file.as_uri(), file.read_text("utf-8")
    heard: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda said: heard.put_nowait(said))
    versions = iter(range(1, 1000))

    def send(new: str) -> int:
        changed = types.VersionedTextDocumentIdentifier(next(versions), uri)
        whole = types.TextDocumentContentChangeWholeDocument(new)
        client.text_document_did_change(types.DidChangeTextDocumentParams(changed, [whole]))
        return changed.version

    async def codes(version: int) -> list[object]:
        while (said := await heard.get()).uri != uri or said.version != version:
            pass
        return [problem.code for problem in said.diagnostics]

    await client.start_io(*map(str, server))
    root = file.parent.as_uri()
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=root))
    client.initialized(types.InitializedParams())
    opened = types.TextDocumentItem(uri, "gk", 0, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(opened))
    await codes(0)

    times = defaultdict(list)
    for key in range(21):
        start = time.perf_counter()
        found = await codes(send(with_armor(text, key % 2 * (10 + key))))
        times["a keystroke's diagnostics"].append(time.perf_counter() - start)
        assert ("out-of-range" in found) == (key % 2 == 0), "the key did not reach the check"
    for key in range(21):
        line = f"force f {{ units: tank_{key}"
        start, version = time.perf_counter(), send(f"{line} }}\n{text}")
        asked = types.CompletionParams(
            types.TextDocumentIdentifier(uri), types.Position(0, len(line))
        )
        offered = await client.text_document_completion_async(asked)
        times["a completion of a unit's id"].append(time.perf_counter() - start)
        assert isinstance(offered, types.CompletionList)
        assert f"tank_{key}" in [item.label for item in offered.items]
        await codes(version)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]
    return {work: statistics.median(some) for work, some in times.items()}
