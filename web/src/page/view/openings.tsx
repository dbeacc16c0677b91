import type { VNode } from "preact";
import type { Continuation, Move } from "../../engine/requests";
import {
  bookName,
  chooseBook,
  continuations,
  counted,
  PLAYED_AS,
  playedAs,
  player,
} from "../state/openings";
import { play } from "../state/study";
import { plural, signed } from "../words";
import type { Mark, Marks } from "./board";
import { Files } from "./chooser";
import { Action, Card, Figures, FileButton, Select, Text } from "./controls";
import { DrillSettings } from "./drill";
import { scoreMark } from "./study";

const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;

export function openingMarks(): Marks {
  const { moves } = continuations.value;
  const top = Math.max(...moves.map(({ score }) => score ?? -Infinity));
  const mark = ({ move, score, exact, games, name }: Continuation): [Move, Mark] => {
    const scored: Mark =
      score === null
        ? { text: "", tone: "poor", words: "" }
        : scoreMark(score, exact, top, score === top);
    const words = [scored.words, name, games && plural(games, "game")].filter(Boolean).join(", ");
    return [move, { ...scored, words, note: games ? `${games}×` : undefined }];
  };
  return new Map(moves.filter(isKnown).map(mark));
}

function isKnown({ score, games, name }: Continuation): boolean {
  return score !== null || games > 0 || name !== null;
}

function Row({
  move,
  score,
  exact,
  name,
  games,
  wins,
  draws,
  losses,
  players,
}: Continuation): VNode {
  const decided = wins + draws + losses;
  const names = players.map(({ name, games }) => `${name} (${games})`).join(", ");
  return (
    <tr>
      <th scope="row">
        <button type="button" class="link" onClick={() => play(move)}>
          {move}
        </button>{" "}
        {name}
        {names && <small title={names}>{names}</small>}
      </th>
      <td>{score === null ? "–" : signed(score, exact)}</td>
      <td>{games || "–"}</td>
      <td>{decided ? percent(wins + draws / 2, decided) : "–"}</td>
    </tr>
  );
}

export function Openings(): VNode {
  const moves = continuations.value.moves.filter(isKnown);
  const { games, isAll } = counted.value;
  const name = (text: string): void => {
    player.value = text;
  };
  return (
    <>
      <Card title="Openings" aside={`${plural(games, "game")}${isAll ? "" : " so far"}`}>
        {moves.length > 0 ? (
          <Figures
            label="Known moves"
            columns={["Move, and who played it", "Book", "Games", "Scored"]}
          >
            {moves.map((it) => (
              <Row key={it.move} {...it} />
            ))}
          </Figures>
        ) : (
          <p class="quiet">Neither the book nor these games have this position.</p>
        )}
      </Card>
      <DrillSettings />
      <Card title="Sources">
        <div class="fields">
          <Files label="Games" none="My studies" />
          <Text label="Player" text={player.value} onText={name} />
          <Select label="Playing" choices={PLAYED_AS} value={playedAs} />
        </div>
        <p class="quiet">
          Open a file of games to count them. The book is{" "}
          <bdi>{bookName.value || "the built-in one"}</bdi>.
        </p>
        <div class="buttons small">
          <FileButton onFiles={([file]) => chooseBook(file)}>Open a book or repertoire…</FileButton>
          {bookName.value && <Action act={() => void chooseBook()}>Use the built-in book</Action>}
        </div>
      </Card>
    </>
  );
}
