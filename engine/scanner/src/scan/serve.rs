//! The worker's side of a scan in another process.

use std::io;

use serde_bytes::ByteBuf;

use super::Scanner;
use super::builder::ScannerBuilder;
use super::input::ScanInput;
use super::protocol::{Answer, Mode, Request, WorkerConfig};

/// Builds the scanner that the parent describes, and answers the parent's requests.
pub fn serve_scans() -> io::Result<()> {
    // If the thread cannot be started, the first script prepares the script engine instead.
    let _ = std::thread::Builder::new().spawn(soulsieve_rules::script::prepare);
    soulsieve_worker::serve(|config: WorkerConfig| {
        let builder = ScannerBuilder::for_worker(config).map_err(io::Error::other)?;
        let mut scanner = builder.build().map_err(io::Error::other)?;
        Ok(move |request: Request<'static>| scanner.answer(request))
    })
}

impl Scanner {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        match request {
            Request::Scan { batch, mode } => {
                self.set_mode(mode);
                self.scan_for_parent(&batch)
            }
            Request::RecallQuietFiles(records) => {
                self.remember_files();
                self.recall_quiet_files(records.into_vec());
                Answer::QuietFiles(ByteBuf::new())
            }
            Request::GiveQuietFiles => Answer::QuietFiles(self.quiet_files().into()),
        }
    }

    fn set_mode(&mut self, mode: Mode) {
        soulsieve_worker::report_each_task(matches!(mode, Mode::Careful));
        match mode {
            Mode::Quick { uses_every_core_from, remembers_files } => {
                self.uses_every_core_from = uses_every_core_from;
                if remembers_files {
                    self.remember_files();
                }
            }
            Mode::Careful => self.uses_every_core_from = None,
        }
    }

    fn scan_for_parent(&self, batch: &[ScanInput<'_>]) -> Answer {
        let reports = self.judge_all(batch).into_iter().map(|judged_scan| {
            let report = self.report(judged_scan, |_| None);
            (report.to_json(), report.private)
        });
        Answer::Scanned(reports.collect())
    }
}
