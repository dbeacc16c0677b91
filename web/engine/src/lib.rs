//! The library as a WebAssembly module. `web/src/engine/wasm.ts` is the other side of it.

mod host;

mod games;
mod openings;
mod searches;

mod studies;

mod requests;
mod uci;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Obeys the UCI lines of the input.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn speak_uci() {
    host::tell_of_panics();
    uci::obey_input();
}

/// Answers the page's request, which is the input.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    host::tell_of_panics();
    requests::answer_input();
}
