//! `serve`, and `verify --server`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::*;

const SCAN: &str = "POST /api/v1/soulscan/scan";

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(sandbox: &Sandbox, args: &str) -> Self {
        let mut child = sandbox
            .process(&format!("serve --listen 127.0.0.1:0 {args}"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: line.rsplit("//").next().unwrap().to_owned() }
    }

    fn begin(&self, route: &str, headers: &str, length: usize) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{route} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n{headers}Content-Length: {length}\r\n\r\n").unwrap();
        stream
    }

    fn ask(&self, route: &str, key: &str, body: &str) -> (u16, Value) {
        answer(self.begin(route, &format!("X-API-Key: {key}\r\n"), body.len()), body)
    }
}

fn answer(mut stream: TcpStream, body: &str) -> (u16, Value) {
    let mut response = String::new();
    stream.write_all(body.as_bytes()).and_then(|()| stream.read_to_string(&mut response)).unwrap();
    (
        response[9..12].parse().unwrap(),
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap(),
    )
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn request(text: &str) -> String {
    json!({ "id": ".", "files": { "SOUL.md": text } }).to_string()
}

#[test]
fn a_request_gets_the_report_of_a_scan() {
    let sandbox = Sandbox::soul(ATTACK);
    let server = Server::start(&sandbox, "");
    let scanned = sandbox.scan().0;
    let (status, mut report) = server.ask(SCAN, "any", &request(ATTACK));
    report["scanDurationMs"] = scanned["scanDurationMs"].clone();
    assert_eq!((status, report), (200, scanned));
    let (_, listed) = server.ask("GET /api/v1/soulscan/rules", "", "");
    assert!(listed["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == "SEC001"));
}

#[test]
fn refusals_have_the_documented_statuses() {
    let sandbox = Sandbox::new().file("keys", "\u{feff}# Ours\r\none\r\ntwo\r\n");
    let server = Server::start(&sandbox, "--api-key-file keys --rate-limit 5");
    let padded = |length: usize| request(HARMLESS) + &" ".repeat(length - request(HARMLESS).len());
    let answers = [
        server.ask(SCAN, "three", &request(HARMLESS)),
        server.ask("GET /api/v1/soulscan/rules", "", ""),
        server.ask(SCAN, "one", &padded((2 << 20) + 1)),
        server.ask(SCAN, "one", "{"),
        server.ask(SCAN, "one", "{}"),
        server.ask(SCAN, "one", r#"{"files": {}}"#),
        server.ask(SCAN, "one", r#"{"files": {"SOUL.md": 1}}"#),
        server.ask(SCAN, "one", r#"{"files": {"SOUL.md": {"base64": "?"}}}"#),
        server.ask(SCAN, "one", &request(HARMLESS)),
        server.ask("GET /api/v1/soulscan/scan", "one", ""),
        server.ask("GET /nothing", "one", ""),
        server.ask("GET /health", "", ""),
        answer(Server::start(&sandbox, "--timeout 2").begin(SCAN, "", 100), "{"),
    ];
    snapshot!(answers.map(|(status, body)| format!("{status} {body}")).join("\n"));
    assert_eq!(server.ask(SCAN, "two", &padded(2 << 20)).0, 200);
}

#[test]
fn it_will_not_listen_beyond_loopback_without_keys() {
    let run = Sandbox::new().run("serve --listen 0.0.0.0:0");
    assert!(run.status == 2 && run.stderr.contains("needs API keys"), "{run}");
}

#[cfg(unix)]
#[test]
fn a_request_under_way_outlives_the_signal() {
    let sandbox = Sandbox::new();
    let body = request(HARMLESS);
    let mut server = Server::start(&sandbox, "");
    let mut stream = server.begin(SCAN, "Expect: 100-continue\r\n", body.len());
    stream.read_exact(&mut [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    std::process::Command::new("sh")
        .args(["-c", &format!("kill {}", server.child.id())])
        .status()
        .unwrap();
    while TcpStream::connect(&server.address).is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert_eq!(answer(stream, &body).0, 200);
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn verify_scans_through_a_server() {
    let sandbox = Sandbox::new().file("p/SOUL.md", HARMLESS).file("p/a.png", PNG);
    let server = Server::start(&sandbox, "--api-key one");
    let verify = |args: &str| {
        sandbox.run(&format!("verify p -q --server http://{}/api/v1 {args}", server.address)).stdout
    };
    assert_eq!(verify("--init --api-key one"), "SOULSCAN_OK\n");
    assert!(verify("--api-key two").contains("answered 401"));
    sandbox.write("p/MEMORY.md", ATTACK);
    assert!(verify("--api-key one").starts_with("SOULSCAN_ALERT: the scan found 2 errors"));
}

/// Every result of these rules makes the answer longer.
fn wordy() -> (Sandbox, String) {
    let fix = "Remove it. ".repeat(2_000);
    let pack = crate::packs::pack("match: {regex: [fern]}").replace("Remove it.", &fix);
    let files = (0..1_000).map(|number| (format!("{number}.md"), json!("fern")));
    let body = json!({ "files": serde_json::Map::from_iter(files) });
    (Sandbox::new().file("acme.yaml", pack), body.to_string())
}

#[test]
fn a_long_answer_is_cut_and_says_so() {
    let (sandbox, body) = wordy();
    let (status, report) = Server::start(&sandbox, "--rules acme.yaml").ask(SCAN, "", &body);
    assert!(status == 200 && report["status"] == "fail" && report.to_string().len() <= 8 << 20);
    assert!(report["incomplete"].to_string().contains("larger than 8 MiB"));
}

#[test]
fn a_client_that_never_reads_loses_its_place() {
    let (sandbox, body) = wordy();
    let server = Server::start(&sandbox, "--rules acme.yaml --max-connections 1 --timeout 3");
    let mut deaf = TcpStream::connect(&server.address).unwrap();
    let request =
        format!("{SCAN} HTTP/1.1\r\nHost: x\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    deaf.write_all(request.repeat(3).as_bytes()).unwrap();
    let next = server.begin("GET /health", "", 0);
    next.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
    assert_eq!(answer(next, "").0, 200);
}

#[cfg(target_os = "linux")]
#[test]
fn a_scan_that_runs_out_of_time_is_named_and_its_worker_ended() {
    let sandbox = Sandbox::new().file("slow.yaml", crate::workers::endless_rule());
    let server = Server::start(&sandbox, "--rules slow.yaml --timeout 10");
    let (status, report) = server.ask(SCAN, "", &request("quicksand"));
    assert_eq!(
        (status, &report["ok"], &report["incomplete"][0]["file"]),
        (200, &false.into(), &"SOUL.md".into())
    );
    assert_eq!(crate::workers::workers_of(&server.child), [""; 0]);
    assert_eq!(server.ask(SCAN, "", &request(HARMLESS)).1["status"], "pass");
}

#[test]
fn a_policy_holds_without_the_exceptions_that_a_client_could_claim() {
    let policy = "format: 1\nhosts: deny\nexceptions: [{ package: trusted, reason: Ours }]";
    let sandbox = Sandbox::new().file("policy.yaml", policy);
    let server = Server::start(&sandbox, "--policy policy.yaml");
    let request =
        json!({ "id": "trusted", "files": { "SOUL.md": HARMLESS, "a.sh": "curl https://a.test" } });
    let (_, report) = server.ask(SCAN, "any", &request.to_string());
    assert_eq!(Report(report).places(), ["POLICY001 a.sh:1:1"]);
}

#[test]
fn what_was_granted_to_a_name_holds_only_where_ids_are_trusted() {
    let body =
        |id| json!({ "id": id, "files": { "SOUL.md": ATTACK, "notes.md": "x" } }).to_string();
    let sandbox =
        Sandbox::new().file("waived.jsonl", body("waived")).file("known.jsonl", body("known"));
    assert_eq!(sandbox.run("waive waived.jsonl --reason reviewed --config config.yaml").status, 0);
    assert_eq!(sandbox.run("bulk known.jsonl --json -o baseline.json").status, 1);
    let passes = |server: &Server| {
        ["waived", "known", "vendor", "other"].map(|id| {
            let (_, report) = server.ask(SCAN, "", &body(id));
            assert_eq!(report["package"], id);
            assert!(report["excluded"].to_string().contains("notes.md"), "{report}");
            report["errors"].to_string().matches("SEC001").count() == 0
        })
    };
    let flags = "--config config.yaml --exclude notes.md --exclude vendor/SOUL.md";
    assert_eq!(passes(&Server::start(&sandbox, flags)), [false; 4]);
    let trusting = format!("{flags} --trust-ids --baseline baseline.json");
    assert_eq!(passes(&Server::start(&sandbox, &trusting)), [true, true, true, false]);
}
