/** Lists of moves: a study's tree, and a line of the engine's. */

import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Colour, Glyph, Judgement, Move, Position, TreeNode } from "../../engine/requests";
import { discNumber } from "../games";
import { dialog } from "../state/mode";
import { judgements } from "../state/review";
import {
  deleteFromHere,
  edit,
  goTo,
  heading,
  isInGame,
  mainGame,
  path,
  positions,
  tree,
} from "../state/study";
import { amount, detailsOf, GLYPHS, other } from "../words";
import { Action, Card, Dot, once } from "./controls";

/** Of the main line. Each side keeps to its own, also after a comment or a variation. */
const COLUMNS = 4;

interface ContinuationProps {
  label: string;
  moves: Move[];
  mover: Colour;
  /** How many of them the board shows. */
  shown?: number;
  onPick: (plies: number) => void;
}

export function Continuation({ label, moves, mover, shown, onPick }: ContinuationProps): VNode {
  return (
    <ol class="chips" aria-label={label}>
      {moves.map((move, index) => (
        <li key={index}>
          <button
            type="button"
            tabIndex={index ? -1 : 0}
            aria-current={index + 1 === shown}
            onClick={once(() => onPick(index + 1))}
          >
            <Dot colour={index % 2 ? other(mover) : mover} />
            {move}
          </button>
        </li>
      ))}
    </ol>
  );
}

interface ChipProps {
  number: number | null;
  colour: Colour;
  move: Move;
  mark?: Glyph | null;
  /** If a review blames it. */
  blamed?: Judgement;
  isCurrent: boolean;
  isStop?: boolean;
  onClick: () => void;
}

export function Chip({
  number,
  colour,
  move,
  mark,
  blamed,
  isCurrent,
  isStop,
  onClick,
}: ChipProps): VNode {
  const glyph = mark ?? blamed?.mark;
  const loss = blamed && amount(blamed.loss, blamed.exact);
  const text = `${number ?? ""} ${move}${glyph ?? ""}${loss ? `−${loss}` : ""}`;
  return (
    <button
      type="button"
      class={glyph ? GLYPHS[glyph] : undefined}
      aria-label={[text, colour, glyph && GLYPHS[glyph]].filter(Boolean).join(", ")}
      aria-current={isCurrent}
      // The arrow keys reach the others.
      tabIndex={isStop || isCurrent ? 0 : -1}
      onClick={onClick}
    >
      <small>{number}</small> <Dot colour={colour} />
      {move}
      {glyph && <b>{glyph}</b>}
      {loss && <i>−{loss}</i>}
    </button>
  );
}

interface TreeProps {
  root: TreeNode;
  start: Position;
  /** Of the game. Variations may go on from its end. */
  length: number;
  path: Move[];
  judgements?: Judgement[];
  onPick: (path: Move[]) => void;
}

export function MoveTree({ root, start, length, path, judgements, onPick }: TreeProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const current = String(path);
  useEffect(() => {
    // Only this box scrolls: `scrollIntoView` would push the card about the board out of sight.
    const chip = box.current?.querySelector<HTMLElement>("[aria-current=true]");
    box.current?.scrollTo(0, (chip?.offsetTop ?? 0) - box.current.clientHeight / 2);
  }, [current]);

  /** The line that starts with `first`, with the variations of its later moves inside it. */
  const line = (parent: TreeNode, first: number, before: Move[], isGame: boolean): VNode => {
    const items: VNode[] = [];
    const variations = (of: TreeNode, from: number, moves: Move[]): void => {
      for (let index = from; index < of.children.length; index++) {
        const key = `${moves.length} ${of.children[index]?.move}`;
        items.push(
          <li key={key} class="variation">
            {line(of, index, moves, false)}
          </li>,
        );
      }
    };
    let [above, index, moves] = [parent, first, before];
    for (let node = above.children[index]; node; node = above.children[0]) {
      if (isGame && moves.length === length) {
        variations(above, 0, moves);
        break;
      }
      const here = [...moves, node.move];
      const judged = isGame ? judgements?.[moves.length] : undefined;
      const discs = here.filter((move) => move !== "pass").length;
      items.push(
        <li key={moves.length} style={{ gridColumn: 1 + (moves.length % COLUMNS) }}>
          <Chip
            number={node.move === "pass" ? null : discNumber(start) + discs}
            colour={moves.length % 2 ? other(start.mover) : start.mover}
            move={node.move}
            mark={node.mark}
            blamed={judged?.mark && judged}
            isCurrent={String(here) === current}
            isStop={moves.length === 0}
            onClick={() => onPick(here)}
          />
        </li>,
      );
      if (node.comment)
        items.push(
          <li key={`${moves.length} said`} class="comment" dir="auto">
            {node.comment}
          </li>,
        );
      if (isGame || moves !== before) variations(above, 1, moves);
      [above, index, moves] = [node, 0, here];
    }
    return (
      <ol class={isGame ? "chips moves" : "chips"} aria-label={isGame ? "Main line" : "Variation"}>
        {items}
      </ol>
    );
  };
  return (
    <div class="tree" ref={box}>
      {root.comment && (
        <p class="comment" dir="auto">
          {root.comment}
        </p>
      )}
      {line(root, 0, [], true)}
    </div>
  );
}

export function StudyMoves(): VNode {
  const { length } = mainGame.value.moves;
  const describe = (): void => {
    dialog.value = "Details";
  };
  const { title } = heading.value;
  const about = (
    <>
      <bdi class="about">
        {length > 0 ? `${title && `${title} · `}${detailsOf(heading.value)}` : title}
      </bdi>
      <button type="button" class="link" onClick={describe}>
        Details
      </button>
    </>
  );
  return (
    <Card title="Moves" aside={about}>
      <MoveTree
        root={tree.value}
        start={positions.value[0]}
        length={length}
        path={path.value}
        judgements={judgements.value}
        onPick={goTo}
      />
      {length === 0 ? (
        <p class="quiet">Play a move on the board, or paste a game.</p>
      ) : (
        <div class="buttons small">
          <Action act={deleteFromHere} isIdle={path.value.length === 0}>
            Delete from here
          </Action>
          {!isInGame.value && <Action act={() => edit("promote")}>Make this the main line</Action>}
        </div>
      )}
    </Card>
  );
}
