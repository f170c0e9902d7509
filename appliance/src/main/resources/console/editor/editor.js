// Ace, loaded when it is first needed, with a mistake underlined in place.
import { session, useLoaded } from '../data/session.js';
import { html, useEffect, useRef, useState } from '../ui.js';
import { completerOf, modeOf } from './language.js';

const EXAMPLE = 'SELECT tb, srcIP, count(*) AS packets FROM IP GROUP BY time/10 AS tb, srcIP';

const script = (file) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement('script'), { src: `lib/ace/${file}`, onload, onerror })),
  );

async function loadAce() {
  if (!window.ace) {
    await script('ace.js');
    // It would otherwise write style elements, which the page's policy forbids.
    window.ace.config.set('useStrictCSP', true);
  }
  if (!window.ace.require('ace/ext/language_tools')) {
    await script('ext-language_tools.js');
  }
  return window.ace;
}

function create(box, { ace, words }, props) {
  const editor = ace.edit(box, {
    mode: modeOf(ace, words),
    placeholder: EXAMPLE,
    minLines: 12,
    maxLines: 28,
    fontSize: 13,
    showPrintMargin: false,
    showFoldWidgets: false,
    displayIndentGuides: false,
    highlightActiveLine: false,
    enableBasicAutocompletion: true,
    enableLiveAutocompletion: true,
    newLineMode: 'unix',
    wrap: true,
  });
  editor.completers = [completerOf(words, () => props.current.queries)];
  // Enter ends a line unless a completion was chosen, and Tab leaves the editor unless one is offered.
  const popup = ace.require('ace/autocomplete').Autocomplete.for(editor);
  editor.commands.on('exec', () => void (popup.autoSelect = popup.activated && popup.autoSelect));
  editor.commands.removeCommands([
    'indent',
    'outdent',
    'find',
    'replace',
    'gotoline',
    'showSettingsMenu',
    'openCommandPallete',
  ]);
  editor.commands.addCommand({
    name: 'start',
    bindKey: 'Ctrl-Enter|Command-Enter',
    exec: () => props.current.onStart(),
  });
  editor.textInput.getElement().setAttribute('aria-label', 'GSQL');
  editor.renderer.setScrollMargin(8, 8);
  editor.on('input', () => editor.getValue() !== props.current.text && props.current.onText(editor.getValue()));
  return editor;
}

/** The server counts code points, and Ace counts UTF-16 units. At the end of a line, the last character is marked. */
function underline(ace, { session: text }, { line, column, length }) {
  const row = Math.min(line, text.getLength()) - 1;
  const units = (string, points) => [...string].slice(0, points).join('').length;
  const from = Math.min(units(text.getLine(row), column - 1), Math.max(0, text.getLine(row).length - 1));
  const start = text.doc.positionToIndex({ row, column: from });
  const end = text.doc.indexToPosition(start + units(text.getValue().slice(start), Math.max(1, length)));
  const marker = text.addMarker(new ace.Range(row, from, end.row, end.column), 'mistake', 'text');
  text.addGutterDecoration(row, 'mistaken');
  return () => {
    text.removeMarker(marker);
    text.removeGutterDecoration(row, 'mistaken');
  };
}

/** It takes the `text` at first and with each new `source`; in between, its own is ahead of that. */
export function Editor(given) {
  const { text, mistake } = given;
  const [box, props] = [useRef(), useRef()];
  const [editor, setEditor] = useState(null);
  const loaded = useLoaded(async () => ({ ace: await loadAce(), words: await session.call('GET', '/vocabulary') }));
  props.current = given;

  useEffect(() => {
    const made = loaded && create(box.current, loaded, props);
    setEditor(made);
    made?.focus();
    return () => made?.destroy();
  }, [loaded]);
  // Text from outside, such as a ready query, can be undone like typing.
  useEffect(() => void (editor && editor.getValue() !== text && editor.setValue(text, 1)), [editor, given.source]);
  useEffect(() => (editor && mistake?.line ? underline(loaded.ace, editor, mistake) : undefined), [editor, mistake]);
  return html`<div class="editor"><div ref=${box} /></div>`;
}
