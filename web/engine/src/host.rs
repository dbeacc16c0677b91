//! What the script that runs the module does for it.

#[allow(unsafe_code)]
mod imports {
    // Nothing here writes to the module's memory, so none of it can be misused.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Negative when the input is used up.
        pub(super) safe fn next_byte() -> i32;
        pub(super) safe fn post(text: *const u8, length: usize);
        pub(super) safe fn fail(text: *const u8, length: usize);
        pub(super) safe fn listen() -> u32;
    }
}

/// All input that has come since the last call.
pub(crate) fn input() -> Vec<u8> {
    std::iter::from_fn(|| u8::try_from(imports::next_byte()).ok()).collect()
}

pub(crate) fn post(text: &str) {
    imports::post(text.as_ptr(), text.len());
}

/// Lets the worker take its messages, while the module is suspended. Says whether any has come.
pub(crate) fn listen() -> bool {
    imports::listen() != 0
}

/// Without this a panic is a trap that names no cause.
pub(crate) fn tell_of_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        imports::fail(text.as_ptr(), text.len());
    }));
}
