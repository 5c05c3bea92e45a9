// Underlines the places that a failed cell's traceback names: in that cell, in earlier ones, and in open files.

import type { EditorView } from '@codemirror/view';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import type { ICodeCellModel } from '@jupyterlab/cells';
import { CodeMirrorEditor } from '@jupyterlab/codemirror';
import { PathExt } from '@jupyterlab/coreutils';
import { IEditorTracker } from '@jupyterlab/fileeditor';
import { INotebookTracker, NotebookActions, type NotebookPanel } from '@jupyterlab/notebook';

import { isAssayNotebook } from '../notebooks';
import { type Position, removeUnderline, underline } from './underline';

/** A place in a traceback. */
interface Place extends Position {
  file: string;
}

function placesIn(traceback: string[]): Place[] {
  return traceback.slice(0, -1).flatMap(text => {
    const [, file, line, column] = /^(\S.*?):(\d+)(?::(\d+))?(?:, in \S+)?$/.exec(text) ?? [];
    return file ? [{ file, line: Number(line), column: Number(column ?? 1) }] : [];
  });
}

function viewOf(place: Place, panel: NotebookPanel, files: IEditorTracker): EditorView | undefined {
  const cell = panel.content.widgets.findLast(
    ({ model }) => model.type === 'code' && place.file === `In[${(model as ICodeCellModel).executionCount ?? ''}]`
  );
  const path = PathExt.join(PathExt.dirname(panel.context.path), place.file);
  const editor = cell?.editor ?? files.find(file => file.context.path === path)?.content.editor;
  return editor instanceof CodeMirrorEditor ? editor.editor : undefined;
}

export const errorsPlugin: JupyterFrontEndPlugin<void> = {
  id: 'assay-lab:errors',
  autoStart: true,
  requires: [INotebookTracker, IEditorTracker],
  activate(_, notebooks: INotebookTracker, files: IEditorTracker) {
    const marked = new WeakMap<object, EditorView[]>(); // for each cell, where its last failure was underlined
    NotebookActions.executed.connect((_sender, { notebook, cell, error }) => {
      for (const view of marked.get(cell) ?? []) {
        removeUnderline(view);
      }
      const views: EditorView[] = [];
      marked.set(cell, views);
      const panel = notebooks.find(candidate => candidate.content === notebook);
      if (!panel || !isAssayNotebook(panel) || !error?.traceback || error.errorName === 'KeyboardInterrupt') {
        return;
      }
      for (const place of placesIn(error.traceback)) {
        const view = viewOf(place, panel, files);
        if (view) {
          underline(view, place, error.errorValue);
          views.push(view);
        }
      }
    });
  }
};
