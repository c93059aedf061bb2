//! How many packages fit in memory at once, should each be as costly as the limits allow.

/// The costliest package that is known takes about three quarters of this.
const BYTES_PER_THREAD: u64 = 1_000_000_000;

/// As many threads as the process's cap on memory has room for, if that is fewer than there are cores.
pub fn threads_under_cap() -> Option<usize> {
    let threads = usize::try_from(cap()? / BYTES_PER_THREAD).ok()?.max(1);
    (threads < std::thread::available_parallelism().ok()?.get()).then_some(threads)
}

/// That of `ulimit -v` or of the container, whichever is lower.
#[cfg(target_os = "linux")]
fn cap() -> Option<u64> {
    let of_container = std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok();
    let of_container = of_container.and_then(|bytes| bytes.trim().parse().ok());
    rlimit::Resource::AS.get_soft().into_iter().chain(of_container).min()
}

#[cfg(not(target_os = "linux"))]
fn cap() -> Option<u64> {
    None
}
