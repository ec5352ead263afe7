//! The start-up cache: it never changes a result, and it survives whatever happens to its files.

mod contents;
mod damage;
mod fixture;
mod memo;
mod results;
