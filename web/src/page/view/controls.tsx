/** Small parts that several views use. */

import type { Signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Colour } from "../../engine/requests";
import { dialog } from "../state/mode";

const ROWS_AT_A_TIME = 100;

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  forward: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  close: "M6 6l12 12M18 6L6 18",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  turn: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

/** A double click does `act` once. Its second half would hit whatever has moved there. */
export function once(act: () => void): (event: MouseEvent) => void {
  return ({ detail }): void => {
    if (detail <= 1) act();
  };
}

interface ActionProps {
  act: () => void;
  isPrimary?: boolean;
  isIdle?: boolean;
  children: ComponentChildren;
}

export function Action({ act, isPrimary, isIdle, children }: ActionProps): VNode {
  return (
    <button
      type="button"
      class={isPrimary ? "primary" : undefined}
      aria-disabled={isIdle}
      onClick={isIdle ? undefined : once(act)}
    >
      {children}
    </button>
  );
}

interface FileButtonProps {
  multiple?: boolean;
  onFiles: (files: File[]) => unknown;
  children: ComponentChildren;
}

export function FileButton({ multiple, onFiles, children }: FileButtonProps): VNode {
  const take = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    if (input.files?.length) onFiles([...input.files]);
    // Or picking the same file again would do nothing.
    input.value = "";
  };
  return (
    <label class="button">
      {children}
      <input type="file" class="unseen" multiple={multiple} onChange={take} />
    </label>
  );
}

interface IconButtonProps {
  icon: keyof typeof ICONS;
  label: string;
  onClick: (event: MouseEvent) => void;
  /** It stays focusable, so that a keyboard does not lose its place. */
  isIdle?: boolean;
}

export function IconButton({ icon, label, onClick, isIdle }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="icon"
      title={label}
      aria-label={label}
      aria-disabled={isIdle}
      onClick={onClick}
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
}

export function Dot({ colour }: { colour: Colour }): VNode {
  return <span class={`dot ${colour}`} />;
}

interface ChoiceProps<T extends string> {
  label: string;
  choices: Record<T, string | { label: string }>;
  value: { value: T };
}

function labelled<T extends string>({ choices }: ChoiceProps<T>): [T, string][] {
  return (Object.keys(choices) as T[]).map((key) => {
    const choice: string | { label: string } = choices[key];
    return [key, typeof choice === "string" ? choice : choice.label];
  });
}

export function Select<T extends string>(props: ChoiceProps<T>): VNode {
  const { label, value } = props;
  const id = useId();
  const pick = (key: string): void => {
    value.value = key as T;
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value.value} onChange={(event) => pick(event.currentTarget.value)}>
        {labelled(props).map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Segments<T extends string>(props: ChoiceProps<T>): VNode {
  const { label, value } = props;
  const name = useId();
  const pick = (key: T): void => {
    value.value = key;
  };
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      <div class="segments">
        {labelled(props).map(([key, text]) => (
          <label key={key}>
            <input
              type="radio"
              name={name}
              checked={value.value === key}
              onChange={() => pick(key)}
            />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

interface SliderProps {
  label: string;
  inWords: (value: number) => string;
  range: [number, number];
  step?: number;
  value: Signal<number>;
  disabled?: boolean;
}

/** It sets `value` only when it is let go of, so the values on the way start no work. */
export function Slider({
  label,
  inWords,
  range: [min, max],
  step,
  value,
  disabled,
}: SliderProps): VNode {
  const id = useId();
  const [dragged, setDragged] = useState<number>();
  const shown = dragged ?? value.value;
  return (
    <div class="field slider">
      <label for={id}>{label}</label>
      <b aria-hidden="true">{inWords(shown)}</b>
      <input
        id={id}
        type="range"
        {...{ min, max, step, disabled }}
        value={shown}
        aria-valuetext={inWords(shown)}
        onInput={(event) => setDragged(event.currentTarget.valueAsNumber)}
        onChange={(event) => {
          value.value = event.currentTarget.valueAsNumber;
          setDragged(undefined);
        }}
      />
    </div>
  );
}

export function Switch({ label, value }: { label: string; value: Signal<boolean> }): VNode {
  const flip = (): void => {
    value.value = !value.value;
  };
  return (
    <label class="switch">
      <input type="checkbox" checked={value.value} onChange={flip} />
      {label}
    </label>
  );
}

interface TextProps {
  label: string;
  /** Without it there is one line. */
  rows?: number;
  text: string;
  onText: (text: string) => void;
}

/** While it has the focus it shows what was typed, which the library may have trimmed. */
export function Text({ label, rows, text, onText }: TextProps): VNode {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const field = {
    id,
    value: typed ?? text,
    onInput({ currentTarget }: { currentTarget: { value: string } }): void {
      setTyped(currentTarget.value);
      onText(currentTarget.value);
    },
    onBlur: (): void => setTyped(undefined),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? <textarea rows={rows} dir="auto" {...field} /> : <input dir="auto" {...field} />}
    </div>
  );
}

export function Filter({ label, value }: { label: string; value: Signal<string> }): VNode {
  const type = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    value.value = currentTarget.value;
  };
  return (
    <label class="field">
      {label}
      <input type="search" placeholder="Filter by name, event or moves" onInput={type} />
    </label>
  );
}

interface LongListProps<T> {
  label: string;
  items: T[];
  row: (item: T) => VNode;
}

export function LongList<T>({ label, items, row }: LongListProps<T>): VNode {
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  return (
    <ul class="entries" aria-label={label}>
      {items.slice(0, most).map(row)}
      {items.length > most && (
        <li>
          <button type="button" class="entry link" onClick={() => setMost(2 * most)}>
            Show more of the other {(items.length - most).toLocaleString("en")}
          </button>
        </li>
      )}
    </ul>
  );
}

interface FiguresProps {
  label: string;
  columns: string[];
  children: ComponentChildren;
}

export function Figures({ label, columns, children }: FiguresProps): VNode {
  return (
    <table class="figures" aria-label={label}>
      <thead>
        <tr>
          {columns.map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

interface TitledProps {
  title: string;
  children: ComponentChildren;
}

export function Card({
  title,
  aside,
  children,
}: TitledProps & { aside?: ComponentChildren }): VNode {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <div class="heading">
        <h2 id={id}>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Dialog({ title, children }: TitledProps): VNode {
  const element = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const shown = element.current;
    shown?.showModal();
    // This gives the focus back to the button that opened it.
    return (): void => shown?.close();
  }, []);
  const close = (): void => {
    if (element.current?.isConnected) dialog.value = null;
  };
  return (
    <dialog ref={element} aria-labelledby={id} onCancel={close} onClose={close}>
      <h2 id={id}>{title}</h2>
      {children}
      <IconButton icon="close" label="Close" onClick={close} />
    </dialog>
  );
}
