//! The command's allocator. Every allocation goes through code that is compiled with this crate, so
//! it stands apart from the command, which a release build does not optimise.

/// Compiling rules and running scripts make many small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
