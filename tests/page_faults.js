// What a reader of the page cannot see: text that overflows, is tiny or faint, or needs a mouse.
() => {
  const faults = new Set();
  const root = document.documentElement;
  const channels = (colour) => [...colour.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
  const luminance = (colour) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
      const value = colour[index] / 255;
      return sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    }, 0);
  const background = (element) => {
    if (!element) return [255, 255, 255];
    const colour = channels(getComputedStyle(element).backgroundColor);
    return colour[3] > 0.5 ? colour : background(element.parentElement);
  };

  if (root.scrollWidth > root.clientWidth) faults.add("the page scrolls sideways");
  for (const element of document.body.querySelectorAll("*")) {
    if (!element.checkVisibility()) continue;
    const name = `<${element.localName}> ${element.textContent.trim().slice(0, 30)}`;
    if (element.title) faults.add(`only on hover: ${name}`);
    const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (!hasText) continue;
    const style = getComputedStyle(element);
    const box = element.getBoundingClientRect();
    if (box.right > root.clientWidth + 1 || box.left < -1) faults.add(`overflows: ${name}`);
    const matrix = element.getScreenCTM?.();
    const scale = matrix ? Math.hypot(matrix.a, matrix.b) : 1;
    if (parseFloat(style.fontSize) * scale < 10) faults.add(`under 10 px: ${name}`);
    // A chart's text may lie on a shape, whose colour is not known here.
    if (matrix) continue;
    const [darker, lighter] = [channels(style.color), background(element)].map(luminance).sort((a, b) => a - b);
    if ((lighter + 0.05) / (darker + 0.05) < 4.5) faults.add(`faint: ${name}`);
  }
  return [...faults].slice(0, 10);
}
