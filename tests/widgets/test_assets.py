import json
from graphlib import CycleError
from pathlib import Path

import pytest

from annotator_widget.widgets.assets import FRONTEND, module_source, stylesheet


def listed(source: str) -> dict[str, list[str]]:
    first_line = source.partition("\n")[0]
    return dict(json.loads(first_line.removeprefix("const modules = ").removesuffix(";")))


def write(folder: Path, files: dict[str, str]) -> None:
    for name, code in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(code, encoding="utf-8")


def test_modules_come_once_and_after_what_they_import(tmp_path: Path) -> None:
    files = {
        "widget.js": 'import {\n  a,\n} from "./view/a.js";\nimport "./b.js";\n',
        "view/a.js": 'export { b as a } from "../b.js";\n',
        "b.js": '/** @import { T } from "./types.js" */\nexport const b = "./not-a-module.js";\n',
    }
    write(tmp_path, files)
    modules = listed(module_source(folder=tmp_path))
    assert list(modules) == ["b.js", "view/a.js", "widget.js"]
    assert modules["view/a.js"] == ['export { b as a } from "', "b.js", '";\n']
    assert modules["b.js"] == [files["b.js"]]


def test_circular_imports_are_refused(tmp_path: Path) -> None:
    write(tmp_path, {"widget.js": 'import "./a.js";', "a.js": 'import "./widget.js";'})
    with pytest.raises(CycleError):
        module_source(folder=tmp_path)


def test_every_shipped_module_is_used() -> None:
    shipped = {path.relative_to(FRONTEND).as_posix() for path in FRONTEND.rglob("*.js")}
    entries = [name for name in shipped if "export default" in (FRONTEND / name).read_text("utf-8")]
    used = {name for entry in entries for name in listed(module_source(entry))}
    assert {name for name in shipped - used if not name.endswith("types.js")} == set()


def test_the_stylesheet_holds_every_sheet() -> None:
    sheets = [path.read_text(encoding="utf-8") for path in FRONTEND.rglob("*.css")]
    assert sheets
    assert all(sheet in stylesheet() for sheet in sheets)
