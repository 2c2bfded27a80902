"""How soon the language server answers a keystroke, beside a whole `ruleset run` of the spec."""

import asyncio
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.measure import ROOT, RULESET, Result, cost

RUNS = 9
# For each game: its files, the line after which one is typed, and the target for diagnostics.
GAMES = {
    "pompeii": (["specs/pompeii.yaml"], "      move top(source) to target\n", 1 / 3),
    "duel": (
        ["specs/examples/duel.yaml", "specs/examples/duel.csv"],
        "      raise cast(card)\n",
        1 / 2,
    ),
}


async def _measure(spec: Path, after: str) -> list[tuple[float, float, float]]:
    """Returns the seconds of the diagnostics, the completion and a run, for each keystroke."""
    client, uri, text = LanguageClient("benchmark", "1"), spec.as_uri(), spec.read_text("utf-8")
    published = asyncio.Queue[types.PublishDiagnosticsParams]()

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def note(params: types.PublishDiagnosticsParams) -> None:
        if params.uri == uri:
            published.put_nowait(params)

    def type_line(line: str, version: int) -> float:
        whole = types.TextDocumentContentChangeWholeDocument(
            text.replace(after, f"{after}{line}\n", 1)
        )
        document = types.VersionedTextDocumentIdentifier(version=version, uri=uri)
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [whole]))
        return time.perf_counter()

    await client.start_io(RULESET, "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "yaml", 0, text))
    )
    await published.get()
    number, found = text[: text.index(after)].count("\n") + 1, []
    for run in range(RUNS + 1):
        # A line with no mistake costs the most, since the whole spec is then compiled.
        began = type_line(f"      me.score += {run}", 2 * run + 1)
        assert not (await published.get()).diagnostics
        checking = time.perf_counter() - began
        began = type_line(half := f"      if {run} < me.sc", 2 * run + 2)
        at = types.TextDocumentIdentifier(uri), types.Position(number, len(half))
        choices = await client.text_document_completion_async(types.CompletionParams(*at))
        completing = time.perf_counter() - began
        assert isinstance(choices, list | tuple) and "score" in [one.label for one in choices]
        await published.get()
        found.append(
            (checking, completing, cost([RULESET, "run", str(spec), "--bots=random"]).seconds)
        )
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]
    return found[1:]


def results() -> Iterator[Result]:
    for game, (files, after, most) in GAMES.items():
        with TemporaryDirectory() as folder:
            spec, *_ = [Path(shutil.copy(ROOT / file, folder)) for file in files]
            times = asyncio.run(_measure(spec, after))
        for side, (what, share) in enumerate((("diagnostics", most), ("completion", 0.1))):
            ratio = median(one[side] / one[2] for one in times)
            ours, peer = (median(one[n] for one in times) for n in (side, 2))
            measured = f"{ratio:.2f}x ({ours:.2f} s, {peer:.2f} s)"
            yield Result(f"{what} / run, {game}", measured, f"at most {share:.2f}x", ratio <= share)
