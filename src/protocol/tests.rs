//! Properties that every dialect has.
