// Underlines the first error of a model cell while it is being typed. The kernel reads the text, and runs nothing.

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import type { Cell } from '@jupyterlab/cells';
import { CodeMirrorEditor } from '@jupyterlab/codemirror';
import { INotebookTracker, type NotebookPanel } from '@jupyterlab/notebook';

import { eachNotebook, isAssayNotebook } from '../notebooks';
import { type Position, underline } from './underline';

const DRAFT_TARGET = 'assay.draft';
const PAUSE = 700; // milliseconds without a key, after which the text is read

interface Fault extends Position {
  message: string;
}

function watchDrafts(panel: NotebookPanel): void {
  let timer: number | undefined;
  const readAfterPause = (cell: Cell): void => {
    clearTimeout(timer);
    timer = setTimeout(read, PAUSE, cell);
  };
  const read = (cell: Cell): void => {
    const kernel = panel.sessionContext.session?.kernel;
    if (cell.isDisposed || !kernel?.handleComms) {
      return;
    }
    if (kernel.status !== 'idle') { // requests would pile up behind a long cell
      readAfterPause(cell);
      return;
    }
    const code = cell.model.sharedModel.getSource();
    const comm = kernel.createComm(DRAFT_TARGET);
    comm.onClose = ({ content }) => {
      const { fault } = content.data as { fault?: Fault | null };
      if (fault && !cell.isDisposed && cell.editor instanceof CodeMirrorEditor && cell.model.sharedModel.getSource() === code) {
        underline(cell.editor.editor, fault, fault.message);
      }
    };
    comm.open({ code });
  };
  let known: string | undefined; // the text of the active cell, to tell an edit from a new output
  panel.content.activeCellChanged.connect((_, cell) => {
    known = cell?.model.sharedModel.getSource();
  });
  panel.content.modelContentChanged.connect(() => {
    const cell = panel.content.activeCell;
    const code = cell?.model.sharedModel.getSource();
    if (cell?.model.type === 'code' && code !== known && code?.trimStart().startsWith('%%') && isAssayNotebook(panel)) {
      readAfterPause(cell);
    }
    known = code;
  });
}

export const draftsPlugin: JupyterFrontEndPlugin<void> = {
  id: 'assay-lab:drafts',
  autoStart: true,
  requires: [INotebookTracker],
  activate(_, notebooks: INotebookTracker) {
    eachNotebook(notebooks, watchDrafts);
  }
};
