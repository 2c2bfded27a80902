"""How soon the language server answers a keystroke, beside a whole `ruleset run` of the spec."""

import asyncio
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.measure import ROOT, RULESET, Result, cost

RUNS, QUIET_SECONDS = 7, 2.5
MEASURES = ("errors, sound line", "errors, half a line", "all diagnostics", "completion")
# For each game: its files, the line after which one is typed, and the target for diagnostics.
GAMES = {
    "pompeii": (["specs/pompeii.yaml"], "      move top(source) to target\n", 1 / 3),
    "duel": (
        ["specs/examples/duel.yaml", "specs/examples/duel.csv"],
        "      if card.aim: choose aim(card) if able\n",
        1 / 2,
    ),
}


async def _measure(spec: Path, after: str) -> list[tuple[float, ...]]:
    """Returns, for each round, the seconds of each of `MEASURES` and then those of a run."""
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

    async def settled(began: float) -> list[float]:
        """Returns how long each set of diagnostics took. A large spec gets its errors first."""
        times = list[float]()
        with suppress(TimeoutError):
            while await asyncio.wait_for(published.get(), QUIET_SECONDS if times else None):
                times.append(time.perf_counter() - began)
        return times

    await client.start_io(RULESET, "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "yaml", 0, text))
    )
    await published.get()
    number, found = text[: text.index(after)].count("\n") + 1, list[tuple[float, ...]]()
    for run in range(RUNS + 1):
        began = type_line(f"      me.score += {run}", 2 * run + 1)
        waves = await settled(began)
        began = type_line(half := f"      if {run} < me.sc", 2 * run + 2)
        at = types.TextDocumentIdentifier(uri), types.Position(number, len(half))
        choices = await client.text_document_completion_async(types.CompletionParams(*at))
        completing = time.perf_counter() - began
        assert isinstance(choices, list | tuple) and "score" in [one.label for one in choices]
        mistaken = (await settled(began))[0]
        peer = cost([RULESET, "run", str(spec), "--bots=random"]).seconds
        found.append((waves[0], mistaken, waves[-1], completing, peer))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]
    return found[1:]


def results() -> Iterator[Result]:
    for game, (files, after, most) in GAMES.items():
        with TemporaryDirectory() as folder:
            spec, *_ = [Path(shutil.copy(ROOT / file, folder)) for file in files]
            times = asyncio.run(_measure(spec, after))
        for side, (what, share) in enumerate(zip(MEASURES, (most, most, most, 0.1), strict=True)):
            ratio = median(one[side] / one[-1] for one in times)
            ours, peer = (median(one[n] for one in times) for n in (side, -1))
            measured = f"{ratio:.2f}x ({ours:.2f} s, {peer:.2f} s)"
            yield Result(f"{what} / run, {game}", measured, f"at most {share:.2f}x", ratio <= share)
