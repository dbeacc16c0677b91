/** What every screen has: the players, the board and its buttons, and the cards beside them. */

import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Colour, Game, Heading, Move } from "../../engine/requests";
import { discNumber, positionsOf } from "../games";
import { isNumbered, isTurned } from "../state/mode";
import { notice, warn } from "../state/notices";
import { NAMES, news, outcome, playerName } from "../words";
import { Board, type Marks } from "./board";
import { IconButton } from "./controls";

interface TableProps {
  /** Up to the position that is shown. */
  game: Game;
  heading: Heading | null;
  marks?: Marks;
  /** What the board shows, if that is not the game, and the way back. */
  aside?: { words: string; back: () => void; way?: string };
  /** It takes the place of the opening's name. */
  ending?: string;
  /** Without it no move can be made now, and the cards say why. */
  onMove?: (move: Move) => void;
  /** The buttons below the board. */
  children?: ComponentChildren;
}

export function Table({
  game,
  heading,
  marks,
  aside,
  ending,
  onMove,
  children,
}: TableProps): VNode {
  const positions = useMemo(() => positionsOf(game), [game.start, String(game.moves)]);
  const position = positions.at(-1) ?? positions[0];
  const legal = onMove ? position.legal : [];
  const numbers = new Map(
    game.moves.map((it, at) => [it, discNumber(positions[at + 1] ?? position)]),
  );

  const tryMove = (move: Move): boolean => {
    const isLegal = legal.includes(move);
    if (isLegal) {
      notice.value = null;
      onMove?.(move);
    } else if (legal.length > 0) {
      warn(`${move} is not a legal move. ${NAMES[position.mover]} can play ${legal.join(", ")}.`);
    }
    return isLegal;
  };
  const typeMove = (event: SubmitEvent & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    const move = String(new FormData(event.currentTarget).get("move")).normalize("NFKC").trim();
    if (move && tryMove(move.toLowerCase())) event.currentTarget.reset();
  };
  const turn = (): void => {
    isTurned.value = !isTurned.value;
  };

  const player = (colour: Colour): VNode => (
    <div class={`player ${colour}${position.mover === colour && !position.over ? " to-move" : ""}`}>
      <span class={`count ${colour}`}>{position.discs[colour]}</span>
      <bdi class="name">{playerName(heading, colour)}</bdi>
    </div>
  );
  const passed = game.moves.at(-1) === "pass" && `${NAMES[position.mover]} moves again`;
  const standing = position.over ? outcome(position) : ending || passed || position.opening;

  return (
    <section class={aside ? "table aside" : "table"} aria-label="Game">
      <div class="players">
        {player("black")}
        {player("white")}
      </div>
      <Board
        cells={position.text}
        mover={position.mover}
        last={game.moves.findLast((move) => move !== "pass")}
        numbers={isNumbered.value ? numbers : undefined}
        onPick={tryMove}
        {...{ legal, marks }}
      />
      <div class="where">
        {aside && <b>{aside.words}</b>}
        <span class="standing">{standing}</span>
        {legal[0] === "pass" && (
          <button type="button" class="primary" onClick={() => tryMove("pass")}>
            Pass
          </button>
        )}
        {aside && (
          <button type="button" title="Esc" onClick={aside.back}>
            {aside.way ?? "Back to the game"}
          </button>
        )}
      </div>
      <div class="below">
        {children}
        <IconButton icon="turn" label="Turn the board" onClick={turn} />
        <form onSubmit={typeMove}>
          <input
            name="move"
            aria-label="Type a move"
            placeholder="Type a move"
            autocomplete="off"
            autocapitalize="none"
            spellcheck={false}
            maxLength={8}
          />
        </form>
      </div>
      <p class="unseen" role="status">
        {news(game.moves, position)}
      </p>
    </section>
  );
}

interface SteppersProps {
  step: (plies: number) => void;
  isFirst: boolean;
  isLast: boolean;
}

export function Steppers({ step, isFirst, isLast }: SteppersProps): VNode {
  return (
    <>
      <IconButton
        icon="first"
        label="First position"
        isIdle={isFirst}
        onClick={() => step(-Infinity)}
      />
      <IconButton icon="back" label="Back" isIdle={isFirst} onClick={() => step(-1)} />
      <IconButton icon="forward" label="Forward" isIdle={isLast} onClick={() => step(1)} />
      <IconButton
        icon="last"
        label="Last position"
        isIdle={isLast}
        onClick={() => step(Infinity)}
      />
    </>
  );
}

/** It scrolls by itself, so that the board stays in view. */
export function Panel({ children }: { children: ComponentChildren }): VNode {
  return <div class="panel">{children}</div>;
}

/** Brings the first card into view, after a click further down has changed what it says. */
export function scrollToTop(): void {
  document.querySelector(".panel")?.scrollTo(0, 0);
}
