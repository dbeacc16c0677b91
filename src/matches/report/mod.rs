//! A match or a rating list as one web page, which needs no script and no other file.

mod field;
mod markup;

mod chart;
mod history;
mod losses;

mod play;
mod results;

mod file;
mod page;

pub(super) use file::ReportFile;
pub use page::ReportPage;
