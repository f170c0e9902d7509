// Scrolls and sorts the console's table for some seconds, and gives the times that this took, in milliseconds.
const [seconds, windowSeconds, slackSeconds] = arguments;
const times = { scroll: [], sort: [], window: [], frame: [] };
const one = (selector) => document.querySelector(selector);
const frame = () => new Promise(requestAnimationFrame);
const end = performance.now() + 1000 * seconds;

/** Until the frame after the one in which it shows. */
async function measure(kind, act, shows) {
  const start = performance.now();
  act();
  while (!shows()) {
    if (performance.now() > end + 10_000) {
      throw new Error(`a ${kind} never showed`);
    }
    await frame();
  }
  await frame();
  times[kind].push(performance.now() - start);
}

async function watch() {
  let [last, shown] = [performance.now(), one('.rows .caption').textContent];
  while (last < end) {
    await frame();
    times.frame.push(performance.now() - last);
    last = performance.now();
    const caption = one('.rows .caption').textContent;
    if (caption !== shown && caption.startsWith('100,000 rows')) {
      times.window.push(
        Date.now() - new Date(caption.match(/window of (.{19})/)[1]) - 1000 * (windowSeconds + slackSeconds),
      );
    }
    shown = caption;
  }
}

async function operate() {
  const grid = one('.grid');
  const sources = () => [...grid.querySelectorAll('[aria-rowindex="2"] [role=cell]')][1]?.textContent;
  for (let round = 1; performance.now() < end; round++) {
    const row = 100 + ((round * 37_813) % 99_000);
    await measure(
      'scroll',
      () => (grid.scrollTop = 26 * row),
      () => one(`[aria-rowindex="${row + 2}"]`),
    );
    if (round % 8 === 0) {
      const heading = grid.querySelectorAll('[role=columnheader]')[1];
      // The query's own order is ascending too, so only the step to descending shows.
      if (heading.ariaSort === 'ascending') {
        await measure(
          'sort',
          () => heading.firstChild.click(),
          () => sources()?.startsWith('10.255.'),
        );
      } else {
        heading.firstChild.click();
      }
    }
    await new Promise((resolve) => setTimeout(resolve, 150));
  }
}

return Promise.all([watch(), operate()]).then(() => times);
