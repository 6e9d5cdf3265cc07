import io
import os
import threading
from contextlib import closing
from itertools import chain

import pytest
from PIL import Image, ImageChops

from gkdsl.model.card import Card, Grid, Heading, Piece
from gkdsl.model.layout import Layout
from gkdsl.typeset import card_sides
from gkdsl.typeset.typesetter import Workers, typesetter

# Most fit at once, some must be tightened, and some run on to further cards.
ROWS = [1, 40, 2, 13, 3, 1, 60]


@pytest.fixture(autouse=True)
def small_batches_and_two_cores(monkeypatch):
    monkeypatch.setattr("gkdsl.typeset.card_sides._BATCH", 2)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


def card(number, rows):
    headings = [Heading("Name", wide=True), Heading("Range")]
    grid = Grid(headings, [[f"Gun {row}", str(row)] for row in range(rows)])
    return Card(f"c{number}", f"Card {number}", "", "#434c56", None, [grid])


def drawn(done=lambda _: None):
    with typesetter() as setter:
        all_faces = [card_sides.face(card(*both), setter) for both in enumerate(ROWS)]
        return list(card_sides.as_pngs(all_faces, Layout(), setter, 30, done))


def test_threads_draw_what_one_core_draws(monkeypatch):
    together = drawn()
    assert [len(pages) > 1 for pages in together] == [rows >= 40 for rows in ROWS]
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    assert drawn() == together


@pytest.mark.parametrize("cores", [1, None])
def test_one_core_starts_no_thread(monkeypatch, cores):
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
    assert len(drawn()) == len(ROWS)


def test_cards_are_drawn_where_no_thread_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    together = drawn()
    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert drawn() == together


def test_progress_is_told_in_order_on_the_calling_thread():
    calls = []
    drawn(lambda count: calls.append((count, threading.get_ident())))
    assert calls == [(count, threading.get_ident()) for count in (2, 4, 6, 7)]


def test_an_interrupted_build_leaves_no_thread():
    def interrupt(_):
        raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        drawn(interrupt)
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize(
    "parts",
    [
        [card(0, 2), card(1, 40), card(2, 13)],
        [Piece("p", "Advance", "Move. " * 200, "#2b5f9e", (63.5, 88.9), "star", "A", "Able")],
    ],
    ids=["cards", "a piece that overflows"],
)
def test_a_sheet_of_tiles_shows_each_page_in_its_cell(parts):
    layout = Layout()
    sheet = card_sides.TileSheet(getattr(parts[0], "size", layout.card), 3, 3, 60, "#010203")
    with typesetter() as setter:
        faces = [card_sides.face(part, setter) for part in parts]
        pages = [*chain(*card_sides.as_pngs(faces, layout, setter, sheet.ppi, lambda _: None))]
        tiles = [*chain(*card_sides.as_tiles(faces, layout, setter, sheet, lambda _: None))]
        found = Image.open(io.BytesIO(card_sides.tiled([None] * 3 + tiles, layout, setter, sheet)))
    width, height = Image.open(io.BytesIO(pages[0])).size
    wanted = Image.new("RGB", (3 * width, 3 * height), sheet.fill)
    for place, page in enumerate(pages, 3):
        wanted.paste(Image.open(io.BytesIO(page)), (place % 3 * width, place // 3 * height))
    assert found.size == wanted.size
    # Edges are smoothed a little differently.
    assert ImageChops.difference(found.convert("RGB"), wanted).convert("L").getextrema()[1] < 40


@pytest.mark.slow
def test_saving_memory_changes_no_page_and_needs_no_thread(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    def thriftily_drawn():
        with typesetter() as setter, setter.saving_memory():
            faces = [card_sides.face(card(*both), setter) for both in enumerate(ROWS)]
            return list(card_sides.as_pngs(faces, Layout(), setter, 30, lambda _: None))

    monkeypatch.setattr("gkdsl.typeset.typesetter._AGEING_SECONDS", 0.001)
    usual = drawn()
    assert thriftily_drawn() == usual
    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert thriftily_drawn() == usual


@pytest.mark.parametrize("is_early", [True, False])
def test_ctrl_c_stops_repeated_work(is_early):
    class Interrupted(Workers):
        def start(self, work):
            self.wait = super().start(work)
            if is_early:
                raise KeyboardInterrupt
            return self.wait

    turns = iter(range(500))  # so that work that is not stopped fails, and does not hang
    with closing(Interrupted()) as workers:
        with pytest.raises(KeyboardInterrupt), workers.repeating(lambda: next(turns), 0.01):
            raise KeyboardInterrupt
        workers.wait()
    assert list(turns)


def test_results_keep_their_order_when_a_later_job_ends_first():
    second_ended = threading.Event()

    def work(job):
        if job == 0:
            assert second_ended.wait(60)
        second_ended.set()
        return job

    with closing(Workers()) as workers:
        assert list(workers.map(work, range(6))) == [0, 1, 2, 3, 4, 5]


def test_few_jobs_are_done_ahead():
    begun = []
    with closing(Workers()) as workers:
        next(workers.map(begun.append, range(100)))
    assert len(begun) <= 3


def test_a_job_that_fails_raises_in_the_caller():
    with closing(Workers()) as workers, pytest.raises(ZeroDivisionError):
        list(workers.map(lambda job: 1 / job, [2, 1, 0, 3]))
