/** Small parts that several views use. */

import type { Signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Colour } from "../../engine/requests";

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  forward: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  close: "M6 6l12 12M18 6L6 18",
  up: "M12 19V5M6 11l6-6 6 6",
};

interface IconButtonProps {
  icon: keyof typeof ICONS;
  label: string;
  onClick: () => void;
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
  value: Signal<T>;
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
  value: Signal<number>;
  disabled?: boolean;
}

/** It sets `value` only when it is let go of, so the values on the way start no work. */
export function Slider({ label, inWords, range: [min, max], value, disabled }: SliderProps): VNode {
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
        {...{ min, max, disabled }}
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

export function Dialog({
  title,
  isOpen,
  children,
}: TitledProps & { isOpen: Signal<boolean> }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const open = isOpen.value;
  useEffect(() => (open ? dialog.current?.showModal() : dialog.current?.close()), [open]);
  const close = (): void => {
    isOpen.value = false;
  };
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={close}>
      <h2 id={id}>{title}</h2>
      {open && children}
      <IconButton icon="close" label="Close" onClick={close} />
    </dialog>
  );
}
