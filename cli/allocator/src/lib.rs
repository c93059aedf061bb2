//! The command's allocator. Every allocation goes through code that is compiled with this crate. A
//! release build does not optimise the command itself, so the allocator has a crate of its own.

/// Compiling rules and running scripts make many small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
