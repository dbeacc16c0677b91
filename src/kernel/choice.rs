//! The kernels by name.

use crate::choice::named_choices;

/// The instruction set that searches use. All give the same results, at different speeds.
///
/// ```
/// use outflank::KernelChoice;
///
/// assert_eq!("AVX2".parse(), Ok(KernelChoice::Avx2));
/// assert_eq!(KernelChoice::default().to_string(), "auto");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KernelChoice {
    /// The fastest that the CPU can run.
    #[default]
    Auto,
    /// Plain Rust, which runs everywhere.
    Portable,
    /// For x86-64 CPUs with AVX2.
    Avx2,
    /// For x86-64 CPUs with AVX-512.
    Avx512,
    /// For 64-bit ARM CPUs.
    Neon,
    /// For WebAssembly that is compiled with the target feature `simd128`.
    Simd128,
}

named_choices!(KernelChoice {
    Auto => "auto",
    Portable => "portable",
    Avx2 => "avx2",
    Avx512 => "avx512",
    Neon => "neon",
    Simd128 => "simd128",
});
