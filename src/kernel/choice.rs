//! The kernels by name.

use std::fmt;
use std::str::FromStr;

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

impl KernelChoice {
    /// Every choice, whether or not this CPU can run it.
    pub const ALL: &[Self] =
        &[Self::Auto, Self::Portable, Self::Avx2, Self::Avx512, Self::Neon, Self::Simd128];

    /// The word that stands for it in options.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
        }
    }
}

impl fmt::Display for KernelChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for KernelChoice {
    type Err = ParseKernelError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = Self::ALL.iter().find(|choice| choice.name().eq_ignore_ascii_case(text));
        named.copied().ok_or(ParseKernelError)
    }
}

/// Text that names no [`KernelChoice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected auto, portable, avx2, avx512, neon or simd128")]
#[non_exhaustive]
pub struct ParseKernelError;

/// A kernel that was asked for by name, and that this CPU cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this CPU cannot run the {0} kernel; use --kernel auto")]
pub struct UnsupportedKernel(pub KernelChoice);
