//! The recipe of the embedded book, here at a toy size:
//! `cargo run --release --example build_book target/book-work 700 3`
//!
//! The arguments are a folder, the positions and the depth; the embedded book has 28000 and 20. The
//! folder keeps each step's book, so the same command goes on after a stop. The last is `book.bin`.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, fs, thread};

use outflank::book::Book;
use outflank::book_tools::{BookBuild, BookFile, Roots};
use outflank::progress::Observer;
use outflank::storage::Destination;
use outflank::{Engine, Game, Limits, Options};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const NAMED_OPENINGS: &str = include_str!("../src/book/openings.txt");
const SCOUT_DEPTH: u32 = 12;

/// This many sevenths of the positions go to the main lines from the start, which people play.
const MAIN_SEVENTHS: usize = 5;
/// Their number after each round, in percent. The last extends the lines that only deep searches
/// showed to be best. Its positions cost two searches each, since their parents need another.
const ROUNDS: [usize; 2] = [92, 100];

/// The others follow good play from every opening of this length that is so many discs from even,
/// as engines are made to. They stray little, so those lines are long and narrow.
const OPENING_PLIES: usize = 5;
const OPENING_MARGIN: f64 = 4.0;
const NARROW_MOVE_COST: f64 = 0.15;
/// A step adds at most one move to each line.
const NARROW_STEPS: usize = 40;

/// A score comes from a single search at the end of the best line, which may be a disc off. So after
/// each of White's two sound replies that line is searched this much deeper, until it ends in a solve.
const FURTHER: u32 = 8;
const SOUND_REPLIES: [&str; 2] = ["f5d6", "f5f6"];
/// That may show another line to be best. At most one is followed for so many positions.
const POSITIONS_PER_BEST_LINE: usize = 200;

struct Recipe {
    folder: PathBuf,
    positions: usize,
    depth: u32,
}

fn main() -> Result<()> {
    let [_, folder, positions, depth] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: build_book FOLDER POSITIONS DEPTH".into());
    };
    let folder = PathBuf::from(folder).join(format!("{positions}-at-{depth}"));
    fs::create_dir_all(&folder)?;
    let recipe = Recipe { folder, positions: positions.parse()?, depth: depth.parse()? };

    let mut book = recipe.narrow_lines(recipe.main_lines()?)?;
    for opening in SOUND_REPLIES {
        book = recipe.best_lines(book, opening)?;
    }
    let (path, summary) = (recipe.folder.join("book.bin"), book.summary());
    Destination::claim(&path, true)?.write(Book::merged([&*book]).to_bytes())?;
    println!("{}: {summary:?}", path.display());
    assert!(summary.positions >= recipe.positions && summary.open == 0);
    assert!(summary.depths.is_some_and(|[least, _]| least == recipe.depth));
    Ok(())
}

impl Recipe {
    fn main_lines(&self) -> Result<Arc<Book>> {
        // Every opening that has a name is in the book, however bad it is.
        let mut roots = Roots::default();
        for line in NAMED_OPENINGS.lines() {
            roots.add_game(&line.split(' ').next().unwrap_or_default().parse()?, usize::MAX);
        }
        let mut book = self.build("named", BookBuild { roots, ..at_depth(self.scout_depth()) })?;
        for percent in ROUNDS {
            let outline = BookBuild {
                from: Some(book),
                positions: Some((self.main_positions() * percent).div_ceil(100)),
                scout_depth: Some(self.scout_depth()),
                outline: true,
                ..at_depth(self.depth)
            };
            let name = format!("main-{percent}");
            book = self.deepen_in_shards(&name, self.build(&name, outline)?)?;
        }
        Ok(book)
    }

    /// Searches of one thread, side by side, get the most out of the cores.
    fn deepen_in_shards(&self, name: &str, outline: Arc<Book>) -> Result<Arc<Book>> {
        let parts = Options::on_all_cores().threads;
        let deepen = |part| {
            let (from, shard) = (Some(outline.clone()), Some(format!("{part}/{parts}").parse()?));
            let build = BookBuild { from, shard, ..at_depth(self.depth) };
            self.build(&format!("{name}-{part}-of-{parts}"), build)
        };
        let shards = thread::scope(|scope| {
            let workers = Vec::from_iter((1..=parts).map(|part| scope.spawn(move || deepen(part))));
            let results = workers.into_iter().map(|worker| worker.join().expect("a build returns"));
            results.collect::<Result<Vec<_>>>()
        })?;
        Ok(Arc::new(Book::merged(shards.iter().map(|shard| &**shard))))
    }

    /// Only deep searches can choose a narrow line, since a shallow one often prefers another move.
    fn narrow_lines(&self, mut book: Arc<Book>) -> Result<Arc<Book>> {
        let (roots, main) = (self.even_openings()?, self.main_positions());
        for step in 1..=NARROW_STEPS {
            let build = BookBuild {
                from: Some(book),
                roots: roots.clone(),
                positions: Some(main + (self.positions - main) * step / NARROW_STEPS),
                move_cost: Some(NARROW_MOVE_COST),
                ..deep_on_all_cores(self.depth)
            };
            book = self.build("narrow", build)?;
        }
        Ok(book)
    }

    fn even_openings(&self) -> Result<Roots> {
        // The four first moves are mirror images.
        let mut games = vec!["f5".parse::<Game>()?];
        for _ in 1..OPENING_PLIES {
            let mut longer = Vec::new();
            for game in &games {
                for choice in game.position().legal_moves() {
                    let mut game = game.clone();
                    game.play(choice)?;
                    longer.push(game);
                }
            }
            games = longer;
        }
        let (mut engine, mut roots) = (Engine::new(Options::default())?, Roots::default());
        for game in games {
            let report =
                engine.search(game.position(), Limits::default().depth(self.scout_depth()));
            if report.score().discs().abs() <= OPENING_MARGIN {
                roots.add_game(&game, OPENING_PLIES);
            }
        }
        Ok(roots)
    }

    fn best_lines(&self, mut book: Arc<Book>, opening: &str) -> Result<Arc<Book>> {
        let deep = self.depth + FURTHER;
        for number in 0..self.positions / POSITIONS_PER_BEST_LINE {
            let (mut game, mut is_solved) = (opening.parse::<Game>()?, false);
            while let Some(best) = book.moves(game.position()).first() {
                is_solved = best.depth() >= game.position().empties();
                game.play(best.choice())?;
            }
            if is_solved {
                break;
            }
            let (mut roots, end) = (Roots::default(), game.position());
            roots.add_game(&Game::new(end), 0);
            let positions = Some(1 + end.empties().saturating_sub(deep) as usize);
            let line =
                BookBuild { roots, positions, move_cost: Some(0.0), ..deep_on_all_cores(deep) };
            let line = self.build(&format!("{opening}-line-{number}"), line)?;

            let from = Some(Arc::new(Book::merged([&*book, &*line])));
            book = self.build(
                &format!("{opening}-with-line-{number}"),
                BookBuild { from, ..deep_on_all_cores(self.depth) },
            )?;
        }
        Ok(book)
    }

    fn build(&self, name: &str, build: BookBuild) -> Result<Arc<Book>> {
        let file = BookFile::resume(&self.folder.join(name).with_extension("book"))?;
        let book = build.run(file, &Observer::default())?;
        eprintln!("{name}: {} positions", book.len());
        Ok(Arc::new(book))
    }

    fn main_positions(&self) -> usize {
        self.positions * MAIN_SEVENTHS / 7
    }

    fn scout_depth(&self) -> u32 {
        self.depth.min(SCOUT_DEPTH)
    }
}

fn at_depth(depth: u32) -> BookBuild {
    BookBuild { depth: Some(depth), ..BookBuild::default() }
}

/// The positions are chosen at the full depth too.
fn deep_on_all_cores(depth: u32) -> BookBuild {
    BookBuild { scout_depth: Some(depth), options: Options::on_all_cores(), ..at_depth(depth) }
}
