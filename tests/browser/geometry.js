// What is wrong with the drawing of these annotations, as the browser has laid it out.
(stage, { entities, relations }) => {
  const all = (selector) => [...stage.querySelectorAll(selector)];
  const rect = (node) => node.getBoundingClientRect();
  const name = (node) => node.getAttribute("aria-label") ?? (node.textContent || node.tagName);
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
  const of = (id, selector) => all(selector).filter((node) => node.closest("[data-id]").dataset.id === id);
  const frame = rect(stage);
  const measured = (nodes) => nodes.map((node) => ({ node, at: rect(node) }));
  const labels = measured(all(".aw-label"));
  const words = measured(all(".aw-line > span").filter((span) => span.textContent.trim()));
  const boxes = measured(all(".aw-box"));
  const faults = [];

  labels.forEach(({ node, at }, index) => {
    for (const other of [...labels.slice(0, index), ...words, ...boxes]) {
      if (meet(at, other.at)) faults.push(`${name(node)} covers ${name(other.node)}`);
    }
    if (node.scrollWidth > node.clientWidth) faults.push(`${name(node)} is cut short`);
  });
  for (const { node, at } of [...labels, ...words, ...boxes, ...measured(all(".aw-stroke"))]) {
    if (at.left < frame.left || at.right > frame.right || at.top < frame.top || at.bottom > frame.bottom) {
      faults.push(`${name(node)} is clipped`);
    }
  }
  for (const { id, label } of [...entities, ...relations]) {
    if (!of(id, ".aw-label").some((node) => node.textContent.startsWith(label))) faults.push(`${id} has no label`);
  }
  for (const { id, spans } of entities) {
    const own = of(id, ".aw-box").map(rect);
    for (const { node, at } of words) {
      const [x, y] = [(at.left + at.right) / 2, (at.top + at.bottom) / 2];
      const held = own.some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
      const inside = spans.some(([start, end]) => start < node.dataset.end && node.dataset.start < end);
      if (held !== inside) faults.push(`the box of ${id} is wrong about ${node.textContent}`);
    }
  }

  const stretches = [];
  for (const { id, source, target } of relations) {
    const [path] = of(id, ".aw-stroke");
    const numbers = path.getAttribute("d").match(/-?[\d.]+(e-?\d+)?/g).map(Number);
    const points = numbers.flatMap((x, i) => (i % 2 ? [] : [{ x: x + frame.left, y: numbers[i + 1] + frame.top }]));
    for (const [{ x, y }, end] of [[points[0], source], [points.at(-1), target]]) {
      const lands = (box) => box.left <= x && x <= box.right && Math.abs(y - box.top) < 1.5;
      if (!of(end, ".aw-box").map(rect).some(lands)) faults.push(`${id} misses ${end}`);
    }
    points.slice(1).forEach((to, index) => {
      const [[left, right], [top, bottom]] = ["x", "y"].map((axis) => [points[index][axis], to[axis]].sort((a, b) => a - b));
      if (right - left + bottom - top < 8) return;
      const upright = right - left < bottom - top;
      // The stroke has a width. Its ends are left out: they touch a box, just over its text.
      const [dx, dy] = upright ? [1, -1] : [-1, 1];
      const at = { left: left - dx, right: right + dx, top: top - dy, bottom: bottom + dy };
      for (const word of [...words, ...labels.filter(({ node }) => node.matches(".aw-entity-label"))]) {
        if (meet(at, word.at)) faults.push(`${id} runs over ${name(word.node)}`);
      }
      for (const other of stretches) {
        if (other.id !== id && other.upright === upright && meet(at, other.at)) faults.push(`${id} runs along ${other.id}`);
      }
      stretches.push({ id, upright, at });
    });
  }
  return faults;
}
