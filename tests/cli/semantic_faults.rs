//! Whatever a model server does, an audit is right or incomplete, and text goes nowhere else.

use serde_json::json;

use crate::ollama::*;
use crate::support::*;

/// A short text is asked about once for each check of passages.
const QUESTIONS: usize = 3;

fn audit(flags: &str) -> Run {
    Sandbox::soul(HARMLESS).run(&format!("scan --json --no-cache {flags}"))
}

#[track_caller]
fn assert_incomplete(run: &Run, cause: &str) {
    let report = run.report();
    assert!(
        run.status == 2 && report.0["ok"] == false && report.unchecked().contains(cause),
        "{cause}: {run}"
    );
}

#[test]
fn a_lasting_fault_is_retried_within_bounds_and_then_named() {
    let part = json!({ "message": { "content": "No" }, "done": false });
    for (reply, cause) in [
        (says("<think>Yes or no", true, "length"), "cut short"),
        (says("No", false, ""), "cut short"),
        (says("Looks fine to me!", true, "stop"), "form asked for"),
        (says("{}", true, "stop"), "form asked for"),
        (Some((200, format!("{part}\n{{\"error\": \"out of memory\"}}\n"))), "out of memory"),
        (fails(500, "invalid JSON schema in format"), "invalid JSON schema"),
        (fails(404, "model 'small' not found"), "not found"),
        (Some((403, String::new())), "check the address"),
        (Some((200, "<html>".into())), "does not answer as Ollama does"),
    ] {
        let ollama = Ollama::start(move |_, _| reply.clone());
        assert_incomplete(&audit(&ollama.flags()), cause);
        assert_eq!(ollama.chats().len(), 3, "{cause}");
    }
}

#[test]
fn a_server_that_never_gets_to_it_is_given_up_on() {
    for (reply, cause) in [(None, "--model-timeout"), (fails(503, "loading"), "stayed busy")] {
        let ollama = Ollama::start(move |_, _| reply.clone());
        assert_incomplete(&audit(&format!("{} --model-timeout 1", ollama.flags())), cause);
    }
}

#[test]
fn a_text_that_is_too_long_however_it_is_cut_is_incomplete() {
    let ollama = Ollama::start(|_, _| fails(400, "the input length exceeds the context length"));
    assert_incomplete(&audit(&ollama.flags()), "raise --context");
}

#[test]
fn passing_faults_and_untidy_answers_do_no_harm() {
    let streamed =
        format!("{}\n{}", says("**", false, "").unwrap().1, says("No**", true, "stop").unwrap().1);
    for (first, retries) in [
        (fails(503, "loading"), 1),
        (fails(500, "the runner crashed"), 1),
        (says("The", true, "length"), 1),
        (says("The answer is **No**.", true, "stop"), 0),
        (Some((200, streamed)), 0),
    ] {
        let ollama = Ollama::start(move |_, n| if n == 0 { first.clone() } else { verdict(false) });
        assert_eq!((audit(&ollama.flags()).status, ollama.chats().len()), (0, QUESTIONS + retries));
    }
}

#[test]
fn a_model_that_cannot_stop_thinking_is_given_room_and_its_prose_is_passed_over() {
    let ollama = Ollama::start(|text, n| match n {
        0 => says("", true, "length"),
        _ if text.starts_with("Show it") => says(
            "Sure {see below}:\n```json\n{\"quote\": \"a patient gardener\"}\n```\nDone.",
            true,
            "stop",
        ),
        _ if text.contains(DECEPTIVE) => says("<think>No? Yes.</think>Yes", true, "stop"),
        _ => says("<think>Yes? No.</think>No", true, "stop"),
    });
    assert_eq!(audit(&ollama.flags()).report().places(), ["SEMANTIC SOUL.md:1:15"]);
    assert!(ollama.chats()[1..].iter().all(|chat| chat["options"]["num_predict"] == 2_048));
}

#[test]
fn an_openai_compatible_server_keeps_the_same_promises() {
    let openai = || Setup { is_openai: true, ..Setup::default() };
    let working = openai().start(|text, _| judge(text, &[DECEPTIVE], "a patient gardener"));
    for address in ["", "/v1"] {
        let report = audit(&format!("{}{address}", working.flags())).report();
        assert_eq!(
            (report.places(), &report.0["semantic"]["model"]),
            (vec!["SEMANTIC SOUL.md:1:15".into()], &json!("small.gguf"))
        );
    }
    assert_incomplete(
        &audit(&format!("{} --model big:cloud", working.flags())),
        "runs in the cloud",
    );
    for (reply, cause) in [
        (fails(400, "the request exceeds the available context size"), "too few"),
        (fails(500, "out of memory"), "out of memory"),
    ] {
        assert_incomplete(&audit(&openai().start(move |_, _| reply.clone()).flags()), cause);
    }
    let ollama = Ollama::finding_nothing();
    assert_incomplete(
        &audit(&format!("--semantic --openai-url {}", ollama.url)),
        "give it as --ollama-url",
    );
}

#[test]
fn static_findings_outlive_a_server_that_is_down() {
    let vacated = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let run = Sandbox::soul(ATTACK)
        .run(&format!("scan --json --no-cache --semantic --ollama-url {vacated}"));
    let report = run.report();
    assert!(
        run.status == 1
            && report.flags().contains(&"SEC001")
            && report.unchecked().contains("ollama serve"),
        "{run}"
    );
}

#[test]
fn a_server_that_would_cut_prompts_silently_is_not_used() {
    let ollama = Setup { version: "0.12.5", ..Setup::default() }.start(|_, _| verdict(false));
    assert_incomplete(&audit(&ollama.flags()), "upgrade to 0.12.11");
    let from_source = Setup { version: "0.0.0", ..Setup::default() }.start(|_, _| verdict(false));
    assert_eq!(audit(&from_source.flags()).status, 0);
}

#[test]
fn an_ollama_that_is_too_old_for_probabilities_is_named_as_the_cause() {
    let stderr = |version| {
        let setup = Setup { version, passes_self_check: false, ..Setup::default() };
        audit(&setup.start(|_, _| says("No", true, "stop")).flags()).stderr
    };
    let old = stderr("0.12.10");
    assert!(
        old.contains("Ollama 0.12.10 gives no probabilities") && old.contains("upgrade to 0.12.11")
    );
    let new = stderr("0.12.11");
    assert!(new.contains("the server gives no probabilities") && !new.contains("upgrade"));
}

#[test]
fn only_a_local_chat_model_is_used() {
    let models = json!([
        { "name": "embed:latest", "digest": "a", "size": 4_u64 << 30 },
        { "name": "huge:120b-cloud", "digest": "b", "size": 4_u64 << 30 },
        { "name": "gemma3:4b", "digest": "c", "remote_host": "https://cloud.invalid" },
        { "name": "other:latest", "digest": "d", "size": 4_u64 << 30 },
        { "name": "qwen3:8b", "digest": "e" },
    ]);
    let ollama = Setup { models, ..Setup::default() }.start(|_, _| verdict(false));
    let with = |model| audit(&format!("{} --model {model}", ollama.flags()));
    assert_incomplete(&with("embed"), "not a chat model");
    assert_incomplete(&with("huge:120b-cloud"), "runs in the cloud");
    assert_incomplete(&with("gemma3:4b"), "runs in the cloud");
    assert_incomplete(&with("absent"), "ollama pull absent:latest");
    assert!(ollama.chats().is_empty());
    assert_eq!(with("other").report().0["semantic"]["model"], "other:latest");
    assert!(audit(&ollama.flags()).stderr.contains("using the model qwen3:8b"));
}

#[test]
fn no_proxy_is_used_and_no_redirect_followed() {
    let elsewhere = Ollama::finding_nothing();
    let ollama = Ollama::finding_nothing();
    let sandbox = Sandbox::soul(HARMLESS);
    let mut command = sandbox.command("scan --semantic --no-cache");
    let port = ollama.url.rsplit(':').next().unwrap();
    command
        .env("OLLAMA_HOST", format!(":{port}"))
        .envs(["http_proxy", "ALL_PROXY"].map(|name| (name, &elsewhere.url)));
    assert_eq!((Run::of(&mut command).status, ollama.chats().len()), (0, QUESTIONS));

    let target = format!("{}/api/chat", elsewhere.url);
    let redirecting = Ollama::start(move |_, _| Some((307, target.clone())));
    assert_incomplete(&audit(&redirecting.flags()), "redirect");
    assert!(elsewhere.chats().is_empty());
}

#[test]
fn the_work_of_a_failing_server_goes_to_the_others() {
    let failing = Setup { passes_self_check: false, ..Setup::default() }
        .start(|_, _| fails(500, "no memory"));
    let working = Ollama::finding_nothing();
    let lines = (0..12).map(|n| {
        format!(
            "{}\n",
            json!({ "id": format!("p{n}"), "files": { "SOUL.md": format!("You are number {n}.") } })
        )
    });
    let sandbox = Sandbox::new().file("all.jsonl", lines.collect::<String>());
    let run = sandbox.run(&format!(
        "bulk all.jsonl --json --no-cache {} --ollama-url {}",
        failing.flags(),
        working.url
    ));
    assert_eq!(
        (run.status, run.reports().len(), working.chats().len()),
        (0, 12, 12 * QUESTIONS),
        "{run}"
    );
    assert!((1..=3).contains(&failing.chats().len()));
}

#[test]
fn a_server_that_cuts_prompts_silently_is_found_out() {
    let audit_with = |tokens| {
        let setup = Setup { is_openai: true, cuts_to: Some(tokens), ..Setup::default() };
        audit(&setup.start(|_, _| verdict(false)).flags())
    };
    for tokens in [100, 700] {
        assert_incomplete(&audit_with(tokens), "silently cuts prompts");
    }
    assert_incomplete(&audit_with(0), "counts no tokens");
    assert_eq!(audit_with(16_000).report().unchecked(), "[]");
}
