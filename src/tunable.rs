//! The numbers that are tuned by games or by nodes.
//!
//! Each is declared once, by [`tunables!`], beside the code that uses it. It is a constant, except
//! in a build with the feature `tunable`: there it is a UCI option, for the whole process.

use std::marker::PhantomData;
#[cfg(feature = "tunable")]
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::score::Estimate;

/// Declares each `NAME: Type = value, least..=most;`. An [`Estimate`] is given in discs.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident: $unit:ty = $value:literal, $least:literal..=$most:literal;)*) => {
        $(
            $(#[$doc])*
            #[cfg(not(feature = "tunable"))]
            const $name: crate::tunable::Tunable<$unit> = crate::tunable::Tunable::new($value as f64);
            #[cfg(feature = "tunable")]
            static $name: crate::tunable::Tunable<$unit> = crate::tunable::Tunable::new($value as f64);
        )*

        #[cfg(feature = "tunable")]
        pub(crate) static PARAMETERS: &[crate::tunable::Parameter] =
            &[$($name.parameter(stringify!($name), $least as f64, $most as f64)),*];
    };
}
pub(crate) use tunables;

/// A tuned number that is read as a `T`.
pub(crate) struct Tunable<T> {
    #[cfg(not(feature = "tunable"))]
    value: f64,
    #[cfg(feature = "tunable")]
    bits: AtomicU64,
    unit: PhantomData<T>,
}

impl<T: Unit> Tunable<T> {
    pub(crate) const fn new(value: f64) -> Self {
        Self {
            #[cfg(not(feature = "tunable"))]
            value,
            #[cfg(feature = "tunable")]
            bits: AtomicU64::new(value.to_bits()),
            unit: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> T {
        T::of(cfg_select! {
            feature = "tunable" => f64::from_bits(self.bits.load(Relaxed)),
            _ => self.value,
        })
    }

    #[cfg(feature = "tunable")]
    pub(crate) const fn parameter(
        &'static self,
        name: &'static str,
        least: f64,
        most: f64,
    ) -> Parameter {
        Parameter { name, is_whole: T::IS_WHOLE, least, most, bits: &self.bits }
    }
}

/// A type that a tuned number can have.
pub(crate) trait Unit {
    #[cfg(feature = "tunable")]
    const IS_WHOLE: bool;

    fn of(value: f64) -> Self;
}

macro_rules! units {
    ($($unit:ty, $is_whole:literal, $of:expr;)*) => {$(
        impl Unit for $unit {
            #[cfg(feature = "tunable")]
            const IS_WHOLE: bool = $is_whole;

            #[inline(always)]
            fn of(value: f64) -> Self {
                $of(value)
            }
        }
    )*};
}
units! {
    i32, true, |value| value as i32;
    u32, true, |value| value as u32;
    f64, false, |value| value;
    Estimate, false, Estimate::from_discs;
}

/// A tuned number of the search, as a tuner sees it.
#[cfg(feature = "tunable")]
#[derive(Debug)]
pub struct Parameter {
    /// That of its constant and of its UCI option.
    pub name: &'static str,
    /// Whether it is rounded to a whole number.
    pub is_whole: bool,
    /// Its lowest value.
    pub least: f64,
    /// Its highest value.
    pub most: f64,
    bits: &'static AtomicU64,
}

#[cfg(feature = "tunable")]
impl Parameter {
    /// The value in force.
    pub fn get(&self) -> f64 {
        f64::from_bits(self.bits.load(Relaxed))
    }

    /// Changes it for every engine of this process, unless `value` is out of its range.
    #[must_use]
    pub fn set(&self, value: f64) -> bool {
        let fits = (self.least..=self.most).contains(&value);
        if fits {
            self.bits.store(if self.is_whole { value.round() } else { value }.to_bits(), Relaxed);
        }
        fits
    }
}

/// Its line of an SPSA run, with a step of a tenth of its range.
#[cfg(feature = "tunable")]
impl std::fmt::Display for Parameter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const LEARNING_RATE: f64 = 0.01;
        let (Self { name, least, most, .. }, value) = (self, self.get());
        let (kind, least_step) = if self.is_whole { ("int", 1.0) } else { ("float", 0.0) };
        let step = ((most - least) / 10.0).max(least_step);
        write!(f, "{name}, {kind}, {value}, {least}, {most}, {step:.3}, {LEARNING_RATE}")
    }
}
