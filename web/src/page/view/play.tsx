import { batch } from "@preact/signals";
import type { VNode } from "preact";
import type { Move, TreeNode } from "../../engine/requests";
import { positionsOf } from "../games";
import {
  askForHint,
  CLOCKS,
  ELO_STEP,
  elo,
  game,
  HIGHEST_ELO,
  hint,
  isPersonsTurn,
  isUnderWay,
  lag,
  lastChoice,
  lose,
  minutes,
  OPENINGS,
  opening,
  path,
  play,
  played,
  position,
  rematch,
  SIDES,
  secondsLeft,
  side,
  startMatch,
  step,
  takeBack,
} from "../state/match";
import { tab } from "../state/mode";
import { failure } from "../state/notices";
import { shownId } from "../state/studies";
import {
  show,
  position as studied,
  heading as studiedHeading,
  path as studiedPath,
} from "../state/study";
import { resultInWords, signed } from "../words";
import type { Mark } from "./board";
import { Action, Card, Segments, Select, Slider } from "./controls";
import { MoveTree } from "./moves";
import { Panel, Steppers, scrollToTop, Table } from "./table";

export function Play(): VNode {
  const marks = new Map<Move, Mark>();
  if (hint.value && lag.value === 0) {
    const { move, score, exact } = hint.value;
    marks.set(move, { text: signed(score, exact), words: "hint", tone: "best" });
  }
  const [heading, isBack] = [played.value?.heading ?? null, lag.value > 0];
  return (
    <>
      <Table
        game={{ ...game.value, moves: path.value }}
        heading={heading}
        marks={marks}
        aside={isBack ? { words: "Earlier", back: (): void => step(Infinity) } : undefined}
        ending={isBack ? "" : resultInWords(heading?.result ?? "")}
        onMove={isPersonsTurn.value && !isBack ? play : undefined}
      >
        <Steppers step={step} isFirst={path.value.length === 0} isLast={!isBack} />
      </Table>
      <Panel>
        {played.value && <YourGame />}
        <NewGame />
      </Panel>
    </>
  );
}

function standing(): string {
  const { heading, match } = played.value ?? {};
  if (heading?.result) {
    const [winner, how = ""] = heading.result.split("+");
    if (winner === "0") return "A draw.";
    if (winner === match?.person[0]?.toUpperCase()) return "You won!";
    return { R: "You resigned.", T: "Your time ran out." }[how] ?? "Outflank won.";
  }
  if (!isPersonsTurn.value)
    return failure.value ? "Outflank has stopped." : "Outflank is thinking…";
  if (position.value.legal[0] === "pass") return "You have no move, and must pass.";
  if (hint.value) return `Try ${hint.value.move}.`;
  return game.value.moves.at(-1) === "pass" ? "Outflank had to pass. Your move." : "Your move.";
}

function Clock(): VNode | null {
  if (secondsLeft.value === undefined) return null;
  const seconds = Math.ceil(secondsLeft.value);
  return (
    <b class="clock" role="timer" aria-label="Your time">
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
    </b>
  );
}

function YourGame(): VNode {
  const { moves } = game.value;
  const node = (children: TreeNode[], move: Move): TreeNode[] => [
    { move, mark: null, comment: "", children },
  ];
  const root: TreeNode = {
    move: "",
    mark: null,
    comment: "",
    children: moves.reduceRight(node, []),
  };
  const review = (): void =>
    batch(() => {
      if (played.value) show(played.value.id, moves);
      tab.value = "review";
    });
  const isThinking = isUnderWay.value && !isPersonsTurn.value && !failure.value;
  return (
    <Card title="Your game" aside={<Clock />}>
      <p class="turn" role="status" data-thinking={isThinking}>
        {standing()}
      </p>
      <div class="buttons small">
        {isUnderWay.value ? (
          <>
            <Action act={askForHint} isIdle={!isPersonsTurn.value}>
              Hint
            </Action>
            <Action act={() => lose(false)}>Resign</Action>
          </>
        ) : (
          <>
            <Action isPrimary act={review}>
              Review this game
            </Action>
            <Action act={rematch}>Rematch</Action>
          </>
        )}
        <button type="button" aria-disabled={lastChoice.value < 0} onClick={takeBack}>
          Take back
        </button>
      </div>
      <MoveTree
        root={root}
        start={positionsOf({ ...game.value, moves: [] })[0]}
        length={moves.length}
        path={path.value}
        onPick={({ length }) => step(length - path.value.length)}
      />
    </Card>
  );
}

/** The least rating for each word. A random mover has 0. */
const RANKS = { "very strong": 2400, strong: 1500, casual: 700, gentle: 0 };

function inWords(rating: number): string {
  if (rating > HIGHEST_ELO) return "Full strength";
  return `${rating} · ${Object.entries(RANKS).find(([, least]) => rating >= least)?.[0]}`;
}

function NewGame(): VNode {
  const isOwn = studiedHeading.value.start !== null || studiedPath.value.length > 0;
  const isShown = shownId.value === played.value?.id && studied.value.text === position.value.text;
  const start = (from?: string): void => {
    startMatch(from);
    scrollToTop();
  };
  const top = ELO_STEP * (Math.floor(HIGHEST_ELO / ELO_STEP) + 1);
  return (
    <Card title="New game">
      <div class="buttons">
        <Action isPrimary={!isUnderWay.value} act={() => start()}>
          Start a game
        </Action>
        {isOwn && !isShown && !studied.value.over && (
          <Action act={() => start(studied.value.text)}>From the analysed position</Action>
        )}
      </div>
      <Slider label="Strength" inWords={inWords} range={[0, top]} step={ELO_STEP} value={elo} />
      <Segments label="Your colour" choices={SIDES} value={side} />
      <div class="fields pairs">
        <Select label="Opening" choices={OPENINGS} value={opening} />
        <Select label="Your clock" choices={CLOCKS} value={minutes} />
      </div>
    </Card>
  );
}
