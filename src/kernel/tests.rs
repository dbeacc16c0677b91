//! Each vector kernel against the portable one, and that against a walk over the squares.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::geometry::STEPS;
use super::layers::{Lanes, PackedRow, Row};
use super::{AnyKernel, Kernel, KernelChoice, KernelTask, Portable};

/// Boards of every density, most of which no game reaches.
fn random_boards() -> impl Iterator<Item = (u64, u64)> {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    (0..4000).map(move |round| {
        let mut dense = |draws: u32| (0..draws).fold(0, |mask, _| mask | rng.random::<u64>());
        let (occupied, opposing) = (dense(1 + round % 4), dense(1 + round % 3));
        (occupied & !opposing, occupied & opposing)
    })
}

/// Each run of one to seven discs with the mover's at its end, also those that wrap round an edge.
fn single_runs() -> impl Iterator<Item = (u64, u64)> {
    let steps = STEPS.into_iter().flat_map(|step| [step, 64 - step]);
    steps.flat_map(|step| (0..64 * 7).map(move |case| (step, case / 7, 1 + case % 7))).map(
        |(step, start, length)| {
            let nth = |nth| 1_u64.rotate_left(start + nth * step);
            (nth(length + 1), (1..=length).map(nth).sum())
        },
    )
}

fn boards() -> impl Iterator<Item = (u64, u64)> {
    random_boards().chain(single_runs())
}

fn empty_squares(mover: u64, opponent: u64) -> impl Iterator<Item = usize> {
    (0..64).filter(move |square| (mover | opponent) >> square & 1 == 0)
}

fn walked_flips(mover: u64, opponent: u64, square: usize) -> u64 {
    let mut flips = 0;
    for (right, below) in [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)] {
        let ray = (1..8)
            .map(|steps| (square as i32 % 8 + steps * right, square as i32 / 8 + steps * below))
            .take_while(|(column, row)| (0..8).contains(column) && (0..8).contains(row))
            .map(|(column, row)| 1_u64 << (8 * row + column));
        if ray.clone().find(|bit| opponent & bit == 0).is_some_and(|bit| mover & bit != 0) {
            flips |= ray.take_while(|bit| opponent & bit != 0).sum::<u64>();
        }
    }
    flips
}

#[test]
fn the_portable_kernel_follows_the_rules() {
    for (mover, opponent) in boards() {
        let mut moves = 0;
        for square in empty_squares(mover, opponent) {
            let flips = walked_flips(mover, opponent, square);
            assert_eq!(Portable.flips(mover, opponent, square), flips);
            moves |= u64::from(flips != 0) << square;
        }
        assert_eq!(Portable.moves(mover, opponent), moves);
    }
}

struct CompareWithPortable;

impl KernelTask for CompareWithPortable {
    type Output = ();

    fn run<K: Kernel>(self, kernel: K) {
        for (mover, opponent) in boards() {
            assert_eq!(kernel.moves(mover, opponent), Portable.moves(mover, opponent));
            for square in empty_squares(mover, opponent) {
                let expected = Portable.flips(mover, opponent, square);
                assert_eq!(kernel.flips(mover, opponent, square), expected);
                if expected != 0 {
                    let both = Portable.flips_and_replies(mover, opponent, square);
                    assert_eq!(kernel.flips_and_replies(mover, opponent, square), both);
                }
            }
        }
        let mut rng = Pcg64Mcg::seed_from_u64(2);
        for _ in 0..100 {
            let (mut head, mut terms) =
                (bytemuck::Zeroable::zeroed(), bytemuck::Zeroable::zeroed());
            rng.fill(bytemuck::bytes_of_mut(&mut head));
            rng.fill(bytemuck::bytes_of_mut(&mut terms));
            assert_eq!(kernel.apply(&head, &terms), Portable.apply(&head, &terms));
            let (inputs, small) =
                (terms.squares, std::array::from_fn(|_| rng.random_range(-500..2500)));
            for sums in [terms.sums, small] {
                assert_eq!(kernel.add_lanes(inputs, sums), Portable.add_lanes(inputs, sums));
                assert_eq!(kernel.add_squares(inputs, sums), Portable.add_squares(inputs, sums));
            }
            let weights = &head.direct_weights;
            assert_eq!(kernel.weigh(weights, &terms), Portable.weigh(weights, &terms));
            let [row, other] = rng.random::<[Row; 2]>().map(packed);
            assert_eq!(kernel.add_rows(row, other), Portable.add_rows(row, other));
            assert_eq!(kernel.widen_sum(row, other), Portable.widen_sum(row, other));
        }
    }
}

fn packed(row: Row) -> PackedRow {
    let [first, second] = bytemuck::cast(row);
    PackedRow::of_halves(&first, &second)
}

#[test]
fn packed_rows_add_up_lane_by_lane() {
    let [row, other]: [Row; 2] = Pcg64Mcg::seed_from_u64(3).random();
    let exact: Lanes = std::array::from_fn(|lane| i16::from(row[lane]) + i16::from(other[lane]));
    assert_eq!(Portable.widen_sum(packed(row), packed(other)), exact);
    let saturated = exact.map(|sum| sum.clamp(i8::MIN.into(), i8::MAX.into()) as i8);
    assert_eq!(Portable.add_rows(packed(row), packed(other)).row(), saturated);
}

#[test]
fn every_kernel_equals_the_portable_one() {
    for kernel in AnyKernel::available() {
        println!("checking the {} kernel", kernel.name());
        kernel.run(CompareWithPortable);
    }
}

#[test]
fn a_kernel_is_selected_exactly_when_the_cpu_has_it() {
    for choice in
        [KernelChoice::Portable, KernelChoice::Avx2, KernelChoice::Avx512, KernelChoice::Neon]
    {
        let available = AnyKernel::available().any(|kernel| kernel.name() == choice);
        let selected = AnyKernel::chosen(choice).map(AnyKernel::name);
        assert_eq!(selected, available.then_some(choice));
    }
}
