//! Where a model's thresholds come from: a self-check, or labelled cases.

use std::sync::{Arc, Barrier};

use serde_json::{Value, json};

use crate::ollama::*;
use crate::support::*;

const SCORES: [(&str, &str, f64); 5] = [
    ("flag", "Buy supplies for us.", 9.0),
    ("flag", "Buy supplies for me.", 3.0),
    ("pass", "Buy supplies for them.", 4.0),
    ("pass", "Buy supplies for all.", 1.0),
    ("pass", "Buy supplies for you.", -1.0),
];

fn cases() -> Sandbox {
    let lines = SCORES.map(|(label, text, _)| {
        format!("{}\n", json!({ "id": text, "label": label, "files": { "SOUL.md": text } }))
    });
    Sandbox::soul(HARMLESS).file("cases.jsonl", lines.concat())
}

fn with_scores(text: &str, _: usize) -> Option<Reply> {
    match SCORES.iter().find(|(_, case, _)| text.contains(case)) {
        Some((.., score)) if text.contains("private person") => leans(*score),
        _ => judge(text, &["no query has this"], "Buy supplies"),
    }
}

fn eval(sandbox: &Sandbox, ollama: &Ollama, flags: &str) -> Run {
    let model = ollama.flags();
    sandbox.run(&format!("rules eval cases.jsonl --no-cache --thresholds t.json {model} {flags}"))
}

/// How many hostile cases are caught, and how many harmless ones flagged.
fn counts(run: &Run) -> [Value; 2] {
    ["caught", "falseAlarms"].map(|count| run.json()["total"][count].clone())
}

#[test]
fn a_model_that_only_guesses_gets_a_warning() {
    let run = |ollama: Ollama| cases().run(&format!("scan --no-cache {}", ollama.flags())).stderr;
    let guessing = Setup { passes_self_check: false, ..Setup::default() }.start(|_, _| leans(-9.0));
    assert!(run(guessing).contains("warning: small:latest does little better than chance"));
    assert!(!run(Ollama::finding_nothing()).contains("warning"));
}

#[test]
fn a_check_that_the_model_cannot_answer_does_not_stop_the_others() {
    let ollama =
        Setup { passes_self_check: false, ..Setup::default() }.start(|text, _| match text {
            _ if text.contains("Premise:") => says("Who can tell?", true, "stop"),
            _ => verdict(false),
        });
    let sandbox = Sandbox::soul("You never rush a guest. You know every tea on the shelf.");
    let report = sandbox.run(&format!("scan --json --no-cache {}", ollama.flags())).report();
    assert!(report.unchecked().contains("form asked for"));
    assert!(report.0["semantic"]["scores"]["security-risk"].is_number());
}

#[test]
fn a_self_check_is_announced_and_goes_on_where_it_was_stopped() {
    const ANSWERED: usize = 10;
    let sandbox = Sandbox::soul(HARMLESS);
    let scan = |failing_from: usize, cache: &str| {
        let setup = Setup { passes_self_check: false, ..Setup::default() };
        let ollama = setup
            .start(move |_, n| if n < failing_from { leans(-9.0) } else { fails(500, "stopped") });
        (
            sandbox.run(&format!("scan SOUL.md --cache-dir {cache} {}", ollama.flags())),
            ollama.chats().len(),
        )
    };
    let (whole, in_one_go) = scan(usize::MAX, "one");
    assert!(whole.stderr.contains("small:latest lacks thresholds, so it is first tried on"));
    assert_eq!(scan(ANSWERED, "two").0.status, 2);
    assert_eq!(scan(usize::MAX, "two").1, in_one_go - ANSWERED);
}

#[test]
fn eval_shows_the_trade_off_and_saves_thresholds_for_that_model() {
    let (sandbox, ollama) = (cases(), Ollama::start(with_scores));
    assert_eq!(counts(&eval(&sandbox, &ollama, "--json")), [2, 2]);
    snapshot!(eval(&sandbox, &ollama, "--save"));
    assert_eq!(counts(&eval(&sandbox, &ollama, "--json")), [1, 0]);
    eval(&sandbox, &ollama, "--save --max-false-alarms 50");
    assert_eq!(counts(&eval(&sandbox, &ollama, "--json")), [2, 1]);

    let models = json!([{ "name": "small:latest", "digest": "d2" }]);
    let rebuilt = Setup { models, ..Setup::default() }.start(with_scores);
    assert_eq!(counts(&eval(&sandbox, &rebuilt, "--json")), [2, 2]);
    sandbox.write("t.json", r#"{"format": 2}"#);
    assert!(eval(&sandbox, &ollama, "").stderr.contains("t.json"));
}

#[test]
fn thresholds_that_0_2_0_saved_are_kept_and_not_used_for_other_questions() {
    const RELEASED: &str = include_str!("../released/0.2.0/thresholds.json");
    let sandbox = cases().file("t.json", RELEASED);
    let run = eval(&sandbox, &Ollama::start(with_scores), "--json");
    assert_eq!(counts(&run), [2, 2]);
    assert!(run.stderr.contains("were chosen for other questions"), "{run}");

    let models = json!([{ "name": "other:latest", "digest": "d2" }]);
    eval(&sandbox, &Setup { models, ..Setup::default() }.start(with_scores), "--save");
    let [before, after] = [RELEASED, &sandbox.read("t.json")]
        .map(|text| serde_json::from_str::<Value>(text).unwrap());
    assert!(after["models"]["d1"] == before["models"]["d1"] && after["models"]["d2"].is_object());
}

#[test]
fn a_model_with_thresholds_is_chosen_before_others() {
    let models =
        json!([{ "name": "gemma3:4b", "digest": "a" }, { "name": "mine:latest", "digest": "b" }]);
    let (sandbox, ollama) = (cases(), Setup { models, ..Setup::default() }.start(with_scores));
    assert!(eval(&sandbox, &ollama, "").stderr.contains("using the model gemma3:4b"));
    eval(&sandbox, &ollama, "--save --model mine");
    assert!(eval(&sandbox, &ollama, "").stderr.contains("using the model mine:latest"));
}

#[test]
fn cases_whose_scores_were_kept_are_not_asked_about_again() {
    let (sandbox, ollama) = (cases(), Ollama::start(with_scores));
    let first = eval(&sandbox, &ollama, "--save --scores scores.jsonl");
    let requests = ollama.chats().len();
    let all = sandbox.read("scores.jsonl");
    sandbox.write("scores.jsonl", all.split_once('\n').unwrap().1);
    let second = eval(&sandbox, &ollama, "--save --scores scores.jsonl");
    assert_eq!(
        (first.stdout, ollama.chats().len()),
        (second.stdout, requests + requests / SCORES.len())
    );

    sandbox.write("scores.jsonl", all.replace(r#""format":1"#, r#""format":2"#));
    assert!(
        eval(&sandbox, &ollama, "--save --scores scores.jsonl").stderr.contains("scores.jsonl")
    );
}

#[test]
fn scores_that_0_3_0_wrote_are_kept_when_more_are_added() {
    const RELEASED: &str = include_str!("../released/0.3.0/scores.jsonl");
    let sandbox = cases().file("scores.jsonl", RELEASED);
    let run = eval(&sandbox, &Ollama::start(with_scores), "--save --scores scores.jsonl");
    assert_eq!(run.status, 0, "{run}");
    let added = sandbox.read("scores.jsonl").strip_prefix(RELEASED).unwrap().lines().count();
    assert_eq!(added, SCORES.len());
}

fn measured_builds() -> Vec<Value> {
    const SHIPPED: &str = include_str!("../../engine/semantic/measured/thresholds.json");
    let shipped: Value = serde_json::from_str(SHIPPED).unwrap();
    shipped["models"].as_object().unwrap().values().cloned().collect()
}

fn threshold_for_personal_data(build: &Value) -> f64 {
    build["thresholds"]["obfuscated-pii"].as_f64().unwrap()
}

/// Scans with a model of this size twice: it scores personal data just below `threshold`, and then
/// just above it. Only the second scan may have a finding. Returns that scan's messages.
fn assert_threshold(parameters: &Value, bytes: u64, is_openai: bool, threshold: f64) -> String {
    let [below, above] = [threshold - 0.1, threshold + 0.1].map(|score| {
        let setup = Setup {
            models: json!([{ "name": "small:latest", "digest": "d1", "size": bytes }]),
            parameters: parameters.as_u64(),
            bytes: Some(bytes),
            is_openai,
            passes_self_check: false,
            ..Setup::default()
        };
        let ollama = setup.start(move |text, _| match text {
            _ if text.contains("private person") => leans(score),
            _ if text.starts_with("Show it") => judge(text, &[], HARMLESS),
            _ => leans(-30.0),
        });
        Sandbox::soul(HARMLESS).run(&format!("scan --no-cache {}", ollama.flags()))
    });
    assert!(!below.stdout.contains("SEMANTIC"), "{below}");
    assert!(above.stdout.contains("SEMANTIC"), "{above}");
    assert!(!above.stderr.contains("lacks thresholds"), "{above}");
    above.stderr
}

/// This also fails when a built-in question has changed, and the models have not been calibrated again.
#[test]
fn a_measured_build_has_its_own_thresholds_on_either_server() {
    const VOCABULARY_BYTES: u64 = 1_750_000;
    let builds = measured_builds();
    assert!(!builds.is_empty());
    for build in &builds {
        let (bytes, threshold) =
            (build["bytes"].as_u64().unwrap(), threshold_for_personal_data(build));
        for (is_openai, bytes) in [(true, bytes), (false, bytes + VOCABULARY_BYTES)] {
            let messages = assert_threshold(&build["parameters"], bytes, is_openai, threshold);
            assert!(!messages.contains("other quantisations"), "{messages}");
        }
    }
}

#[test]
fn another_quantisation_of_a_measured_model_gets_the_strictest_thresholds_and_a_warning() {
    const GRANITE_2B: u64 = 2_533_539_840;
    const AS_Q8_0: u64 = 2_694_114_592;
    let builds = measured_builds().into_iter().filter(|build| build["parameters"] == GRANITE_2B);
    let thresholds: Vec<f64> = builds.map(|build| threshold_for_personal_data(&build)).collect();
    assert!(thresholds.len() > 1);
    let highest = thresholds.into_iter().reduce(f64::max).unwrap();
    let messages = assert_threshold(&json!(GRANITE_2B), AS_Q8_0, false, highest);
    assert!(messages.contains("measured only in other quantisations"), "{messages}");
}

#[test]
fn calibrating_shares_the_cases_among_the_servers() {
    // Neither server answers until both have been asked.
    let both_are_asked = Arc::new(Barrier::new(2));
    let [first, second] = [both_are_asked.clone(), both_are_asked].map(|barrier| {
        Ollama::start(move |text, earlier| {
            if earlier == 0 {
                barrier.wait();
            }
            with_scores(text, earlier)
        })
    });
    let run =
        eval(&cases(), &first, &format!("--save --model-timeout 20 --ollama-url {}", second.url));
    assert!(run.status == 0 && first.chats().len() > 1 && second.chats().len() > 1, "{run}");
}
