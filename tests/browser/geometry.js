// What is wrong with the drawing, as the browser has laid it out.
(stage) => {
  const all = (selector) => [...stage.querySelectorAll(selector)];
  const rect = (node) => node.getBoundingClientRect();
  const name = (node) => node.getAttribute("aria-label") ?? (node.textContent || node.tagName);
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
  const frame = rect(stage);
  const labels = all(".aw-label");
  const words = all(".aw-line > span").filter((span) => span.textContent.trim());
  const faults = [];
  labels.forEach((label, index) => {
    for (const other of [...labels.slice(0, index), ...words]) {
      if (meet(rect(label), rect(other))) faults.push(`${name(label)} covers ${name(other)}`);
    }
    if (label.scrollWidth > label.clientWidth) faults.push(`${name(label)} is cut short`);
  });
  for (const node of [...labels, ...words, ...all(".aw-box, .aw-stroke")]) {
    const { left, right, top, bottom } = rect(node);
    if (left < frame.left || right > frame.right || top < frame.top || bottom > frame.bottom) {
      faults.push(`${name(node)} is clipped`);
    }
  }
  return faults;
}
