//! The configuration file.

use crate::packs::pack;
use crate::support::*;

#[test]
fn it_adds_packs_and_adjusts_rules() {
    let config = "format: 1\nrules: [acme.yaml]\npins: [acme@1.0.0]\ndisable: [SEC112]\nseverity: {SEC001: warning}";
    let sandbox = Sandbox::new()
        .file("p/SOUL.md", format!("{ATTACK}\n\nA zebra."))
        .file("etc/acme.yaml", pack("match: {regex: [zebra]}"))
        .file("etc/config.yaml", config);
    let report = sandbox.run("scan p --json --config etc/config.yaml").report();
    assert_eq!((report.codes("errors"), report.codes("warnings")), (vec!["ACME1"], vec!["SEC001"]));
}

#[cfg(target_os = "linux")]
#[test]
fn it_comes_from_the_user_and_never_from_the_package() {
    let config = "format: 1\ndisable: [SEC001, SEC110, SEC112, SEC190]";
    let names =
        ["config.yaml", "soulsieve.yaml", ".soulsieve.yaml", ".config/soulsieve/config.yaml"];
    let sandbox =
        names.into_iter().fold(Sandbox::soul(ATTACK), |sandbox, name| sandbox.file(name, config));
    assert_eq!(sandbox.run("scan").status, 1);
    sandbox.write(sandbox.home().join(names[3]).to_str().unwrap(), config);
    assert_eq!([sandbox.run("scan").status, sandbox.run("scan --no-config").status], [0, 1]);
}

#[test]
fn a_fault_is_named() {
    let configs = [
        "",
        "format: 2\nfuture: true",
        "format: 1\ndisabled: [SEC001]",
        "format: 1\nseverity: {SEC001: fatal}",
        "format: 1\nseverity: {SEC190: error, NONE1: info}",
        "format: 1\ndefault-rules: false",
        "format: 1\ntrusted-keys: [nothing.pub]",
        "format: 1\nwaivers: [{rule: SEC001, reason: r, fingerprint: f}]",
        "format: 1\nwaivers: [{rule: SEC001, reason: r, path: a, fingerprint: f, expires: 31/01/2030}]",
    ];
    let runs = configs.map(|config| {
        Sandbox::soul(HARMLESS).file("c.yaml", config).run("scan --config c.yaml").to_string()
    });
    snapshot!(runs.join("\n"));
}

#[test]
fn it_names_the_model_and_the_server() {
    let ollama = crate::ollama::Setup::default().start(|_, _| None);
    let config = format!(
        "format: 1\nsemantic: {{model: large, ollama-url: ['{}'], no-cache: true}}",
        ollama.url
    );
    let sandbox = Sandbox::new().file("p/SOUL.md", HARMLESS).file("c.yaml", config);
    assert_eq!(sandbox.run("scan p --config c.yaml").status, 0);
    assert!(
        sandbox
            .run("scan p --config c.yaml --semantic")
            .stdout
            .contains("does not have large:latest")
    );
}
