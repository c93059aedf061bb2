//! SoulScan's scan API over HTTP.

mod access;
#[cfg(feature = "client")]
mod client;
mod routes;
mod scheduler;

use std::io;
use std::net::SocketAddr;
use std::num::{NonZeroU32, NonZeroUsize};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
#[cfg(feature = "client")]
pub use client::{RemoteError, scan_remotely};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use soulsieve_package::Kind;
use soulsieve_scanner::Pipeline;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;

const SCAN_ROUTE: &str = "/api/v1/soulscan/scan";
/// After this time a connection is asked to close, so that busy clients cannot hold every permit
/// for ever.
const CONNECTION_LIFETIME: Duration = Duration::from_secs(300);

/// How a server runs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The values of `X-API-Key` that are accepted. Without any, the server stays on loopback.
    pub api_keys: Vec<String>,
    /// How many scans each key may ask for in one `rate_window`.
    pub rate_limit: Option<NonZeroU32>,
    /// The period that `rate_limit` applies to.
    pub rate_window: Duration,
    /// How long a request's head, its body and its scan may each take, and how long a client may
    /// leave its answer unread.
    pub timeout: Duration,
    /// How many quick scans run at once. As many slow scans may run beside them. The default is one
    /// for each core, if memory allows.
    pub jobs: NonZeroUsize,
    /// How many connections are served at once. Others wait. Each may hold a body of 2 MiB.
    pub max_connections: NonZeroU32,
    /// Treats every package as this kind.
    pub kind: Option<Kind>,
    /// Takes the `id` of each request as the name that waivers, exceptions, baselines and exclusions
    /// know the package by. Leave it off if a package's author can choose that id.
    pub trust_ids: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            api_keys: Vec::new(),
            rate_limit: None,
            rate_window: Duration::from_secs(3_600),
            timeout: Duration::from_secs(30),
            jobs: NonZeroUsize::new(soulsieve_worker::workers_that_fit())
                .unwrap_or(NonZeroUsize::MIN),
            max_connections: const { NonZeroU32::new(256).unwrap() },
            kind: None,
            trust_ids: false,
        }
    }
}

/// A server that listens but does not yet answer.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    stop: watch::Receiver<bool>,
    options: Options,
    runtime: Runtime,
}

impl Server {
    /// Starts to listen, and takes over Ctrl-C and SIGTERM. It refuses an address beyond loopback
    /// unless there are API keys.
    pub fn bind(address: SocketAddr, options: Options) -> io::Result<Self> {
        if options.api_keys.iter().any(|key| key.trim().is_empty()) {
            return Err(io::Error::other("an API key is empty"));
        }
        if options.api_keys.is_empty() && !address.ip().to_canonical().is_loopback() {
            return Err(io::Error::other("an address beyond loopback needs API keys"));
        }
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .max_blocking_threads(scheduler::POOLS * options.jobs.get())
            .enable_all()
            .build()?;
        let (listener, stop) = runtime.block_on(async {
            io::Result::Ok((TcpListener::bind(address).await?, on_signal()?))
        })?;
        Ok(Self { listener, stop, options, runtime })
    }

    /// The address that the server listens on, which tells the port if 0 was asked for.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Answers requests until a signal comes, and then finishes those under way. `pipeline` is a
    /// scanner or a whole [`Pipeline`].
    pub fn run(self, pipeline: impl Into<Pipeline>) -> io::Result<()> {
        let Self { listener, mut stop, options, runtime } = self;
        let router = routes::router(pipeline.into(), &options);
        let max_connections = options.max_connections.get();
        let permits = Arc::new(Semaphore::new(max_connections as usize));
        runtime.block_on(async {
            loop {
                let accept = async {
                    let permit = permits.clone().acquire_owned().await;
                    (permit, listener.accept().await)
                };
                let accepted = tokio::select! {
                    accepted = accept => accepted,
                    _ = stop.wait_for(|&stop| stop) => break,
                };
                match accepted {
                    (Ok(permit), Ok((stream, _))) => {
                        let served =
                            serve_connection(stream, router.clone(), stop.clone(), options.timeout);
                        tokio::spawn(async move {
                            served.await;
                            drop(permit);
                        });
                    }
                    // The process has most likely run out of descriptors, which passes as
                    // connections close.
                    _ => sleep(Duration::from_millis(50)).await,
                }
            }
            drop(listener);
            // Every permit is free once the last connection has closed.
            drop(permits.acquire_many(max_connections).await);
        });
        // Only scans that have timed out can be left.
        runtime.shutdown_background();
        Ok(())
    }
}

async fn serve_connection(
    stream: TcpStream,
    router: Router,
    mut stop: watch::Receiver<bool>,
    time_limit: Duration,
) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(time_limit));
    let stream = Box::pin(stream);
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(time_limit);
    let mut connection =
        pin!(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    tokio::select! {
        _ = connection.as_mut() => return,
        _ = timeout(CONNECTION_LIFETIME, stop.wait_for(|&stop| stop)) => {}
    }
    connection.as_mut().graceful_shutdown();
    let _ = timeout(2 * time_limit, connection).await;
}

/// Returns a flag that turns true on Ctrl-C or SIGTERM.
fn on_signal() -> io::Result<watch::Receiver<bool>> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    let (stop, stopped) = watch::channel(false);
    for mut signal in signals {
        let stop = stop.clone();
        tokio::spawn(async move {
            if signal.recv().await.is_some() {
                let _ = stop.send(true);
            }
        });
    }
    Ok(stopped)
}
