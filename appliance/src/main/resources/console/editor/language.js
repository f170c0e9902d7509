// Colours and completes GSQL, from the server's vocabulary.

export function modeOf(ace, words) {
  const named = (kind) =>
    words
      .filter((word) => word.kind === kind)
      .map((word) => word.name)
      .join('|');
  const rules = new (ace.require('ace/mode/text_highlight_rules').TextHighlightRules)();
  const classOf = rules.createKeywordMapper(
    { 'support.type': named('stream'), keyword: named('keyword') },
    'identifier',
    true,
  );
  rules.$rules = {
    start: [
      { token: 'comment', regex: /(?:--|\/\/).*$/ },
      { token: 'comment', start: /\/\*/, end: /\*\// },
      { token: 'string', regex: /'[^']*'?/ },
      { token: 'variable', regex: /\$\w+/ },
      { token: 'constant', regex: /\d[\w.]*/ },
      { token: (word) => (classOf(word) === 'keyword' ? 'keyword' : 'support.function'), regex: /\w+(?=\()/ },
      { token: classOf, regex: /\w+/ },
    ],
  };
  rules.normalizeRules();
  return Object.assign(new (ace.require('ace/mode/text').Mode)(), { $highlightRules: rules, lineCommentStart: '--' });
}

const SCORES = { parameter: 5, column: 4, keyword: 3, function: 2, stream: 1 };

/** After FROM or JOIN, streams; elsewhere the rest, with the columns of those streams that the text names. */
function candidates(words, queries, text, before) {
  const all = [
    ...words,
    ...queries.flatMap(({ name, schema }) => [
      { name, kind: 'stream', description: 'A running query' },
      ...schema.map((column) => ({ name: column.name, kind: 'column', stream: name, description: column.type })),
    ]),
  ];
  if (/\b(from|join)\s+\w*$/i.test(before)) {
    return all.filter((word) => word.kind === 'stream');
  }
  const named = new Set(text.toLowerCase().match(/\w+/g));
  const declared = [...(text.match(/\bparam\s*\{[^}]*/gi) ?? []).join('').matchAll(/[{;]\s*(\w+)\s+\w/g)];
  return [
    ...declared.map(([, name]) => ({ name: `$${name}`, kind: 'parameter' })),
    ...all.filter((word) => word.kind !== 'stream' && (!word.stream || named.has(word.stream.toLowerCase()))),
  ];
}

export const completerOf = (words, queriesNow) => ({
  identifierRegexps: [/[\w$]/],
  getCompletions(editor, session, position, prefix, answer) {
    const before = session.getTextRange({ start: { row: 0, column: 0 }, end: position });
    const isProse = /comment|string|constant/.test(session.getTokenAt(position.row, position.column)?.type);
    const completion = ({ name, kind, description }) => ({
      value: name,
      meta: kind,
      score: SCORES[kind],
      docText: description?.replaceAll('`', ''),
    });
    answer(null, isProse ? [] : candidates(words, queriesNow(), session.getValue(), before).map(completion));
  },
});
