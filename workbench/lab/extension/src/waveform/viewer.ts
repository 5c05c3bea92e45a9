// The controls of the waveform viewer, and what the mouse and the keys do.

import type { Recording, Run, Track } from './data';
import { CHARACTER_WIDTH, paint, ROW_HEIGHT, type Scene } from './painter';
import { inRadix, matcher, RADIXES } from './radix';
import { Viewport } from './viewport';

const MOST_ROWS = 24; // on screen at once
const ZOOM = 1.6;
const HINT =
  'Click a value for its source. Drag to pan, Ctrl+wheel or + and − to zoom. Arrows move the cursor; with Shift, to the next change.';

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export class Viewer {
  readonly node = element('div', { className: 'assay-viewer' });
  private readonly search = element('input', { type: 'search', placeholder: 'signal, or signal=value', ariaLabel: 'Search' });
  private readonly canvas = element('canvas', { tabIndex: 0, role: 'img', ariaLabel: `Waveform. ${HINT}` });
  private readonly sheet = element('div', {}, this.canvas);
  private readonly scroller = element('div', { className: 'assay-viewer-rows' }, this.sheet);
  private readonly slider = element('input', { type: 'range', step: 'any', ariaLabel: 'Pan' });
  private readonly range = element('span', { className: 'assay-viewer-range' });
  private readonly status = element('div', { className: 'assay-viewer-status', role: 'status' }, HINT);
  private readonly resizes = new ResizeObserver(() => {
    this.layOut();
  });
  private readonly scene: Scene;
  private readonly tracks: Track[]; // if not all fit, those that the failure is about come first
  private hasOpened = false;
  private frame: number | undefined;

  constructor(recording: Recording) {
    const viewport = new Viewport(recording.firstStep, recording.firstStep + recording.length);
    const cursor = viewport.clampStep(recording.mark?.step ?? recording.window?.to ?? viewport.first);
    const mustScroll = recording.tracks.length > MOST_ROWS;
    this.tracks = mustScroll ? [...recording.tracks].sort((a, b) => Number(b.strong) - Number(a.strong)) : recording.tracks;
    const rows = this.tracks;
    this.scene = { recording, rows, selected: undefined, viewport, cursor, radix: 'as written', scrollTop: 0, namesWidth: 0, margin: 0 };
    this.node.dataset.lmSuppressShortcuts = 'true'; // the keys are the viewer's, and not the notebook's
    const count = mustScroll ? `${rows.length} signals; scroll or search for the others.` : '';
    const heading = [recording.title, recording.omission, count].filter(Boolean).map(text => element('div', {}, text));
    this.node.append(...heading, this.toolbar(), this.scroller, this.slider, this.status);
    this.listen();
    this.resizes.observe(this.scroller);
    this.showRows(rows);
  }

  dispose(): void {
    this.resizes.disconnect();
  }

  /** Paints in the next frame, however often it is called before then. */
  repaint(): void {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      const { viewport, recording } = this.scene;
      this.scene.scrollTop = this.scroller.scrollTop;
      paint(this.canvas, this.scene);
      Object.assign(this.slider, { min: viewport.first, max: viewport.first + viewport.slack, value: viewport.left });
      this.slider.style.visibility = viewport.slack > 0.01 ? 'visible' : 'hidden';
      const [from, to] = [viewport.clampStep(viewport.left), viewport.clampStep(viewport.right - 0.01)];
      this.range.textContent = `${recording.stepName}s ${from} to ${to} of ${viewport.first} to ${viewport.end - 1}`;
    });
  }

  private toolbar(): HTMLElement {
    const { mark } = this.scene.recording;
    const button = (text: string, title: string, action: () => void): HTMLElement =>
      element('button', { type: 'button', title, onclick: action }, text);
    const radix = element('select', { ariaLabel: 'Radix' }, ...RADIXES.map(name => element('option', {}, name)));
    radix.onchange = () => {
      this.scene.radix = RADIXES[radix.selectedIndex] ?? 'as written';
      this.layOut();
      this.moveCursor(this.scene.cursor);
    };
    const zooms = [['−', 'Zoom out', 1 / ZOOM], ['+', 'Zoom in', ZOOM], ['Fit', 'Show everything', 0]] as const;
    const buttons = zooms.map(([text, title, factor]) =>
      button(text, title, () => {
        this.zoom(factor);
      })
    );
    if (mark) {
      buttons.push(
        button(`${mark.label || 'mark'} at ${mark.step}`, 'Go to the mark', () => {
          this.moveCursor(mark.step);
        })
      );
    }
    return element('div', { className: 'assay-viewer-tools' }, this.search, radix, ...buttons, this.range);
  }

  private listen(): void {
    const { viewport } = this.scene;
    this.scroller.onscroll = () => {
      this.repaint();
    };
    this.slider.oninput = () => {
      viewport.moveTo(this.slider.valueAsNumber);
      this.repaint();
    };
    this.search.oninput = () => {
      const name = this.query().name.toLowerCase();
      this.showRows(this.tracks.filter(track => track.name.toLowerCase().includes(name)));
    };
    this.search.onkeydown = event => {
      if (event.key === 'Enter') {
        this.findNext();
      }
    };
    this.canvas.onkeydown = event => {
      if (!event.ctrlKey && !event.metaKey && this.press(event.key, event.shiftKey)) {
        event.preventDefault();
      }
    };
    this.canvas.onwheel = event => {
      this.turnWheel(event);
    };
    this.canvas.onpointerdown = event => {
      if (event.button === 0) {
        this.startDrag(event);
      }
    };
  }

  private showRows(rows: Track[]): void {
    this.scene.rows = rows;
    const height = `${(Math.min(rows.length, MOST_ROWS) + 1) * ROW_HEIGHT}px`;
    this.canvas.style.height = this.scroller.style.height = height;
    this.sheet.style.height = `${(rows.length + 1) * ROW_HEIGHT}px`;
    this.repaint();
  }

  /** Settles the widths of the columns. The first time that there is room, it also chooses the stretch to show. */
  private layOut(): void {
    const { recording, viewport, cursor, radix } = this.scene;
    const width = this.canvas.clientWidth;
    if (width === 0) {
      return; // it is folded away
    }
    const widest = (text: (track: Track) => string): number =>
      CHARACTER_WIDTH * recording.tracks.reduce((most, track) => Math.max(most, text(track).length), 0);
    const values = widest(track => inRadix(track.runAt(cursor)?.value ?? '', track.width, radix));
    this.scene.namesWidth = Math.min(0.3 * width, Math.max(45, widest(track => track.name)) + 12);
    this.scene.margin = this.scene.namesWidth + Math.min(0.2 * width, Math.max(50, values) + 14);
    viewport.resize(width - this.scene.margin);
    if (!this.hasOpened) {
      this.hasOpened = true;
      viewport.zoom(Math.max(24, Math.min(120, values + 12)) / viewport.pixelsPerStep, viewport.first);
      viewport.reveal(cursor);
    }
    this.repaint();
  }

  /** Zooms around the cursor if it is on screen, and otherwise around the middle. */
  private zoom(factor: number): void {
    const { viewport, cursor } = this.scene;
    const isOnScreen = viewport.left <= cursor + 0.5 && cursor + 0.5 <= viewport.right;
    viewport.zoom(factor, isOnScreen ? cursor + 0.5 : (viewport.left + viewport.right) / 2);
    this.repaint();
  }

  /** The plain wheel is left to scroll the rows and the notebook. */
  private turnWheel(event: WheelEvent): void {
    const { viewport, margin } = this.scene;
    if (event.ctrlKey || event.metaKey) {
      viewport.zoom(ZOOM ** Math.max(-1, Math.min(1, -event.deltaY / 100)), viewport.positionAt(Math.max(0, event.offsetX - margin)));
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      viewport.moveTo(viewport.positionAt(event.deltaX || event.deltaY));
    } else {
      return;
    }
    event.preventDefault();
    this.repaint();
  }

  /** A press that hardly moves is a click, and any other pans. */
  private startDrag(down: PointerEvent): void {
    const { viewport, margin } = this.scene;
    const { left } = viewport;
    let hasMoved = false;
    this.canvas.setPointerCapture(down.pointerId);
    this.canvas.onpointermove = event => {
      hasMoved ||= Math.abs(event.clientX - down.clientX) > 3;
      if (hasMoved) {
        viewport.moveTo(left - (event.clientX - down.clientX) / viewport.pixelsPerStep);
        this.repaint();
      }
    };
    this.canvas.onpointerup = this.canvas.onpointercancel = ({ type, offsetX, offsetY }) => {
      this.canvas.onpointermove = this.canvas.onpointerup = this.canvas.onpointercancel = null;
      if (hasMoved || type !== 'pointerup') {
        return;
      }
      if (offsetY >= ROW_HEIGHT) {
        this.scene.selected = this.scene.rows[Math.floor((offsetY + this.scroller.scrollTop) / ROW_HEIGHT) - 1];
      }
      this.moveCursor(offsetX < margin ? this.scene.cursor : viewport.positionAt(offsetX - margin));
    };
  }

  /** Acts on a key, and reports whether it has a meaning here. */
  private press(key: string, shift: boolean): boolean {
    const { viewport, cursor, selected } = this.scene;
    const run = shift ? selected?.runAt(key === 'ArrowLeft' ? cursor - 1 : cursor) : undefined;
    const step = { ArrowLeft: run?.start ?? cursor - 1, ArrowRight: run?.end ?? cursor + 1, Home: viewport.first, End: viewport.end }[key];
    const factor = { '+': ZOOM, '=': ZOOM, '-': 1 / ZOOM }[key];
    const rows = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (step !== undefined) {
      this.moveCursor(step);
    } else if (factor !== undefined) {
      this.zoom(factor);
    } else if (rows !== undefined) {
      this.select(this.scene.rows[(selected ? this.scene.rows.indexOf(selected) : -1) + rows] ?? selected, cursor);
    }
    return (step ?? factor ?? rows) !== undefined;
  }

  private select(track: Track | undefined, step: number): void {
    this.scene.selected = track;
    const top = (track ? this.scene.rows.indexOf(track) : 0) * ROW_HEIGHT;
    this.scroller.scrollTop = Math.min(top, Math.max(this.scroller.scrollTop, top - (MOST_ROWS - 1) * ROW_HEIGHT));
    this.moveCursor(step);
  }

  private query(): { name: string; value: string } {
    const [name = '', value = ''] = this.search.value.split(/=+/).map(part => part.trim());
    return { name, value };
  }

  /** Moves to where a signal next takes the value searched for, or next changes. After the last step it starts again. */
  private findNext(): void {
    const { name, value } = this.query();
    const { rows, cursor } = this.scene;
    const named = rows.filter(track => track.name === name);
    for (const after of [cursor, -Infinity]) {
      let best: { track: Track; run: Run } | undefined;
      for (const track of named.length > 0 ? named : rows) {
        const run = track.find(after, value ? matcher(value, track.width) : () => true);
        if (run && run.start < (best?.run.start ?? Infinity)) {
          best = { track, run };
        }
      }
      if (best) {
        this.select(best.track, best.run.start);
        return;
      }
    }
    this.status.textContent = `Nothing matches ${this.search.value}.`;
  }

  private moveCursor(step: number): void {
    const { viewport, selected, recording, radix } = this.scene;
    const cursor = viewport.clampStep(step);
    this.scene.cursor = cursor;
    viewport.reveal(cursor);
    this.repaint();
    const run = selected?.runAt(cursor);
    if (!selected || !run) {
      this.status.textContent = HINT;
      return;
    }
    const value = element('code', {}, `${selected.name} = ${inRadix(run.value, selected.width, radix)}`);
    const since = run.start < cursor ? `, since ${run.start}` : '';
    this.status.replaceChildren(value, ` at ${recording.stepName} ${cursor}${since}`);
    const origin = selected.origin(run);
    if (origin) {
      this.status.append(`; from ${origin.place}`, element('pre', {}, origin.text.trim()));
    }
  }
}
