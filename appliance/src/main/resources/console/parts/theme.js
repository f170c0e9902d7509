// Light or dark: as the system has it, until the user chooses.

const system = matchMedia('(prefers-color-scheme: dark)');
const root = document.documentElement;

function apply() {
  root.dataset.theme = localStorage.getItem('theme') ?? (system.matches ? 'dark' : 'light');
  root.dispatchEvent(new Event('theme'));
}

export function toggleTheme() {
  localStorage.setItem('theme', root.dataset.theme === 'dark' ? 'light' : 'dark');
  apply();
}

/** For a canvas, which style sheets do not reach. */
export const colour = (name) => getComputedStyle(root).getPropertyValue(`--${name}`);

system.addEventListener('change', apply);
apply();
