/** `crypto.randomUUID` is missing on plain HTTP, where many Jupyter servers run. */
export function randomId() {
  const words = crypto.getRandomValues(new Uint32Array(2));
  return Array.from(words, (word) => word.toString(36).padStart(7, "0")).join("");
}
