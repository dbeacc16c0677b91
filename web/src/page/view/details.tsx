/** What a person says of a move, and of the whole study. Each letter is saved as it is typed. */

import type { VNode } from "preact";
import type { Description, Glyph } from "../../engine/requests";
import { shownId } from "../state/studies";
import { edit, heading, mainGame, node, path } from "../state/study";
import { GLYPHS } from "../words";
import { Card, Text } from "./controls";

/** An XOT opening has so many plies. */
const XOT_PLIES = 8;

export function Notes(): VNode {
  const { move, mark, comment } = node.value;
  const isStart = path.value.length === 0;
  const marks = (Object.keys(GLYPHS) as Glyph[]).map((glyph) => (
    <button
      type="button"
      key={glyph}
      class={GLYPHS[glyph]}
      title={GLYPHS[glyph]}
      aria-label={`Mark as ${GLYPHS[glyph]}`}
      aria-pressed={glyph === mark}
      onClick={() => edit({ mark: glyph === mark ? null : glyph })}
    >
      <b>{glyph}</b>
    </button>
  ));
  return (
    <Card title="Notes" aside={!isStart && <div class="glyphs">{marks}</div>}>
      <Text
        key={`${shownId.value} ${path.value}`}
        label={isStart ? "Comment before the first move" : `Comment on ${move}`}
        rows={2}
        text={comment}
        onText={(comment) => edit({ comment })}
      />
    </Card>
  );
}

function describe(changes: Partial<Description>): void {
  edit({ describe: { ...heading.value, ...changes } });
}

export function Xot(): VNode | null {
  const { given, start } = heading.value;
  if (given === 0 && (start !== null || mainGame.value.moves.length < XOT_PLIES)) return null;
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={given > 0}
        onChange={() => describe({ given: given > 0 ? 0 : XOT_PLIES })}
      />
      The first {given || XOT_PLIES} moves were given, as in XOT
    </label>
  );
}

const FIELDS = { title: "Title", black: "Black", white: "White", event: "Event", date: "Date" };

export function Details(): VNode {
  return (
    <>
      {(Object.keys(FIELDS) as (keyof typeof FIELDS)[]).map((name) => (
        <Text
          key={name}
          label={FIELDS[name]}
          text={heading.value[name]}
          onText={(text) => describe({ [name]: text })}
        />
      ))}
      <Xot />
    </>
  );
}
