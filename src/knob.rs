use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
static K: [AtomicI32; 96] = [const { AtomicI32::new(0) }; 96];
#[inline(always)]
pub(crate) fn k(i: usize, default: i32) -> i32 {
    default + K[i].load(Relaxed)
}
pub(crate) fn init() {
    for pair in std::env::var("K").unwrap_or_default().split(',').filter(|p| !p.is_empty()) {
        let (i, v) = pair.split_once('=').unwrap();
        K[i.parse::<usize>().unwrap()].store(v.parse().unwrap(), Relaxed);
    }
}
pub(crate) fn set(s: &str) {
    K.iter().for_each(|k| k.store(0, Relaxed));
    for pair in s.split(',').filter(|p| !p.is_empty()) {
        let (i, v) = pair.split_once('=').unwrap();
        K[i.parse::<usize>().unwrap()].store(v.parse().unwrap(), Relaxed);
    }
}
