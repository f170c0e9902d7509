// Numbers and times as people read them.

const WHOLE = new Intl.NumberFormat('en-US', { maximumFractionDigits: 3 });
const ROUGH = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3, useGrouping: false });
const UNKNOWN = '–';

export const grouped = (number) => (Math.abs(Number(number)) < 1 ? ROUGH : WHOLE).format(number);

export const counted = (number, one, many = `${one}s`) => `${grouped(number)} ${number === 1 ? one : many}`;

function scaled(number, base, units) {
  let power = 0;
  while (Math.abs(number) >= 999.5 * base ** power && power < units.length - 1) {
    power++;
  }
  return number === null ? UNKNOWN : ROUGH.format(number / base ** power) + units[power];
}

export const brief = (number) => scaled(number, 1000, ['', 'k', 'M', 'G', 'T', 'P', 'E']);

export const perSecond = (number) => (number === null ? UNKNOWN : `${brief(number)}/s`);

export const bytes = (number) => scaled(number, 1024, [' B', ' KiB', ' MiB', ' GiB', ' TiB']);

export const percent = (share) => `${share > 0 && share < 0.01 ? '<1' : Math.round(100 * share)}%`;

export function duration(seconds) {
  const [length, unit] = [
    [86_400, 'd'],
    [3600, 'h'],
    [60, 'min'],
  ].find(([each]) => seconds >= each) ?? [1, 's'];
  return `${ROUGH.format(seconds / length)} ${unit}`;
}

/** In the browser's zone. Swedish has the order of ISO 8601. */
export const dateAndTime = (seconds) => new Date(1000 * seconds).toLocaleString('sv-SE');

export const clock = (seconds) => dateAndTime(seconds).slice(11);
