// Marks the place of an error in an editor.

import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';

const setUnderlines = StateEffect.define<DecorationSet>();

/** The underlines go with the next edit. */
const underlines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(current, transaction) {
    const effect = transaction.effects.find(candidate => candidate.is(setUnderlines));
    return effect?.is(setUnderlines) ? effect.value : transaction.docChanged ? Decoration.none : current;
  },
  provide: field => EditorView.decorations.from(field)
});

/** Lines and columns count from 1, and columns count code points. */
export interface Position {
  line: number;
  column: number;
}

export function underline(view: EditorView, place: Position, message: string): void {
  const { doc } = view.state;
  const line = doc.line(Math.max(1, Math.min(place.line, doc.lines)));
  const before = Array.from(line.text)
    .slice(0, place.column - 1)
    .join('');
  const rest = line.text.slice(before.length);
  const token = /^\s*(\w+|\S)/u.exec(rest)?.[0];
  const callee = rest.startsWith('(') ? (/\w+$/.exec(before)?.[0] ?? '') : ''; // a failed call is placed at its bracket
  // An error past the last token, such as a missing brace, marks the last character before it.
  const to = token ? line.from + before.length + token.length : doc.sliceString(0, line.to).trimEnd().length;
  const from = to - (token?.trimStart().length ?? 1) - callee.length;
  if (from < 0) {
    return;
  }
  if (!view.state.field(underlines, false)) {
    view.dispatch({ effects: StateEffect.appendConfig.of(underlines) });
  }
  const mark = Decoration.mark({ class: 'assay-error', attributes: { title: message } });
  view.dispatch({ effects: setUnderlines.of(Decoration.set(mark.range(from, to))) });
}

export function removeUnderline(view: EditorView): void {
  view.dispatch({ effects: setUnderlines.of(Decoration.none) });
}
