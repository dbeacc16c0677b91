//! How generic code is compiled for the instruction set of its kernel.
#![allow(unsafe_code)]

/// One use of [`accelerate!`], with a function for each instruction set.
pub(crate) trait CallSite {
    /// For what every CPU of the target has.
    fn baseline<R>(code: impl FnOnce() -> R) -> R;

    /// # Safety
    /// The CPU must have all that `Avx2::detect` asks for.
    #[cfg(target_arch = "x86_64")]
    unsafe fn avx2<R>(code: impl FnOnce() -> R) -> R;

    /// # Safety
    /// The CPU must have all that `Avx512::detect` asks for.
    #[cfg(target_arch = "x86_64")]
    unsafe fn avx512<R>(code: impl FnOnce() -> R) -> R;
}

/// `accelerate!(kernel, || ...)` runs the closure in a function that is compiled for the kernel.
///
/// Only what is inlined there gains, so mark the helpers that it calls `#[inline(always)]`. A
/// recursive function wraps its own body. This is a macro so that the compiled function has its
/// caller's name in a profile.
macro_rules! accelerate {
    ($kernel:expr, $($closure:tt)+) => {{
        struct Site;
        #[allow(unsafe_code)]
        impl $crate::kernel::CallSite for Site {
            #[inline]
            fn baseline<R>(code: impl FnOnce() -> R) -> R {
                code()
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
            unsafe fn avx2<R>(code: impl FnOnce() -> R) -> R {
                code()
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512vl,avx512cd,avx512bw,avx512dq")]
            #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
            unsafe fn avx512<R>(code: impl FnOnce() -> R) -> R {
                code()
            }
        }
        $crate::kernel::Kernel::run_at($kernel, Site, #[inline(always)] $($closure)+)
    }};
}
pub(crate) use accelerate;
