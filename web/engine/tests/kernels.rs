//! The kernels and their tests, without the rest of the engine.
#![allow(dead_code, unused_imports)]

#[path = "../../../src/choice.rs"]
mod choice;
#[path = "../../../src/kernel/mod.rs"]
mod kernel;

#[test]
fn there_is_a_vector_kernel_to_test() {
    assert_ne!(kernel::AnyKernel::fastest().name(), kernel::KernelChoice::Portable);
}
