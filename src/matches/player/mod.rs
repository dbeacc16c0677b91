//! The kinds of engine that can play in a match.

mod gtp_clock;
mod interface;
mod process;
mod uci_option;

mod connection;

mod built_in;
mod function;
mod gtp;
mod nboard;
mod uci;

use super::config::EngineProtocol;
use super::context::EngineContext;
pub(super) use interface::{Answer, EngineFault, MatchPlayer, MoveRequest};

pub(super) fn start(context: EngineContext<'_>) -> Result<Box<dyn MatchPlayer + '_>, EngineFault> {
    if let Some(function) = &context.config.function {
        return Ok(Box::new(function::FunctionPlayer { context, function }));
    }
    Ok(match context.config.protocol {
        _ if context.config.is_built_in() => Box::new(built_in::BuiltIn::start(context)?),
        EngineProtocol::Uci | EngineProtocol::Ugi => Box::new(uci::Uci::start(context)?),
        EngineProtocol::Gtp => Box::new(gtp::Gtp::start(context)?),
        EngineProtocol::Nboard => Box::new(nboard::NBoard::start(context)?),
    })
}
