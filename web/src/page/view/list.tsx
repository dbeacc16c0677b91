/** The dialog that lists all studies and played games. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { exportAll } from "../state/files";
import { newId, type Study } from "../state/history";
import { resume } from "../state/match";
import { emptyBin, keep, shownId, studies } from "../state/studies";
import { open, show } from "../state/study";
import { detailsOf, matches, plural, titleOf } from "../words";
import { Action, Filter, IconButton, LongList, once, Segments } from "./controls";

const KINDS = { all: "All", played: "Played", bin: "Bin" };
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Studies(): VNode {
  const [kind, filter] = [useSignal<keyof typeof KINDS>("all"), useSignal("")];
  const isBin = kind.value === "bin";
  const ofKind = [...studies.value.values()]
    .filter((it) => !!it.isInBin === isBin && (kind.value !== "played" || it.match))
    .sort((one, other) => other.changed - one.changed);
  const fits = ({ heading }: Study): boolean =>
    matches(filter.value, `${titleOf(heading)} ${detailsOf(heading)}`, heading.moves);
  const found = filter.value ? ofKind.filter(fits) : ofKind;
  const empty = (): void => {
    if (confirm("Delete all that is in the bin? That cannot be undone.")) void emptyBin();
  };
  return (
    <>
      <Segments label="Show" choices={KINDS} value={kind} />
      <Filter label={`${plural(ofKind.length, "study")}, kept in this browser`} value={filter} />
      <LongList
        label="Studies"
        items={found}
        row={(study) => <Row key={study.id} {...{ study }} />}
      />
      <div class="buttons">
        {isBin ? (
          <Action act={empty} isIdle={ofKind.length === 0}>
            Empty the bin
          </Action>
        ) : (
          <Action act={exportAll} isIdle={studies.value.size === 0}>
            Export all
          </Action>
        )}
      </div>
    </>
  );
}

function Row({ study }: { study: Study }): VNode {
  const { id, heading, match, isInBin } = study;
  const isUnfinished = match && !heading.result && heading.black + heading.white !== "";
  const move = (): void => keep([{ ...study, isInBin: isInBin ? undefined : true }]);
  const pick = (): void => {
    if (isInBin) move();
    if (isUnfinished) resume(study);
    else open(id);
  };
  const discard = (): void => {
    move();
    if (id === shownId.value) show(newId());
  };
  return (
    <li>
      <button type="button" class="entry" aria-current={id === shownId.value} onClick={pick}>
        <bdi>{titleOf(heading)}</bdi>
        <small>
          <bdi>{detailsOf(heading)}</bdi> · {isUnfinished && "unfinished · "}
          {when.format(study.changed)}
        </small>
      </button>
      {isInBin ? (
        <IconButton icon="undo" label="Restore" onClick={once(move)} />
      ) : (
        <IconButton icon="bin" label="Move to the bin" onClick={once(discard)} />
      )}
    </li>
  );
}
