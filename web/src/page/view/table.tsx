/** A game in progress: the players, the board, and a field to type moves in. */

import type { ComponentChildren, VNode } from "preact";
import type { Colour, Heading, Move, Position } from "../../engine/requests";
import { lastPlaced } from "../games";
import { notice, warn } from "../state/notices";
import { NAMES, news, outcome, playerName } from "../words";
import { Board, type Mark } from "./board";

interface TableProps {
  position: Position;
  /** The moves that led here. */
  path: Move[];
  heading: Heading | null;
  marks?: Map<Move, Mark>;
  /** Why no move can be made now, if none can. */
  obstacle?: string;
  onMove: (move: Move) => void;
  /** The buttons below the board. */
  children: ComponentChildren;
}

export function Table(props: TableProps): VNode {
  const { position, path, heading, marks, onMove, children } = props;
  const obstacle = position.over ? "The game is over." : props.obstacle;
  const legal = obstacle ? [] : position.legal;

  const tryMove = (move: Move): boolean => {
    const isLegal = legal.includes(move);
    if (isLegal) {
      notice.value = null;
      onMove(move);
    } else {
      const choices = `${NAMES[position.mover]} can play ${legal.join(", ")}.`;
      warn(obstacle ?? `${move} is not a legal move. ${choices}`);
    }
    return isLegal;
  };
  const typeMove = (event: SubmitEvent & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    const move = String(new FormData(event.currentTarget).get("move")).normalize("NFKC").trim();
    if (move && tryMove(move.toLowerCase())) event.currentTarget.reset();
  };

  const player = (colour: Colour): VNode => (
    <div class={`player ${colour}${position.mover === colour && !position.over ? " to-move" : ""}`}>
      <span class={`count ${colour}`}>{position.discs[colour]}</span>
      <bdi class="name">{playerName(heading, colour)}</bdi>
    </div>
  );
  const passed = path.at(-1) === "pass" && `${NAMES[position.mover]} moves again`;

  return (
    <section class="table" aria-label="Game">
      <div class="players">
        {player("black")}
        <span class="standing">
          {position.over ? outcome(position) : passed || position.opening}
        </span>
        {player("white")}
      </div>
      <Board
        cells={position.text}
        mover={position.mover}
        last={lastPlaced(path)}
        onPick={tryMove}
        {...{ legal, marks }}
      />
      <div class="below">
        {children}
        {legal[0] === "pass" && (
          <button type="button" class="primary" onClick={() => tryMove("pass")}>
            Pass
          </button>
        )}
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
        {news(path, position)}
      </p>
    </section>
  );
}
