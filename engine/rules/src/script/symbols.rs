//! The functions and properties that scripts can use, and those that a given script does use, found
//! without running it.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{ASTNode, Engine, Expr, FnCallExpr, ImmutableString, OptimizationLevel, Position, Stmt};
use soulsieve_matcher::LexiconBuilder;

use super::behaviour::{FactHandle, FlowHandle};
use super::handles::{FieldHandle, FileHandle, HitHandle, PackageHandle};
use super::{ScriptError, compile, sandbox, with_api};
use crate::terms::Terms;

const GETTER: &str = "get$";
/// Functions that are part of the language itself, and so are not registered anywhere.
const KEYWORDS: [&str; 7] =
    ["type_of", "Fn", "call", "curry", "is_shared", "is_def_var", "is_def_fn"];

/// A function or a property that the engine has.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    /// The type of the first parameter, if that is a string or one of soulsieve's types.
    pub owner: Option<&'static str>,
    pub name: String,
    /// How many parameters it has, the first included. `None` for a property.
    pub parameters: Option<usize>,
}

/// The signatures that Rhai itself brings, and then those that soulsieve registers.
pub fn signatures() -> [BTreeSet<Signature>; 2] {
    let language = signatures_of(&sandbox());
    let with_own = LexiconBuilder::default().finish().map(|lexicon| {
        let terms = Terms { lexicon: Arc::new(lexicon), names: Arc::default() };
        signatures_of(&with_api(&terms, &Arc::default(), &Arc::default()))
    });
    let own = &with_own.unwrap_or_default() - &language;
    [language, own]
}

fn signatures_of(engine: &Engine) -> BTreeSet<Signature> {
    let owners = [
        (TypeId::of::<PackageHandle>(), "package"),
        (TypeId::of::<FileHandle>(), "file"),
        (TypeId::of::<FieldHandle>(), "field"),
        (TypeId::of::<HitHandle>(), "hit"),
        (TypeId::of::<FactHandle>(), "fact"),
        (TypeId::of::<FlowHandle>(), "flow"),
        (TypeId::of::<ImmutableString>(), "string"),
    ];
    let describe = |function: rhai::FuncInfo<'_>| {
        let metadata = function.metadata;
        let owner = owners.iter().find(|(id, _)| metadata.param_types.first() == Some(id));
        let property = metadata.name.strip_prefix(GETTER);
        Some(Signature {
            owner: owner.map(|&(_, name)| name),
            name: property.unwrap_or(&metadata.name).to_owned(),
            parameters: property.is_none().then_some(metadata.num_params),
        })
    };
    engine.collect_fn_metadata(None, describe, true).into_iter().collect()
}

/// The names that one script defines and uses.
#[derive(Debug, Default)]
pub struct Symbols {
    pub calls: Vec<Call>,
    pub properties: Vec<Property>,
    /// The functions that the script defines, each with its number of parameters.
    pub functions: Vec<(String, usize)>,
    /// The variables that the script declares.
    pub variables: Vec<String>,
    /// The keys of the maps that the script writes out or assigns to.
    pub keys: Vec<String>,
}

/// A call of a function or a method in a script.
#[derive(Debug)]
pub struct Call {
    pub name: String,
    /// The number of arguments, counting the value before the dot.
    pub arguments: usize,
    /// The last argument, if that is a string literal.
    pub literal: Option<String>,
    /// Line and column, from 1.
    pub position: (usize, usize),
}

/// A use of a property in a script.
#[derive(Debug)]
pub struct Property {
    pub name: String,
    /// The variable just before the dot.
    pub of: Option<String>,
    pub position: (usize, usize),
}

impl Symbols {
    pub fn of(source: &str) -> Result<Self, ScriptError> {
        let mut engine = sandbox();
        // The optimiser would remove branches that can never run, and their names with them.
        engine.set_optimization_level(OptimizationLevel::None);
        let ast = compile(&engine, source)?;
        let functions =
            ast.iter_functions().map(|function| (function.name.to_owned(), function.params.len()));
        let mut symbols = Self { functions: functions.collect(), ..Self::default() };
        ast.walk(&mut |path| {
            symbols.visit(path);
            true
        });
        Ok(symbols)
    }

    fn visit(&mut self, path: &[ASTNode<'_>]) {
        match path {
            [.., ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at))] => {
                self.call(call, 0, *at)
            }
            [.., ASTNode::Expr(Expr::MethodCall(call, at))] => self.call(call, 1, *at),
            [ancestors @ .., ASTNode::Expr(node @ Expr::Property(property, at))] => {
                let name = property.2.to_string();
                let is_assigned = ancestors
                    .iter()
                    .any(|node| matches!(node, ASTNode::Stmt(Stmt::Assignment(..))));
                let of = variable_before(ancestors, node);
                if is_assigned && of.as_ref().is_some_and(|of| self.variables.contains(of)) {
                    self.keys.push(name.clone());
                }
                self.properties.push(Property { name, of, position: line_and_column(*at) });
            }
            [.., ASTNode::Expr(Expr::Map(map, _))] => {
                self.keys.extend(map.0.iter().map(|(key, _)| key.name.to_string()))
            }
            [.., ASTNode::Stmt(Stmt::Var(variable, ..))] => {
                self.variables.push(variable.0.name.to_string())
            }
            [.., ASTNode::Stmt(Stmt::For(header, _))] => {
                // A loop variable over `hits` is left out, so that `hit` keeps its known type.
                let over_hits =
                    matches!(&header.2.expr, Expr::Variable(over, ..) if over.1 == "hits");
                if !over_hits {
                    self.variables.push(header.0.name.to_string());
                }
            }
            _ => {}
        }
    }

    fn call(&mut self, call: &FnCallExpr, receivers: usize, at: Position) {
        let is_named = call.name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if is_named && call.op_token.is_none() && !KEYWORDS.contains(&&*call.name) {
            let literal = call.args.last().and_then(|last| match last {
                Expr::StringConstant(text, _) => Some(text.to_string()),
                _ => None,
            });
            let arguments = receivers + call.args.len();
            self.calls.push(Call {
                name: call.name.to_string(),
                arguments,
                literal,
                position: line_and_column(at),
            });
        }
    }
}

/// The variable just before the dot that leads to `property`. Rhai parses `a.b.c` as `a.(b.c)`, so
/// `b` is either the right side of a dot, or the left side of that right side.
fn variable_before(ancestors: &[ASTNode<'_>], property: &Expr) -> Option<String> {
    let (ASTNode::Expr(parent), ancestors) = ancestors.split_last()? else { return None };
    match parent {
        Expr::Dot(sides, ..) | Expr::Index(sides, ..) if std::ptr::eq(&sides.lhs, property) => {
            variable_before(ancestors, parent)
        }
        Expr::Dot(sides, ..) => match &sides.lhs {
            Expr::Variable(variable, ..) => Some(variable.1.to_string()),
            _ => None,
        },
        _ => None,
    }
}

fn line_and_column(at: Position) -> (usize, usize) {
    (at.line().unwrap_or(1), at.position().unwrap_or(1))
}

/// The lines of a script up to a position, and then the word at that position. These breadcrumbs
/// find the position in the YAML that holds the script.
pub fn breadcrumbs_to(script: &str, (line, column): (usize, usize)) -> Vec<&str> {
    let mut breadcrumbs: Vec<&str> = script.lines().take(line).collect();
    let last = breadcrumbs.pop().unwrap_or_default();
    let at = last.char_indices().nth(column.saturating_sub(1)).map_or(last.len(), |(at, _)| at);
    let (before, rest) = last.split_at(at);
    let word = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next();
    breadcrumbs.extend([before, word.filter(|word| !word.is_empty()).unwrap_or(rest)]);
    breadcrumbs
}
