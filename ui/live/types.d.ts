// Types for the scripts in static/. They are global, so that the scripts need no imports for them.
// This file stands outside static/, where everything is served.

// What component.py gives to a script's `mount`

/** Each control's value, as it stands in the address bar. */
type Settings = Record<string, string>;

interface Mounting {
  reloads: boolean;
  module: string;
  path: string;
  lesson: string;
}

interface Preset {
  label: string;
  settings: Settings;
}

interface Experiment extends Preset {
  question: string;
}

interface PanelSpec {
  name: string;
  lesson: string;
  settings: Settings;
  defaults: Settings;
  faults: string[];
  controls: ControlSpec[];
  presets: Preset[];
  experiments: Experiment[];
  followed?: boolean;
  /** A packed scene that came with the page, and not by a route. */
  scene?: string;
}

/** From first_screen.py. */
interface FirstScreen {
  panel: PanelSpec;
  routes: RouteChoices;
  streamlit: string;
}

/** From toolbar.py. */
interface ToolbarSpec extends Mounting {
  course: string[];
  talk: string[];
  hasData: boolean;
  routes: RouteChoices;
}

/** From course.py. */
interface RouteChoices {
  keys: string[];
  usual: string;
  withoutSymbols: string[];
}

/** From onward.py. */
interface RouteCardsSpec extends Mounting {
  routes: RouteSpec[];
}

interface RouteSpec {
  key: string;
  name: string;
  about: string;
  length: string;
  lessons: RouteLesson[];
}

interface RouteLesson {
  path: string;
  name: string;
  heading: string;
  questions: string[];
}

/** From exercises/cards.py. */
interface ExercisesSpec extends Mounting {
  groups: { title: string; questions: string[] }[];
  scored: boolean;
}

/** From code.py. */
interface DatasetsSpec extends Mounting {
  files: DatasetSpec[];
}

interface DatasetSpec {
  file: string;
  about: string;
  credit: string;
}

/** From uploads.py. */
interface LostUploadSpec extends Mounting {
  visit: string;
  holding: boolean;
  message: string;
}

/** From uploads.py. */
interface DownloadSpec extends Mounting {
  text: string;
  name: string;
}

// The controls of controls.py

type Options = [value: string, label: string][];

interface ControlBase {
  key: string;
  label: string;
  shownWhen: Record<string, string[]>;
}

interface SliderSpec extends ControlBase {
  kind: "Slider";
  symbol: string;
  stops: string[];
  playable: boolean;
}

interface ChoiceSpec extends ControlBase {
  kind: "Choice" | "Switch";
  options: Options;
}

interface TicksSpec extends ControlBase {
  kind: "Ticks";
  options: Options;
  usual: string[];
}

interface CounterSpec extends ControlBase {
  kind: "Counter";
  last: number;
  button: string;
}

interface RunSpec extends ControlBase {
  kind: "Run";
  last: number;
  again: string;
}

type ControlSpec = SliderSpec | ChoiceSpec | TicksSpec | CounterSpec | RunSpec;

// The blocks of scene.py, as they are in one frame

/** An array as it travels, with a row for each frame or one row for all. */
interface Packed {
  $words?: string[];
  $numbers?: string;
  rows: number;
}

/** A frame in which each array still has all its rows. */
interface Scene {
  /** Null for each experiment whose settings these are not. */
  answers?: (string | null)[];
}

interface Frame extends Scene {
  notes: Record<string, string>;
  blocks: Block[];
}

interface PredictBlock {
  kind: "Predict";
  span: number;
  ask: string;
  curve: string;
  given: string[];
}

interface TextBlock {
  name: string;
  kind: "Text";
  span: number;
  html: string;
  role: "prose" | "sentence" | "table" | "matrix" | "terms";
}

interface FigureBase {
  span: number;
  title: string;
  caption: string;
  height: number;
}

type Columns = Record<string, Float32Array | Cell[]>;

interface ChartBlock extends FigureBase, Plot {
  kind: "Chart";
  numbers: Columns | null;
}

interface CrowdBlock extends FigureBase {
  kind: "Crowd";
  numbers: Columns;
  groups: { label: string; colour: string; people: string }[];
}

type FigureBlock = ChartBlock | CrowdBlock;

type Block =
  | TextBlock
  | PredictBlock
  | FigureBlock
  | { kind: "Control"; span: number; key: string }
  | { kind: "Experiments" | "Later"; span: number };

// The parts of primitives.py's Plotly figures that the scripts read

type Floats = Float32Array | number[];

interface Plot {
  traces: Trace[];
  layout: Layout;
}

interface Trace {
  mode: "lines" | "markers" | "text" | "none";
  x: Floats;
  y: Floats;
  name?: string;
  meta?: { series?: string; band?: string };
  opacity?: number;
  fill?: string;
  yaxis?: string;
  textfont?: { color: string };
  line?: { color: string; width: number; dash: string; shape?: string };
  marker?: { size: number; line: { width: number } };
  error_x?: { thickness: number };
}

interface Axis {
  title: { text: string };
  type: "linear" | "log";
  range: Floats;
  domain?: number[];
  tickvals?: number[];
  ticktext?: string[];
}

interface Layout {
  xaxis: Axis;
  yaxis: Axis;
  yaxis2?: Partial<Axis>;
  margin: Record<"l" | "r" | "t" | "b", number>;
  meta: { quantity: string; roomy?: Floats; rowsBelow?: number };
}

// What the routes answer

/** From exercises/cards.py. */
interface Question {
  numbers: string;
  ask: string;
  hint: string;
  solution: string;
  options: Options;
  plotted: boolean;
  /** Whether it has other numbers. */
  varies: boolean;
  places: number;
  link: string;
  verdict?: { right: boolean; says: string };
}

interface Routes {
  [route: `frames/${string}`]: Scene;
  [route: `settings/${string}`]: { settings: Settings };
  [route: `exercise/${string}`]: Question;
  [route: `plot/${string}`]: Scene;
  [route: `data/${string}`]: { text: string };
  terms: Record<string, string>;
  qr: { image: string };
}

/** A URL that carries the type of its answer, from `routeUrl` to `ask`. */
type Address<Answer> = string & { answer?: Answer };

type Reviver = Parameters<typeof JSON.parse>[1];

interface Asking {
  reviver?: Reviver;
  waiting(message: string): boolean;
}

// What the scripts pass among themselves

type Panel = import("./static/panel.js").Panel;
type Send = (settings: Settings) => void;
type Waiting = (message: string, settings: Settings, swept: string | null) => boolean;

interface Mounted {
  refresh?(send: Send, scene?: string): void;
  destroy(): void;
}

interface Control {
  spec: ControlSpec;
  node: HTMLElement;
  note?: HTMLElement;
  box?: import("./static/typed_box.js").TypedBox;
  show(value: string): void;
  pause?(): void;
}

type ControlClass = new (spec: ControlSpec, panel: Panel) => Control;

interface Picture {
  node: HTMLElement;
  show(content: Plot | CrowdBlock, dragging: boolean): void;
  asSvg(family: string): Element | Promise<Element>;
  refresh?(): void;
  destroy?(): void;
}

interface Shape {
  kind: Block["kind"];
  span: number;
  role?: TextBlock["role"];
  height?: number;
  /** Of the section that the block opens. */
  name?: string;
  title?: string;
}

interface BlockView {
  node: HTMLElement;
  picture?: Picture;
  show(block: Block, dragging: boolean): void;
  pin?(block: Block | null): void;
}

interface View extends BlockView {
  shape: Shape;
}

interface Slide {
  panel: Panel;
  section: string;
  name: string;
  title?: string;
  views: View[];
  row: View[];
}

interface Look {
  scheme?: string;
  width: number;
  height: number;
  font: { family: string; size: number; color: string };
}

interface Heading {
  title: string;
  caption: string;
  key: string;
}

/** Null stands for a missing number. */
type Cell = string | number | null;
type Point = [x: number | null, y: number | null];
type SeriesRow = [name: string, ...Point];

type Numbers =
  | { header: string[]; groups: SeriesRow[][]; lines: SeriesRow[][]; series: true }
  | { header: string[]; groups: Cell[][][]; lines?: undefined; series?: undefined };

interface Progress {
  numbers?: string;
  answer?: string;
  solved?: boolean;
  helped?: boolean;
}

type Tag = keyof HTMLElementTagNameMap;
type Selector = Tag | `${Tag}.${string}`;
type ElementOf<S> = HTMLElementTagNameMap[(S extends `${infer T}.${string}` ? T : S) & Tag];

// Streamlit and Plotly

interface ComponentCall {
  parentElement: HTMLElement & { view?: Promise<Mounted> };
  data: Mounting & Pick<PanelSpec, "scene">;
  setStateValue(name: "settings", value: Settings): void;
}

interface Window {
  hazardlabStyle?: Promise<unknown>;
  hazardlabPath?: string;
}

/** assets.py serves it from vendor/, as if it stood beside the scripts. */
declare module "*/plotly.js" {}

interface PlotlyFigure {
  data: object[];
  layout: object;
}

declare const Plotly: {
  react(node: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
  purge(node: HTMLElement): void;
  toImage(
    figure: PlotlyFigure,
    options: { format: "svg"; imageDataOnly: boolean; width: number; height: number },
  ): Promise<string>;
};

/** Plotly's private state, which nudge.js and sketch.js rely on. */
interface DrawnPlot extends HTMLElement {
  _fullLayout: { xaxis: DrawnAxis; yaxis: DrawnAxis };
}

interface DrawnAxis {
  _length: number;
  _offset: number;
  c2p(value: number, clip: boolean): number;
}
