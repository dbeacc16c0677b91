//! What an engine's options make it load and allocate.

use std::io;
use std::sync::Arc;

use super::{Algorithm, EngineError, Options};
use crate::board::stability::Stability;
use crate::book::Book;
use crate::eval::Weights;
use crate::eval::features::Extractor;
use crate::kernel::AnyKernel;
use crate::mcts::Tree;
use crate::platform::memory;
use crate::search::Memory;

/// All but the weights, which can be loaded meanwhile.
pub(super) struct Parts {
    pub kernel: AnyKernel,
    pub memory: Memory,
    pub tree: Option<Tree>,
    pub book: Option<Arc<Book>>,
}

impl Parts {
    pub(super) fn new(options: &Options) -> Result<Self, EngineError> {
        options.check()?;
        let (kernel, (memory, tree)) = (select_kernel(options)?, allocate(options)?);
        // The first search would otherwise build these tables, on its own clock.
        Stability::get();
        Extractor::get();
        Ok(Self { kernel, memory, tree, book: options.book.load()? })
    }
}

pub(super) fn select_kernel(options: &Options) -> Result<AnyKernel, EngineError> {
    AnyKernel::chosen(options.kernel).ok_or(EngineError::Kernel(options.kernel))
}

pub(super) fn load_weights(options: &Options) -> Result<Arc<Weights>, EngineError> {
    let Some(path) = &options.weights else { return Ok(Weights::embedded()) };
    Weights::read(path)
        .map(Arc::new)
        .map_err(|cause| EngineError::Weights { path: path.clone(), cause })
}

/// The system would grant a block larger than the memory, and kill the process once it is used.
pub(super) fn allocate(options: &Options) -> Result<(Memory, Option<Tree>), EngineError> {
    let refusal = |cause| EngineError::Memory { megabytes: options.hash_mb, cause };
    let limit = memory::limit_in_bytes().map_or(u64::MAX, |bytes| bytes >> 20);
    if options.hash_mb as u64 >= limit {
        let cause = format!("there are only {limit} MB of memory");
        return Err(refusal(io::Error::new(io::ErrorKind::OutOfMemory, cause)));
    }
    let tree =
        (options.algorithm == Algorithm::Mcts).then(|| Tree::new(options.hash_mb)).transpose();
    let both = tree.and_then(|tree| Ok((Memory::new(options.hash_mb)?, tree)));
    both.map_err(refusal)
}
