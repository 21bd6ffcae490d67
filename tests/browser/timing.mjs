// Times clicks inside the page, for the benchmark.

export const MOVES = "c4 e5 d7 f3 m11 k12 l9 j10 k8 b12 n3 h14 a8 o7 h1".split(" ");

/**
 * The milliseconds from a click until each of these is in the page: the stone, the whole new position, which
 * the session sends once the edit is stored, and the first line of its analysis.
 */
function timeClick(page, selector) {
  return page.evaluate(async (selector) => {
    const changed = (id, isDone) =>
      new Promise((resolve) => {
        const observer = new MutationObserver(() => isDone() && (observer.disconnect(), resolve(performance.now())));
        observer.observe(document.getElementById(id), { childList: true, subtree: true });
      });
    const stones = () => document.querySelectorAll("#board .stone").length;
    const text = (id) => document.getElementById(id).textContent;
    const [before, counted, started] = [stones(), text("counter"), performance.now()];
    const shown = [changed("board", () => stones() !== before), changed("counter", () => text("counter") !== counted)];
    document.querySelector(selector).click();
    const [stone, position] = await Promise.all(shown);
    const isOver = text("status").includes("won");
    const line = isOver ? position : await changed("lines", () => document.querySelector("#lines li"));
    return { stone: stone - started, position: position - started, line: line - started };
  }, selector);
}

/** The pause before each click lets the engine get busy. */
export async function timeClicks(page, selectors, pause = 400) {
  const times = [];
  for (const selector of selectors) {
    await page.waitForTimeout(pause);
    times.push(await timeClick(page, selector));
  }
  return times;
}
