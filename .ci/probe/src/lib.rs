//! Searches for `search.mjs` to call in WebAssembly.
#![cfg(feature = "outflank")]

use std::time::Duration;

use outflank::{Algorithm, Engine, KernelChoice, Limits, Options, Position, Report};

fn search(change: impl FnOnce(&mut Options), position: Position, limits: Limits) -> Report {
    let mut options = Options::default();
    options.hash_mb = 16;
    change(&mut options);
    Engine::new(options).unwrap().search(position, limits)
}

/// The nodes of a search from the start to `depth`.
#[unsafe(no_mangle)]
pub extern "C" fn nodes_to_depth(depth: u32, simd: bool) -> u64 {
    let kernel = if simd { KernelChoice::Simd128 } else { KernelChoice::Portable };
    search(|options| options.kernel = kernel, Position::START, Limits::default().depth(depth)).nodes()
}

/// Whether an endgame gets its known answer, though more threads are asked for than there are.
#[unsafe(no_mangle)]
pub extern "C" fn solves() -> bool {
    let endgame = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";
    let report = search(|options| options.threads = 2, endgame.parse().unwrap(), Limits::solve());
    report.is_proven() && report.best_move() == "b7".parse().ok()
}

/// Whether a search that only the clock can stop finds a move.
#[unsafe(no_mangle)]
pub extern "C" fn moves_in_time(mcts: bool) -> bool {
    let algorithm = if mcts { Algorithm::Mcts } else { Algorithm::Alphabeta };
    let limits = Limits::default().move_time(Duration::from_millis(100));
    search(|options| options.algorithm = algorithm, Position::START, limits).best_move().is_some()
}
