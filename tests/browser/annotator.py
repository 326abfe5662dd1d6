"""The widget as a user handles it: by real mouse and key events."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from uuid import uuid4

from playwright.sync_api import Locator, expect

from tests.browser.lab import Lab

Point = tuple[float, float]

# Where the first or last character of a phrase is. It goes by the text on screen and not by the
# widget's own offsets, which are what the tests check.
_FIND = """(stage, [phrase, occurrence, last]) => {
    const walker = document.createTreeWalker(stage, NodeFilter.SHOW_TEXT);
    const units = [];
    while (walker.nextNode()) {
        const node = walker.currentNode;
        for (let offset = 0; offset < node.length; offset++) units.push([node, offset]);
    }
    let start = -1;
    for (let n = 0; n <= occurrence; n++) start = stage.textContent.indexOf(phrase, start + 1);
    if (start < 0) throw new Error(`${phrase} is not in ${stage.textContent}`);
    const character = [...phrase].at(last ? -1 : 0);
    const [node, offset] = units[last ? start + phrase.length - character.length : start];
    const range = document.createRange();
    range.setStart(node, offset);
    range.setEnd(node, offset + character.length);
    const { left, width, top, height } = range.getBoundingClientRect();
    const rightToLeft = /\\p{sc=Hebrew}/u.test(character);
    return [left + width * (last !== rightToLeft ? 0.8 : 0.2), top + height / 2];
}"""


class Annotator:
    def __init__(self, lab: Lab, view: int = 0) -> None:
        self.lab = lab
        self.page = lab.page
        self.root = lab.page.locator(".aw-root").nth(view)
        self.text = self.root.locator(".aw-body .aw-text")
        self.entities = self.root.locator(".aw-body .aw-entity-label")
        self.arcs = self.root.locator(".aw-body .aw-arc")
        self.suggestions = self.root.locator(".aw-label.aw-suggested")
        self.saving = self.root.locator(".aw-saving")
        self.summary = self.root.locator(".aw-summary")
        self.drawer = self.root.locator(".aw-drawer")
        self.notices = self.root.get_by_role("status")
        self.folder = lab.folder / uuid4().hex

    def write(self, files: dict[str, str]) -> Path:
        source = self.folder / "source"
        source.mkdir(parents=True)
        for name, content in files.items():
            (source / name).write_bytes(content.encode())
        return source

    def create(self, source: Path, *, batch_size: int = 10, **options: str) -> None:
        self.lab.python(f"{self._opening(batch_size)}\nproject.add({str(source)!r}, **{options!r})")

    def start(self, text: str, annotations: str | None = None, **options: str) -> None:
        """Annotate one document's sentences, with any annotations as a draft."""
        files = {"a.txt": text}
        if annotations is not None:
            files["a.ann"] = annotations
            options["status"] = "draft"
        self.create(self.write(files), **options)
        # What a model suggests would depend on how far it has got.
        self.lab.python("project.suggestions = 'off'")
        self.show("project.sentences()")

    def show(self, argument: str = "") -> None:
        self._display(f"project.annotate({argument})")

    def reopen(self, argument: str = "project.sentences()") -> None:
        self._display(f"{self._opening()}\nproject.annotate({argument})")

    def _opening(self, batch_size: int | None = None) -> str:
        settings = f", language='en', batch_size={batch_size}" if batch_size else ""
        project = f"aw.Project({str(self.folder / 'study')!r}{settings})"
        return f"import annotator_widget as aw\nproject = {project}"

    def _display(self, code: str) -> None:
        self.lab.run_cell(code)
        expect(self.root).to_be_visible()
        expect(self.root.locator(".aw-line, .aw-empty").first).to_be_visible()
        self.root.focus()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name: str) -> Locator:
        return self.root.get_by_role("button", name=name, exact=True)

    def find(self, phrase: str, occurrence: int = 0, *, last: bool = False) -> Point:
        self.text.scroll_into_view_if_needed()
        x, y = self.text.evaluate(_FIND, [phrase, occurrence, last])
        return x, y

    def drag(
        self, start: Point | Locator, end: Point | Locator, *, hold: Sequence[str] = ()
    ) -> None:
        start, end = _point(start), _point(end)
        for key in hold:
            self.page.keyboard.down(key)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()
        for key in hold:
            self.page.keyboard.up(key)

    def mark(self, phrase: str, occurrence: int = 0, *, hold: Sequence[str] = ()) -> None:
        self.drag(
            self.find(phrase, occurrence), self.find(phrase, occurrence, last=True), hold=hold
        )

    def type_label(self, name: str) -> None:
        if not self.root.get_by_label("Label name").is_visible():
            self.press("l")
        self.page.keyboard.insert_text(name)
        self.press("Shift+Enter")

    def label(self, phrase: str, name: str, occurrence: int = 0) -> None:
        self.mark(phrase, occurrence)
        self.type_label(name)

    def expect_saved(self) -> None:
        expect(self.saving).to_have_text("Saved")

    def export(self) -> Path:
        self.expect_saved()
        out = self.folder / uuid4().hex
        self.lab.python(f"project.export({str(out)!r})")
        return out

    def save_and_export(self) -> list[str]:
        """Save the sentence on screen, and return the lines of `a.ann`."""
        self.press("Enter")
        return (self.export() / "a.ann").read_text(encoding="utf-8").splitlines()


def _point(place: Point | Locator) -> Point:
    if isinstance(place, tuple):
        return place
    box = place.bounding_box()
    assert box is not None
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def records(lines: list[str]) -> set[str]:
    """ANN lines without their own ids."""
    return {line.partition("\t")[2].strip() for line in lines}
