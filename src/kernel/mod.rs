//! The few operations that decide the engine's speed, once for each instruction set.
//!
//! A kernel is a zero-sized token, and holding one proves that the CPU can run it. Searches are
//! generic over the token, so the instruction set is chosen once per search and never per node.
//! [`Portable`] is safe code and defines the right answer for the others.
//!
//! [`geometry`] lays the board out in bits, and [`rules`] derives moves and flips from that.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod call_site;
mod choice;
pub(crate) mod geometry;
pub(crate) mod layers;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
mod rules;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(test)]
mod tests;

pub(crate) use call_site::{CallSite, accelerate};
pub use choice::KernelChoice;
use layers::{Head, Lanes, PackedRow, Terms};
pub(crate) use portable::Portable;

/// The operations that each instruction set provides. All give the same results on every kernel.
pub(crate) trait Kernel: Copy + Send + Sync + 'static {
    /// Runs `code` in the function of `site` for this instruction set. Use [`accelerate!`].
    #[inline(always)]
    fn run_at<S: CallSite, R>(self, _site: S, code: impl FnOnce() -> R) -> R {
        S::baseline(code)
    }

    /// The squares where `mover` may play.
    fn moves(self, mover: u64, opponent: u64) -> u64;

    /// The discs that `mover` flips by playing on the empty `square`; none if that is illegal.
    fn flips(self, mover: u64, opponent: u64, square: usize) -> u64;

    /// The discs that a legal move flips, and the squares where the opponent may then play.
    #[inline(always)]
    fn flips_and_replies(self, mover: u64, opponent: u64, square: usize) -> [u64; 2] {
        let flips = self.flips(mover, opponent, square);
        [flips, self.moves(opponent ^ flips, mover ^ flips ^ 1 << square)]
    }

    /// The sum of two rows, in bytes that saturate.
    fn add_rows(self, row: PackedRow, other: PackedRow) -> PackedRow;

    /// The exact sum of two rows.
    fn widen_sum(self, row: PackedRow, other: PackedRow) -> Lanes;

    /// `sums` with `more` added.
    fn add_lanes(self, sums: Lanes, more: Lanes) -> Lanes;

    /// `squares` with the rounded squares of the positive `sums` added, up to the largest number.
    fn add_squares(self, squares: Lanes, sums: Lanes) -> Lanes;

    /// The output of `head`. All arithmetic wraps, so no weights can make kernels disagree or panic.
    fn apply(self, head: &Head, terms: &Terms) -> i32;

    /// The sum of the products of `weights` and `terms`, which wraps too.
    fn weigh(self, weights: &Terms, terms: &Terms) -> i32;
}

/// Starts to load the cache line of `value`. It is only a hint.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 CPU has the instruction, and it changes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    #[allow(unsafe_code)]
    // SAFETY: as above, for every 64-bit ARM CPU.
    unsafe {
        let address = std::ptr::from_ref(value);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
    }
    let _ = value;
}

/// Work that is generic over the kernel, which a closure cannot be.
pub(crate) trait KernelTask {
    type Output;

    fn run<K: Kernel>(self, kernel: K) -> Self::Output;
}

/// A kernel that this CPU can run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AnyKernel {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(neon::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(simd128::Simd128),
}

impl AnyKernel {
    /// Every kernel that this CPU can run, slowest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        [
            Some(Self::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Self::Neon(neon::Neon)),
            #[cfg(target_feature = "simd128")]
            Some(Self::Simd128(simd128::Simd128)),
        ]
        .into_iter()
        .flatten()
    }

    pub(crate) fn fastest() -> Self {
        Self::available().last().unwrap_or(Self::Portable(Portable))
    }

    /// None if this CPU cannot run it.
    pub(crate) fn chosen(choice: KernelChoice) -> Option<Self> {
        match choice {
            KernelChoice::Auto => Some(Self::fastest()),
            _ => Self::available().find(|kernel| kernel.name() == choice),
        }
    }

    pub(crate) fn name(self) -> KernelChoice {
        match self {
            Self::Portable(_) => KernelChoice::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => KernelChoice::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => KernelChoice::Avx512,
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Self::Neon(_) => KernelChoice::Neon,
            #[cfg(target_feature = "simd128")]
            Self::Simd128(_) => KernelChoice::Simd128,
        }
    }

    pub(crate) fn run<T: KernelTask>(self, task: T) -> T::Output {
        match self {
            Self::Portable(kernel) => task.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(kernel) => task.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(kernel) => task.run(kernel),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Self::Neon(kernel) => task.run(kernel),
            #[cfg(target_feature = "simd128")]
            Self::Simd128(kernel) => task.run(kernel),
        }
    }
}
