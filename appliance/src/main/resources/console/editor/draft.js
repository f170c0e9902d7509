// The query that is being written. It lasts as long as the tab.

const ASSIGNMENT = /([^\s=]+)=("(?:[^"\\]|\\.)*"|\S*)/g;

export const loadDraft = () => ({ name: '', text: '', parameters: '', ...JSON.parse(sessionStorage.getItem('draft')) });

/** Its `parameters` are as typed, or by name. */
export function saveDraft({ parameters = '', ...rest }) {
  const assignment = ([name, value]) => `${name}=${/[\s"]/.test(value) ? JSON.stringify(value) : value}`;
  const typed = typeof parameters === 'string' ? parameters : Object.entries(parameters).map(assignment).join(' ');
  sessionStorage.setItem('draft', JSON.stringify({ ...rest, parameters: typed }));
}

/** The body of a submit or a check. */
export function requestOf({ name, text, parameters }) {
  if (parameters.replace(ASSIGNMENT, '').trim() !== '') {
    throw new Error('Parameters are written as in port=443 word="two words".');
  }
  const pairs = [...parameters.matchAll(ASSIGNMENT)].map(([, key, value]) => [
    key,
    /^".*"$/.test(value) ? JSON.parse(value) : value,
  ]);
  return { text, name: name.trim() || undefined, parameters: Object.fromEntries(pairs) };
}
