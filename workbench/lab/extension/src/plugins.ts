import type { JupyterFrontEndPlugin } from '@jupyterlab/application';

import { controlsPlugin } from './controls';
import { completionPlugin } from './editing/completion';
import { draftsPlugin } from './editing/drafts';
import { errorsPlugin } from './editing/errors';
import { languagesPlugin } from './editing/languages';
import { exportPlugin } from './export';
import style from './style.css';
import { waveformPlugin } from './waveform/renderer';

const stylePlugin: JupyterFrontEndPlugin<void> = {
  id: 'assay-lab:style',
  autoStart: true,
  activate() {
    document.head.append(Object.assign(document.createElement('style'), { textContent: style }));
  }
};

export const plugins = [
  stylePlugin,
  languagesPlugin,
  completionPlugin,
  errorsPlugin,
  draftsPlugin,
  waveformPlugin,
  controlsPlugin,
  exportPlugin
];
