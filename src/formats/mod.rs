//! Positions and games as files.
