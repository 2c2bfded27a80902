// Makes a double click, or a double tap, count as one click.
//
// The server often answers before the second click comes. By then the page shows the next choices,
// and the second click would take whichever of them lies under the pointer.

const DOUBLE_CLICK_MS = 400;
const SAME_SPOT_PX = 30;

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

let busy = false;
let requests = 0;
let lastClick;
let doubled; // the click that began the last request, while another could still be its double

export const isBusy = () => busy;

// Runs one request at a time. Once it is answered, a click on another spot can follow at once.
// A key has no spot, so it must wait, unless `work` gives { unfinished: true }, as a pick does.
export async function once(work) {
  if (busy) return;
  document.body.ariaBusy = busy = true;
  const [number, over] = [++requests, sleep(DOUBLE_CLICK_MS)];
  doubled = lastClick;
  try {
    const answer = await work();
    busy = !doubled && !answer?.unfinished;
    if (busy || doubled) await over;
  } finally {
    if (number === requests) {
      document.body.ariaBusy = busy = false;
      doubled = undefined;
    }
  }
}

function stopDouble(event) {
  if (!event.isTrusted) return; // the page has passed on a click that was already let through
  const byPointer = event.detail > 0;
  if (byPointer && doubled && Math.hypot(event.clientX - doubled.clientX, event.clientY - doubled.clientY) < SAME_SPOT_PX) {
    event.stopPropagation();
    event.preventDefault();
  } else {
    lastClick = byPointer ? event : undefined;
  }
}

document.addEventListener("click", stopDouble, true);
document.addEventListener("keydown", () => (lastClick = undefined), true);
