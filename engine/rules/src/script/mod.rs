//! The Rhai host. Scripts can read the package and nothing else, and each run has a budget.

mod behaviour;
mod handles;
mod hit;
mod package;
mod primitives;
mod strings;
mod symbols;

use std::sync::{Arc, LazyLock, OnceLock};

use handles::{FileHandle, HitHandle, PackageHandle, Run};
use rhai::packages::{self, Package as _};
use rhai::{AST, Array, Dynamic, Engine, EvalAltResult, Module, Scope};
use soulsieve_package::FileId;

pub use symbols::{Call, Property, Signature, Symbols, breadcrumbs_to, signatures};

use crate::condition::Conditions;
use crate::hit::{Hit, ScanContext, Verdict};
use crate::knowledge::Knowledge;
use crate::terms::Terms;

const MAX_OPERATIONS: u64 = 5_000_000;
const MAX_STRING_BYTES: usize = 64 << 20;
const MAX_COLLECTION_SIZE: usize = 1 << 20;

/// The variables that scripts are given.
const VARIABLES: [&str; 4] = ["pkg", "files", "hits", "hit"];

/// Rhai's standard library without its parts that print, sleep, import or evaluate. It is one
/// module, since each function call searches every module.
static LANGUAGE: LazyLock<Arc<Module>> = LazyLock::new(|| {
    let mut module = Module::new();
    packages::ArithmeticPackage::init(&mut module);
    packages::LogicPackage::init(&mut module);
    packages::BasicStringPackage::init(&mut module);
    packages::MoreStringPackage::init(&mut module);
    packages::BasicIteratorPackage::init(&mut module);
    packages::BasicArrayPackage::init(&mut module);
    packages::BasicMapPackage::init(&mut module);
    packages::BasicMathPackage::init(&mut module);
    module.register_lazy_functions().build_index();
    module.into()
});

/// Builds the standard library ahead of time, so that the first script need not wait for it.
pub fn prepare() {
    LazyLock::force(&LANGUAGE);
}

type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// Runs the scripts of one pack, which share its term lists and its functions.
#[derive(Debug)]
pub(crate) struct ScriptHost {
    pub(crate) terms: Terms,
    pub(crate) knowledge: Arc<Knowledge>,
    pub(crate) conditions: Arc<Conditions>,
    library: Vec<String>,
    /// The engine and the library's functions, which are built when the first script runs.
    started: OnceLock<Result<(Engine, AST), ScriptError>>,
}

/// A script's source, compiled when it is first run.
#[derive(Debug)]
pub struct Script {
    host: Arc<ScriptHost>,
    source: String,
    compiled: OnceLock<Result<AST, ScriptError>>,
    asks_for_offsets: OnceLock<bool>,
}

/// Why a script could not be compiled or could not finish.
#[derive(Debug, Clone)]
pub struct ScriptError {
    pub message: String,
    /// Line and column in the script, from 1.
    pub position: Option<(usize, usize)>,
}

impl std::fmt::Display for ScriptError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)?;
        if let Some((line, _)) = self.position {
            write!(f, " (line {line} of the script)")?;
        }
        Ok(())
    }
}

impl ScriptHost {
    /// `library` holds sources whose functions every script of the pack may call.
    pub(crate) fn new(
        terms: Terms,
        knowledge: Arc<Knowledge>,
        conditions: Arc<Conditions>,
        library: Vec<String>,
    ) -> Arc<Self> {
        Arc::new(Self { terms, knowledge, conditions, library, started: OnceLock::new() })
    }

    pub(crate) fn script(self: &Arc<Self>, source: &str) -> Script {
        Script {
            host: self.clone(),
            source: source.to_owned(),
            compiled: OnceLock::new(),
            asks_for_offsets: OnceLock::new(),
        }
    }

    fn start(&self) -> Result<&(Engine, AST), ScriptError> {
        let start = || {
            let engine = with_api(&self.terms, &self.knowledge, &self.conditions);
            let mut functions = AST::empty();
            for source in &self.library {
                functions.combine(compile(&engine, source)?.clone_functions_only());
            }
            Ok((engine, functions))
        };
        self.started.get_or_init(start).as_ref().map_err(ScriptError::clone)
    }
}

/// Checks the syntax of a source without running it.
pub(crate) fn check_syntax(source: &str) -> Result<(), ScriptError> {
    compile(&sandbox(), source).map(drop)
}

fn with_api(terms: &Terms, knowledge: &Arc<Knowledge>, conditions: &Arc<Conditions>) -> Engine {
    let mut engine = sandbox();
    primitives::register(&mut engine);
    strings::register(&mut engine, terms);
    package::register(&mut engine, terms);
    hit::register(&mut engine, conditions, &terms.lexicon);
    behaviour::register(&mut engine, knowledge);
    engine
}

fn sandbox() -> Engine {
    let mut engine = Engine::new_raw();
    engine
        .register_global_module(LANGUAGE.clone())
        .disable_symbol("eval")
        .set_strict_variables(true)
        .set_max_operations(MAX_OPERATIONS)
        .set_max_call_levels(24)
        .set_max_expr_depths(64, 64)
        .set_max_variables(256)
        .set_max_functions(256)
        .set_max_string_size(MAX_STRING_BYTES)
        .set_max_array_size(MAX_COLLECTION_SIZE)
        .set_max_map_size(MAX_COLLECTION_SIZE)
        // The interner's lock sleeps for 10 ms when two threads meet at it.
        .set_max_strings_interned(0);
    engine
}

fn compile(engine: &Engine, source: &str) -> Result<AST, ScriptError> {
    let mut scope = Scope::new();
    for name in VARIABLES {
        scope.push(name, ());
    }
    engine.compile_with_scope(&scope, source).map_err(|error| ScriptError {
        message: error.err_type().to_string(),
        position: error.position().line().zip(error.position().position()),
    })
}

impl Script {
    pub(crate) fn may_read_behaviour(&self) -> bool {
        self.may_use(&behaviour::ENTRY_POINTS)
    }

    pub(crate) fn asks_for_offsets(&self) -> bool {
        *self.asks_for_offsets.get_or_init(|| self.may_use(&["offset"]))
    }

    /// Whether the script may use one of the `properties`. A script cannot build a property's name,
    /// so it uses a property only if it spells the name, or names a library function that does.
    fn may_use(&self, properties: &[&str]) -> bool {
        let mut unvisited: Vec<&str> =
            self.host.library.iter().flat_map(|source| source.split("fn ").skip(1)).collect();
        let mut worklist = vec![self.source.as_str()];
        while let Some(source) = worklist.pop() {
            for word in source.split(|c: char| !c.is_alphanumeric() && c != '_') {
                if properties.contains(&word) {
                    return true;
                }
                let is_named =
                    |function: &mut &str| function.split('(').next().map(str::trim) == Some(word);
                worklist.extend(unvisited.extract_if(.., is_named));
            }
        }
        false
    }

    /// Runs a context check on a hit. `None` leaves the hit as it is.
    pub fn judge(
        &self,
        context: &Arc<ScanContext>,
        hit: &Hit,
    ) -> Result<Option<Verdict>, ScriptError> {
        let run = Run::new(context);
        let mut scope = Scope::new();
        scope.push("pkg", PackageHandle(run.clone())).push("files", ()).push("hits", ());
        scope.push("hit", HitHandle { run, hit: Arc::new(hit.clone()) });
        let result = self.run(scope)?;
        if result.is_unit() {
            return Ok(None);
        }
        let message = "a check must end with set_aside(), to_info(), to_warning(), to_careless(), prove() or nothing";
        result
            .try_cast()
            .map(Some)
            .ok_or_else(|| ScriptError { message: message.into(), position: None })
    }

    /// Runs a rule's script over the files that it applies to and the hits of its patterns.
    pub fn inspect(
        &self,
        context: &Arc<ScanContext>,
        files: &[FileId],
        hits: Vec<Hit>,
    ) -> (Vec<Hit>, Option<ScriptError>) {
        let run = Run::new(context);
        let files =
            files.iter().map(|&index| Dynamic::from(FileHandle { run: run.clone(), index }));
        let hits = hits
            .into_iter()
            .map(|hit| Dynamic::from(HitHandle { run: run.clone(), hit: Arc::new(hit) }));
        let mut scope = Scope::new();
        scope.push("pkg", PackageHandle(run.clone()));
        scope
            .push("files", files.collect::<Array>())
            .push("hits", hits.collect::<Array>())
            .push("hit", ());
        let failure = self.run(scope).err();
        (std::mem::take(&mut run.reported()), failure)
    }

    fn run(&self, mut scope: Scope<'_>) -> Result<Dynamic, ScriptError> {
        let (engine, functions) = self.host.start()?;
        let ast =
            self.compiled.get_or_init(|| Ok(functions.merge(&compile(engine, &self.source)?)));
        let ast = ast.as_ref().map_err(ScriptError::clone)?;
        engine.eval_ast_with_scope(&mut scope, ast).map_err(|error| runtime_error(*error))
    }
}

/// Converts Rhai's error, and rewords the two that would puzzle a rule's author.
fn runtime_error(mut error: EvalAltResult) -> ScriptError {
    let position = error.take_position();
    let message = match error.unwrap_inner() {
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!("it ran past its budget of {MAX_OPERATIONS} operations")
        }
        EvalAltResult::ErrorFunctionNotFound(call, _)
            if call.contains("(()") || call.contains(", ()") =>
        {
            format!("`{call}` was given (), which is nothing; test for that first")
        }
        inner => inner.to_string(),
    };
    ScriptError { message, position: position.line().zip(position.position()) }
}
