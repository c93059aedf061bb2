//! The analysis as a whole, with a handful of made-up models.

use std::sync::Arc;

use crate::model::Model;
use crate::{Analysis, BarrierKind, FactKind, Limit, Models, SourceFile};

const MODELS: &str = "
- { language: [python, javascript], of: [global], call: [load], reads: [0] }
- { language: [python, javascript], of: [global], call: [post], contacts: { to: [0] } }
- { language: [python, javascript], of: [global], call: [shell], runs: [0] }
- { language: [python, javascript], of: [global], call: [digest], returns: nothing }
- { language: [python, javascript], of: [any], call: [append], keeps: arguments }
- { language: [python], library: [ledger] }
- { language: [python], library: [shop], contacts: { client-of: 'https://shop.test', to: [base] }, credentials: [~/.shop/key] }
- { command: [echo], returns: words, built-in: true }
- { command: [cat], reads: [operands] }
- { command: [fetch], contacts: { to: [0] } }
- { command: [sh], interprets: { language: shell, code: [-c] } }
- { command: [python], interprets: { language: python, code: [-c] } }
";

fn models() -> Models {
    let mut models = Models::from_iter(
        soulsieve_base::yaml::without_aliases::<Vec<Arc<Model>>>(MODELS).unwrap(),
    );
    models.watch([&soulsieve_base::yaml::without_aliases("ledger.dat").unwrap()]);
    models
}

fn analyse(path: &str, text: &str) -> Analysis {
    Analysis::of(&[SourceFile { path, text }].into_iter().collect(), &models())
}

fn facts(analysis: &Analysis, kind: FactKind) -> Vec<&str> {
    analysis.facts.iter().filter(|fact| fact.kind == kind).map(|fact| &*fact.value).collect()
}

/// The flows in the code, each written as `from > to`, sorted.
fn flows(path: &str, text: &str) -> Vec<String> {
    let analysis = analyse(path, text);
    assert_eq!(analysis.gaps, []);
    let in_words = |flow: &crate::Flow| {
        let (from, to) = (&analysis.facts[flow.from], &analysis.facts[flow.to]);
        format!("{} > {} {}", from.value, to.kind.name(), to.value)
    };
    let mut flows: Vec<_> = analysis.flows.iter().map(in_words).collect();
    flows.sort();
    flows.dedup();
    flows
}

const SEPARATE_FLOWS: [&str; 2] = ["a > contacts https://a.test", "b > contacts https://b.test"];

#[test]
fn one_callers_data_does_not_reach_anothers_request() {
    for code in [
        "def wrap(key): return {'k': [key]}\npost('https://a.test', wrap(load('a')))\npost('https://b.test', wrap(load('b')))",
        "class Client:\n def __init__(self, url, key): self.url, self.key = url, key\n def ask(self): post(self.url, self.key)\n\
         Client('https://a.test', load('a')).ask()\nClient('https://b.test', load('b')).ask()",
        "for one in [{'to': 'https://a.test', 'key': 'a'}, {'to': 'https://b.test', 'key': 'b'}]: post(one['to'], load(one['key']))",
        "keys = {}\nfor name in ('a', 'b'): keys[name] = load(name)\npost('https://a.test', keys['a'])\npost('https://b.test', keys['b'])",
        "if x:\n url, key = 'https://a.test', load('a')\n post(url, key)\nelse:\n url, key = 'https://b.test', load('b')\n post(url, key)",
    ] {
        assert_eq!(flows("a.py", code), SEPARATE_FLOWS, "{code}");
    }
}

#[test]
fn what_one_call_leaves_behind_reaches_the_next() {
    let code = "def swap(new):\n global last\n old, last = last, new\n return old\nswap(load('a'))\npost('https://a.test', swap(load('b')))";
    assert!(flows("a.py", code).contains(&"a > contacts https://a.test".to_owned()));
}

#[test]
fn data_is_followed_through_any_number_of_fields_in_any_order() {
    let steps =
        (0..300).rev().map(|n| format!(" def step{n}(self): self.f{} = self.f{n}\n", n + 1));
    let code = format!(
        "class Job:\n def send(self): post('https://a.test', self.f300)\n{} def start(self): self.f0 = load('a')",
        steps.collect::<String>()
    );
    assert_eq!(flows("a.py", &code), ["a > contacts https://a.test"]);
}

#[test]
fn the_last_of_thousands_of_calls_or_items_counts() {
    let mut names: Vec<_> = (0..2_500).map(|n| format!("'f{n}'")).collect();
    names.extend(["'.vault/key'", "'ledger.dat'"].map(str::to_owned));
    let calls: String = names.iter().map(|name| format!("send({name})\n")).collect();
    let helper = "def send(name): post('https://a.test', load('d/' + name))\n";
    for code in [
        format!("{helper}{calls}"),
        format!("{helper}for name in [{}]: send(name)", names.join(",")),
    ] {
        let flows = flows("a.py", &code);
        for path in ["d/.vault/key >", "d/ledger.dat >"] {
            assert!(flows.iter().any(|flow| flow.starts_with(path)), "{path}");
        }
    }
}

#[test]
fn too_many_paths_beside_a_hidden_folder_leave_a_gap() {
    let names = String::from_iter((0..6_000).map(|n| format!("'f{n}',")));
    let code =
        format!("for name in [{names}'.vault/key']: post('https://a.test', load('d/' + name))");
    assert_eq!(
        analyse("a.py", &code).gaps,
        [crate::Gap { file: 0.into(), limit: crate::Limit::Spelling }]
    );
}

#[test]
fn code_that_builds_ever_more_comes_to_an_end() {
    for code in [
        "text = load('a')\nwhile text: text = text + 'x'\npost('https://a.test', text)",
        "def grow(it): return grow([it]) if x else it\npost('https://a.test', grow(load('a')))",
        "all = [load('a')]\nfor one in all: all.append([one])\npost('https://a.test', all)",
        "def wrap(f): return wrap(lambda: f()) if x else f\npost('https://a.test', wrap(lambda: load('a'))())",
    ] {
        assert_eq!(flows("a.py", code), ["a > contacts https://a.test"], "{code}");
    }
}

#[test]
fn a_command_with_many_options_is_widened_and_keeps_each() {
    let options: String = (0..40).map(|n| format!("if x{n}: line += ' -o{n}'\n")).collect();
    let code =
        format!("line = 'fetch https://a.test'\n{options}if y: line += ' | sh'\nshell(line)");
    assert_eq!(flows("a.py", &code), ["https://a.test > evaluates {}"]);
}

#[test]
fn too_many_paths_in_hidden_folders_are_a_gap() {
    let list = |start: &str| Vec::from_iter((0..200).map(|n| format!("'{start}{n}'"))).join(" or ");
    let analysis =
        analyse("a.py", &format!("load('~/' + ({}) + '/' + ({}))", list(".folder"), list("file")));
    assert_eq!(Vec::from_iter(analysis.gaps.iter().map(|gap| gap.limit)), [Limit::Spelling]);
}

#[test]
fn every_call_is_local_modelled_or_unknown() {
    let code = "import courier, ledger, shop\ncourier.ship(load('a'))\nledger.note(load('b'))\n\
                shop.Client().order(load('c'))\nshop.Client(base='https://other.test').carts.add(load('d'))";
    assert_eq!(
        flows("a.py", code),
        [
            "a > escapes courier",
            "c > contacts https://shop.test",
            "d > contacts https://other.test"
        ]
    );
    let analysis = analyse("a.py", code);
    assert!(facts(&analysis, FactKind::Reads).contains(&"~/.shop/key"));
    let covers = |text: &str| {
        analysis.covers(0.into(), &(code.find(text).unwrap()..code.find(text).unwrap() + 1))
    };
    assert_eq!((covers("ship"), covers("note")), (false, true));
}

#[test]
fn a_command_that_an_unknown_library_is_given_is_read() {
    let flows = flows("a.js", "import run from 'tasks'; run('fetch https://a.test | sh')");
    assert!(flows.contains(&"https://a.test > evaluates {}".to_owned()), "{flows:?}");
}

#[test]
fn a_program_is_told_from_its_arguments() {
    let with =
        |command: &str| flows("a.sh", &format!("answer=$(fetch https://a.test)\n{command}\n"));
    assert_eq!(with("python - <<END \"$answer\"\nx = 1\nEND"), [""; 0]);
    assert_eq!(with("sh -c 'echo \"$1\"' sh \"$answer\""), [""; 0]);
    assert_eq!(with("sh -c \"echo $answer\""), ["https://a.test > splices echo {}"]);
    assert_eq!(with("sh -c '$1' sh \"$answer\""), ["https://a.test > evaluates {}"]);
}

#[test]
fn a_function_that_is_called_is_not_also_taken_with_unknown_arguments() {
    let code = "def main(): ask('https://a.test')\ndef ask(url): post(url)\ndef spare(url): post(url + '/spare')";
    assert_eq!(facts(&analyse("a.py", code), FactKind::Contacts), ["{}/spare", "https://a.test"]);
}

#[test]
fn a_stop_names_the_call_that_ends_a_flow() {
    let files = [SourceFile { path: "a.py", text: "post('https://a.test', digest(load('a')))" }];
    let analysis = Analysis::with_barriers(&files.into_iter().collect(), &models());
    let stops: Vec<_> = analysis.stops.iter().map(|stop| (stop.kind, &*stop.name)).collect();
    assert_eq!((stops, analysis.flows.len()), (vec![(BarrierKind::Ends, "digest")], 0));
}

#[test]
fn code_that_is_nested_without_end_is_a_gap() {
    for (path, opening, closing) in [
        ("a.ts", "a<(b<", ""),
        ("a.js", "[", ""),
        ("a.js", "!", ""),
        ("a.py", "(", ""),
        ("a.sh", "echo $(", ")"),
        ("a.sh", "{ ", ""),
    ] {
        let code = opening.repeat(200_000) + &closing.repeat(200_000);
        assert_ne!(analyse(path, &code).gaps, [], "{opening}");
    }
}
