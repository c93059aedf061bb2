//! A package that hangs or exhausts its worker costs only a part of its own report.

use crate::packs::pack;
use crate::support::*;

fn limited(limits: &str) -> Sandbox {
    Sandbox::new()
        .file("c.yaml", format!("format: 1\nlimits: {{ {limits} }}\n"))
        .file("all/a/SOUL.md", HARMLESS)
        .file("all/b/SOUL.md", ATTACK)
        .file("all/c/SOUL.md", HARMLESS)
}

/// The report on `b`, after checking that the others are whole and that it has kept its finding.
fn report_on_b(run: &Run) -> Report {
    let [a, b, c] = run.reports().try_into().unwrap_or_else(|_| panic!("{run}"));
    assert_eq!([&a.0["status"], &c.0["status"]], ["pass", "pass"], "{run}");
    assert!(b.flags().contains(&"SEC001"), "{run}");
    b
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_names_the_file() {
    let sandbox = limited("mebibytes: 256").file("all/b/a.js", "[];".repeat(1 << 20));
    let report = report_on_b(&sandbox.run("bulk all --json --config c.yaml --jobs 1"));
    snapshot!(report.unchecked());
}

/// Its check copies ever more text for each hit, in few operations.
pub fn endless_rule() -> String {
    let check = "let text = \"a\"; for n in 0..22 { text += text; } loop { text.to_upper(); }";
    pack("match: {regex: [quicksand]}\ncontext: [endless]")
        + &format!("checks:\n  endless: '{check}'\n")
}

#[test]
fn a_hang_names_the_file_and_the_rule() {
    let sandbox = limited("file-seconds: 3")
        .file("slow.yaml", endless_rule())
        .file("all/b/notes.md", "quicksand");
    let report = report_on_b(&sandbox.run("bulk all --json --config c.yaml --rules slow.yaml"));
    snapshot!(report.unchecked());
}

#[cfg(target_os = "linux")]
mod signals {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Child, Command, Stdio};

    use super::*;

    pub fn workers_of(parent: &Child) -> Vec<String> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", parent.id())).unwrap();
        let lists = threads.filter_map(|thread| {
            std::fs::read_to_string(thread.ok()?.path().join("children")).ok()
        });
        lists.collect::<String>().split_whitespace().map(String::from).collect()
    }

    fn signal(name: &str, processes: &[String]) {
        let command = format!("kill -{name} {}", processes.join(" "));
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    /// Gives the reports on two copies of a package. `meddle` comes once the second has been sent.
    fn twice(meddle: impl FnOnce(&[String])) -> [serde_json::Value; 2] {
        let sandbox = limited("file-seconds: 2");
        let mut command = sandbox.process("bulk - --json --jobs 1 --config c.yaml");
        let mut bulk = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut reports = BufReader::new(bulk.stdout.take().unwrap()).lines().map(|line| {
            let mut report: serde_json::Value = serde_json::from_str(&line.unwrap()).unwrap();
            report["scanDurationMs"].take();
            report
        });
        let line = many_packages(1);
        let mut input = bulk.stdin.take().unwrap();
        input.write_all(line.as_bytes()).unwrap();
        let first = reports.next().unwrap();
        let workers = workers_of(&bulk);
        signal("STOP", &workers);
        input.write_all(line.as_bytes()).unwrap();
        meddle(&workers);
        drop(input);
        let second = reports.next().unwrap();
        bulk.wait().unwrap();
        [first, second]
    }

    #[test]
    fn a_pause_that_is_longer_than_the_limit_changes_nothing() {
        let [first, second] = twice(|workers| {
            std::thread::sleep(std::time::Duration::from_secs(3));
            signal("CONT", workers);
        });
        assert_eq!(first, second);
    }

    #[test]
    fn nor_does_a_worker_that_is_killed() {
        let [first, second] = twice(|workers| signal("KILL", workers));
        assert_eq!(first, second);
    }
}

#[cfg(target_os = "linux")]
pub use signals::workers_of;
