"""Processes that are killed or that compete, for the tests and for the long runs in benchmarks/."""

import multiprocessing
import random
import shutil
import time
from collections import Counter
from contextlib import suppress

import annotator_widget as aw
from tests.support import User, WordListEngine, mark, read_files

# Children come from one process that has done the importing, so that each starts at once.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [__name__, "annotator_widget.project", "annotator_widget.widgets.annotator", "psycopg"]
)
# Kills must also fall around the very end, where the work is made to count.
_BEYOND = 1.4


def opened(folder, address):
    settings = {"engine": WordListEngine(), "strategy": "in-order", "suggestions": "off"}
    return aw.Project(folder, database=address, **settings)


def add_pool(project, size):
    project.add([f"Dose {number} was given." for number in range(size)], quiet=True)


def kill_while_saving(project, address, kills):
    """Returns how many saves were acknowledged. Each of them must be there, whole."""
    chance, acknowledged = random.Random(0), set()
    for _ in range(kills):
        child, told = _start(_save, project.folder, address, "ann", None)
        acknowledged.add(told.recv())
        acknowledged.update(_kill(child, told, chance.uniform(0, 0.08)))
        reopened = aw.Project(project.folder, database=address)
        done = set(reopened.sentences().query("status == 'done'").sentence)
        assert done >= acknowledged
        assert reopened.entities().sentence.value_counts().to_dict() == dict.fromkeys(done, 2)
    return len(acknowledged)


def save_at_once(project, address, processes, saves):
    """No sentence may be served to two of them, and no save may be lost."""
    together = _CONTEXT.Barrier(processes)
    names = [f"annotator {number}" for number in range(processes)]
    children = [_start(_save, project.folder, address, name, saves, together) for name in names]
    saved = {name: _rest(told) for name, (_, told) in zip(names, children, strict=True)}
    for child, _ in children:
        child.join()
    assert [child.exitcode for child, _ in children] == [0] * processes
    assert set(Counter(id_ for ids in saved.values() for id_ in ids).values()) == {1}
    done = project.sentences().query("status == 'done'")
    assert dict(zip(done.sentence, done.annotator, strict=True)) == {
        id_: name for name, ids in saved.items() for id_ in ids
    }
    assert len(done) == len(project.history()) == len(project.entities()) / 2 == processes * saves


def kill_while_importing(project, address, source, kills):
    """Returns how many imports were cut short. Each must have added everything or nothing."""
    chance, empty, cut = random.Random(0), project.status(), 0
    seconds = _seconds_of(_add, project.folder, address, source)
    full = project.status()
    assert full["entities"] > 0
    for _ in range(kills):
        if project.status() == full:
            project.remove(project.sentences(), quiet=True)
        child, told = _start(_add, project.folder, address, source)
        told.recv()
        finished = _kill(child, told, chance.uniform(0, _BEYOND * seconds))
        status = aw.Project(project.folder, database=address).status()
        assert status == full or (status == empty and not finished)
        cut += status == empty
    project.add(source, quiet=True)
    assert project.status() == full
    return cut


def kill_while_exporting(project, address, out, kills):
    """Returns how many exports were cut short. None may leave a torn file, or block the next."""
    chance, cut = random.Random(0), 0
    seconds = _seconds_of(_export, project.folder, address, out)
    whole = read_files(out)
    for number in range(kills):
        if number % 2:
            shutil.rmtree(out)
        child, told = _start(_export, project.folder, address, out)
        told.recv()
        cut += not _kill(child, told, chance.uniform(0, _BEYOND * seconds))
        visible = {k: v for k, v in read_files(out).items() if "/." not in f"/{k}"}
        assert visible.items() <= whole.items()
        project.export(out, quiet=True)
        assert read_files(out) == whole
    return cut


def _start(work, *arguments):
    told, tell = _CONTEXT.Pipe(duplex=False)
    child = _CONTEXT.Process(target=work, args=(tell, *arguments))
    child.start()
    tell.close()
    return child, told


def _kill(child, told, after):
    """What the child said before it was killed."""
    time.sleep(after)
    child.kill()
    child.join()
    return _rest(told)


def _rest(told):
    said = []
    with told, suppress(EOFError):
        while True:
            said.append(told.recv())
    return said


def _seconds_of(work, *arguments):
    child, told = _start(work, *arguments)
    started, finished = _rest(told)
    child.join()
    return finished - started


def _save(tell, folder, address, name, saves, together=None):
    with opened(folder, address) as project:
        if together:
            together.wait()
        user = User(project, annotator=name)
        for _ in range(saves or 10**9):
            item = user.item()
            assert not item["entities"], "a sentence was served twice"
            mark(item, "Dose", "Word"), mark(item, "given", "Word")
            assert not user.save(item)["reload"]
            tell.send(item["id"])


def _add(tell, folder, address, source):
    project = opened(folder, address)
    tell.send(time.monotonic())
    project.add(source, quiet=True)
    tell.send(time.monotonic())


def _export(tell, folder, address, out):
    project = opened(folder, address)
    tell.send(time.monotonic())
    project.export(out, quiet=True)
    tell.send(time.monotonic())
