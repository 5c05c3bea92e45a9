// The sliders of interact belong to the page's connection to the kernel. In a notebook that is opened later, Jupyter Widgets
// would show an error in their place. This shows their plain text instead, and asks the kernel for them in case it is the same.

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import type { ICodeCellModel } from '@jupyterlab/cells';
import { INotebookTracker, type NotebookPanel } from '@jupyterlab/notebook';
import type { IRenderMime } from '@jupyterlab/rendermime';
import { type Kernel, KernelMessage } from '@jupyterlab/services';
import { Panel } from '@lumino/widgets';

import { eachNotebook, isAssayNotebook } from './notebooks';

const CONTROLS_TYPE = 'application/vnd.assay.controls+json';
const WIDGET_TYPE = 'application/vnd.jupyter.widget-view+json';

const RETRIES = 10;
const RETRY_DELAY = 1000; // milliseconds

/** Returns the comm that an output's controls live on, if it has controls. */
function commOf(output: IRenderMime.IMimeModel): string | undefined {
  return (output.data[CONTROLS_TYPE] as { comm?: string } | undefined)?.comm;
}

class ControlsRenderer extends Panel implements IRenderMime.IRenderer {
  constructor(private readonly notebook: NotebookPanel) {
    super();
    this.addClass('assay-controls');
  }

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    const { rendermime } = this.notebook.content;
    const isLive = this.notebook.sessionContext.session?.kernel?.hasComm(commOf(model) ?? '') ?? false;
    const canDraw = rendermime.getFactory(WIDGET_TYPE) !== undefined; // also in an untrusted notebook, since it draws what the kernel sent
    const renderer = rendermime.createRenderer(isLive && canDraw ? WIDGET_TYPE : 'text/plain');
    for (const earlier of [...this.widgets]) {
      earlier.dispose();
    }
    this.addWidget(renderer);
    await renderer.renderModel(model);
  }
}

type Outputs = ICodeCellModel['outputs'];

function indexOfControls(outputs: Outputs, comm: string): number {
  return Array.from({ length: outputs.length }, (_, index) => commOf(outputs.get(index))).indexOf(comm);
}

/**
 * Has the kernel open the comms of stored controls again, and reports whether it knows them. It answers with the controls
 * and the output below them. JupyterLab passes each later update of that output to the same request, so that is kept.
 */
async function reopen(kernel: Kernel.IKernelConnection, outputs: Outputs, comm: string): Promise<boolean> {
  const content = { comm_id: comm, data: { method: 'assay.reopen' } };
  const message = KernelMessage.createMessage<KernelMessage.ICommMsgMsg<'shell'>>({
    msgType: 'comm_msg',
    channel: 'shell',
    session: kernel.clientId,
    content
  });
  const request = kernel.sendShellMessage(message, false, false);
  let isKnown = false;
  request.onIOPub = answer => {
    const index = outputs.isDisposed ? -1 : indexOfControls(outputs, comm);
    if (index < 0 || !(KernelMessage.isDisplayDataMsg(answer) || KernelMessage.isUpdateDisplayDataMsg(answer))) {
      return;
    }
    const { data, metadata } = answer.content;
    const place = CONTROLS_TYPE in data ? index : index + 1;
    if (place < outputs.length) {
      outputs.set(place, { output_type: 'display_data', data, metadata });
    }
    isKnown = true;
  };
  await request.done;
  return isKnown;
}

/** Jupyter Widgets closes the comms if it is not yet ready for them, and nothing says when it is. */
async function revive(kernel: Kernel.IKernelConnection, outputs: Outputs, comm: string): Promise<void> {
  for (let tries = 0; tries < RETRIES && !kernel.hasComm(comm); tries++) {
    if (!(await reopen(kernel, outputs, comm))) {
      return;
    }
    await new Promise(resume => setTimeout(resume, RETRY_DELAY));
  }
}

async function reviveAll(panel: NotebookPanel): Promise<void> {
  await Promise.all([panel.context.ready, panel.sessionContext.ready]);
  const kernel = panel.sessionContext.session?.kernel;
  if (!kernel?.handleComms || !isAssayNotebook(panel)) {
    return;
  }
  const revivals = [];
  for (const cell of panel.context.model.cells) {
    const outputs = cell.type === 'code' ? (cell as ICodeCellModel).outputs : undefined;
    for (let index = 0; outputs && index < outputs.length; index++) {
      const comm = commOf(outputs.get(index));
      if (comm !== undefined) {
        revivals.push(revive(kernel, outputs, comm));
      }
    }
  }
  await Promise.allSettled(revivals); // one fails if the kernel is restarted meanwhile
}

export const controlsPlugin: JupyterFrontEndPlugin<void> = {
  id: 'assay-lab:controls',
  autoStart: true,
  requires: [INotebookTracker],
  activate(_, notebooks: INotebookTracker) {
    eachNotebook(notebooks, panel => {
      const aheadOfWidgets = -20;
      const factory = { safe: true, mimeTypes: [CONTROLS_TYPE], createRenderer: () => new ControlsRenderer(panel) };
      panel.content.rendermime.addFactory(factory, aheadOfWidgets);
      void reviveAll(panel);
    });
  }
};
