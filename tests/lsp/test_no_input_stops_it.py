import os
import subprocess
import sys
from contextlib import suppress
from random import Random

import pytest
from editor import Editor, Failed
from fuzzing import damaged, sample

from support import tank

ENDS = ["\n", "\r\n"]
SEEDS = int(os.environ.get("GKDSL_SEEDS", "8"))


def ranges_in(answer):
    """Those in the file that was asked about."""
    if isinstance(answer, dict) and "uri" not in answer:
        if "range" in answer:
            yield answer
        yield from ranges_in([*answer.values()])
    for one in answer if isinstance(answer, list) else ():
        yield from ranges_in(one)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, SEEDS))]
)
def test_every_request_on_damaged_sources(editor, seed):
    dice = Random(seed)
    text = damaged(sample(f"project/{dice.choice(['units.gk', 'mist.gk', 'tears.gk'])}"), dice)
    text = text[: dice.choice([None, dice.randrange(len(text))])].replace("\n", dice.choice(ENDS))
    answers = [editor.type(text).problems(), editor.fixes()]
    answers += map(editor.here, ("documentSymbol", "foldingRange", "semanticTokens/full"))
    answers.append(editor.here("inlayHint", range=editor.whole))
    answers.append(editor.here("formatting", options={"tabSize": 2, "insertSpaces": True}))
    for _ in range(25):
        editor.cursor = editor.end_of(text[: dice.randrange(len(text) + 1)])
        answers += map(editor.here, ("completion", "hover", "definition"))
        answers.append(editor.here("references", context={"includeDeclaration": True}))
        with suppress(Failed):  # an unexpected error would be in the log
            answers.append(editor.here("rename", newName="new"))
    assert all(editor.covered(found) in text for found in ranges_in(answers))


@pytest.mark.parametrize(
    "text",
    [
        "\0",
        "\ud83d",
        "vehicle v { a: " + "b(" * 5000,
        '"' * 5000,
        "é" * 200_000,
        pytest.param("x" * 30_000_000, marks=pytest.mark.slow),
    ],
    ids=["nul", "surrogate", "deep", "quotes", "long", "huge"],
)
def test_strange_text_gets_a_message(editor, text):
    assert editor.type(text).codes()
    editor.here("completion")
    assert editor.type(tank()).codes() == []


def test_a_place_beyond_the_text_or_a_file_that_is_not_open(editor):
    editor.type(tank()).cursor = {"line": 900, "character": 900}
    assert editor.here("definition") is None
    place = {"textDocument": {"uri": "file:///no/such.gk"}, "position": editor.cursor}
    assert editor.ask("textDocument/hover", **place) is None


@pytest.mark.slow
def test_it_outlasts_a_faulty_editor(desk):
    editor = Editor()
    for body in (b"{", b"[]", b"\xff", b'{"jsonrpc": "2.0", "method": "textDocument/didOpen"}'):
        editor.send(body)
    editor.notify("textDocument/didClose", textDocument={"uri": "file:///never/opened.gk"})
    for method in ("no/such", "textDocument/hover", "gkdsl/project"):
        with pytest.raises(Failed):
            editor.ask(method, nonsense=1)
    assert editor.type(tank(crew="0")).codes() == ["out-of-range"]
    assert editor.leave() == 0


@pytest.mark.slow
def test_it_ends_when_its_editor_has_gone():
    command = [sys.executable, "-m", "gkdsl", "lsp", "--stdio"]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Traceback" not in done.stderr


def test_a_hover_on_a_record_whose_list_of_words_has_a_mistake(editor):
    editor.type("equipment pho§ne { tv: 2\n bearer_never: ? }")
    assert "Phone" in editor.here("hover")["contents"]["value"]
