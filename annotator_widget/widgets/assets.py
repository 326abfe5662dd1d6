"""The front end's modules and styles as the two strings that anywidget takes.

anywidget imports its module from a blob URL, where relative imports cannot resolve. Instead of
bundling, a small loader gives each module a blob URL of its own, dependencies first.
"""

from __future__ import annotations

import json
import posixpath
import re
from graphlib import TopologicalSorter
from pathlib import Path
from zlib import crc32

FRONTEND = Path(__file__).parent / "frontend"
ENTRY = "widget.js"

_RELATIVE_IMPORT = re.compile(
    r'^(?:import\b[^;"]*|export\s[^;"(=]*\bfrom\s*)"(\.\.?/[^"]+)"', re.MULTILINE
)

# Only those that have their lines to themselves, which no string can be mistaken for.
_COMMENT = re.compile(r"^ *(?://.*|/\*\*(?:[^*]|\*(?!/))*\*/)\n", re.MULTILINE)

# In each module's parts, code alternates with the names of the modules that it imports.
# Loading waits for `render`: anywidget ignores the kernel for good if its import takes over two
# seconds, as it can on a busy machine. Widgets with the same code share one copy in the page.
_LOADER = """\
async function load() {
  const urls = new Map();
  for (const [name, parts] of modules) {
    const code = parts.map((part, index) => (index % 2 ? urls.get(part) : part));
    code.push(`\\n//# sourceURL=annotator-widget/${name}`);
    urls.set(name, URL.createObjectURL(new Blob(code, { type: "text/javascript" })));
  }
  const entry = await import(urls.get(modules.at(-1)[0]));
  for (const url of urls.values()) URL.revokeObjectURL(url);
  return entry.default;
}
const loaded = (globalThis.annotatorWidgetModules ??= {});
export default { render: async (context) => (await (loaded[version] ??= load())).render(context) };
"""


def module_source(entry: str = ENTRY, *, folder: Path = FRONTEND, comments: bool = True) -> str:
    """Return one ES module that renders as the default export of `entry` does."""
    modules: dict[str, list[str]] = {}
    unread = [entry]
    while unread:
        name = unread.pop()
        if name not in modules:
            source = (folder / name).read_text(encoding="utf-8")
            modules[name] = _split_at_imports(
                name, source if comments else _COMMENT.sub("", source)
            )
            unread.extend(modules[name][1::2])
    order = TopologicalSorter({name: parts[1::2] for name, parts in modules.items()})
    listing = json.dumps([(name, modules[name]) for name in order.static_order()])
    return f"const modules = {listing};\nconst version = {crc32(listing.encode())};\n{_LOADER}"


def stylesheet(*names: str) -> str:
    """Return the named sheets of `frontend/styles`, or all of them."""
    folder = FRONTEND / "styles"
    sheets = [folder / f"{name}.css" for name in names] or sorted(folder.glob("*.css"))
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def _split_at_imports(name: str, source: str) -> list[str]:
    parts = []
    position = 0
    for match in _RELATIVE_IMPORT.finditer(source):
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[1]))
        parts += [source[position : match.start(1)], imported]
        position = match.end(1)
    return [*parts, source[position:]]
