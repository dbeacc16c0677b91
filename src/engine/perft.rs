//! Counts the leaves of the game tree, to check and time the move generator.

use super::error::EngineError;
use crate::board::{Board, Position};
use crate::kernel::{AnyKernel, Kernel, KernelChoice, KernelTask, accelerate};

/// The leaves `depth` plies below `position`, and the kernel that counted them. A pass
/// is a ply, and a finished game is one leaf.
///
/// # Errors
/// If this CPU cannot run the `kernel`.
pub fn perft(
    position: Position,
    depth: u32,
    kernel: KernelChoice,
) -> Result<(u64, KernelChoice), EngineError> {
    let kernel = AnyKernel::chosen(kernel).ok_or(EngineError::Kernel(kernel))?;
    Ok((kernel.run(Perft { board: position.board(), depth }), kernel.name()))
}

struct Perft {
    board: Board,
    depth: u32,
}

impl KernelTask for Perft {
    type Output = u64;

    fn run<K: Kernel>(self, kernel: K) -> u64 {
        if self.depth == 0 { 1 } else { leaves(kernel, self.board, self.depth) }
    }
}

fn leaves<K: Kernel>(kernel: K, board: Board, depth: u32) -> u64 {
    accelerate!(kernel, || {
        let moves = board.moves(kernel);
        if depth == 1 {
            return u64::from(moves.len().max(1));
        }
        if moves.is_empty() {
            let over = board.pass().moves(kernel).is_empty();
            return if over { 1 } else { leaves(kernel, board.pass(), depth - 1) };
        }
        let mut count = 0;
        for square in moves {
            count += leaves(kernel, board.play(kernel, square), depth - 1);
        }
        count
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_counts_the_known_leaves() {
        let known = [1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800];
        for kernel in AnyKernel::available() {
            for (depth, count) in (0..).zip(known) {
                assert_eq!(kernel.run(Perft { board: Board::START, depth }), count);
            }
        }
    }
}
