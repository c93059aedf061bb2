//! What scripts can name, and what a script does name, found without running it.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{ASTNode, Engine, Expr, FnCallExpr, ImmutableString, OptimizationLevel, Position, Stmt};
use soulsieve_matcher::LexiconBuilder;

use super::behaviour::{FactHandle, FlowHandle};
use super::handles::{FieldHandle, FileHandle, HitHandle, PackageHandle};
use super::{ScriptError, Terms, compile, sandbox, with_api};

const GETTER: &str = "get$";
/// These are part of the language, and registered nowhere.
const KEYWORDS: [&str; 7] =
    ["type_of", "Fn", "call", "curry", "is_shared", "is_def_var", "is_def_fn"];

/// A function or a property that the engine has.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    /// The type of its first parameter, if that is a string or one of ours.
    pub owner: Option<&'static str>,
    pub name: String,
    /// How many parameters it has, the first included. `None` for a property.
    pub parameters: Option<usize>,
}

/// What Rhai itself brings, and what soulsieve registers.
pub fn signatures() -> [BTreeSet<Signature>; 2] {
    let language = signatures_of(&sandbox());
    let all = LexiconBuilder::default().finish().map(|lexicon| {
        let terms = Terms { lexicon: Arc::new(lexicon), names: Arc::default() };
        signatures_of(&with_api(&terms, &Arc::default(), &Arc::default()))
    });
    let own = &all.unwrap_or_default() - &language;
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
        let about = function.metadata;
        let owner = owners.iter().find(|(id, _)| about.param_types.first() == Some(id));
        let property = about.name.strip_prefix(GETTER);
        Some(Signature {
            owner: owner.map(|&(_, name)| name),
            name: property.unwrap_or(&about.name).to_owned(),
            parameters: property.is_none().then_some(about.num_params),
        })
    };
    engine.collect_fn_metadata(None, describe, true).into_iter().collect()
}

/// Everything that one script names.
#[derive(Debug, Default)]
pub struct Survey {
    pub calls: Vec<Call>,
    pub properties: Vec<Property>,
    /// The functions that it defines, with the number of their parameters.
    pub functions: Vec<(String, usize)>,
    /// The variables that it makes.
    pub variables: Vec<String>,
    /// The keys of the maps that it writes out or assigns to.
    pub keys: Vec<String>,
}

#[derive(Debug)]
pub struct Call {
    pub name: String,
    /// With the value before the dot.
    pub arguments: usize,
    /// Its last argument, if that is a string as written.
    pub literal: Option<String>,
    /// Line and column, from 1.
    pub position: (usize, usize),
}

#[derive(Debug)]
pub struct Property {
    pub name: String,
    /// The variable just before the dot.
    pub of: Option<String>,
    pub position: (usize, usize),
}

impl Survey {
    pub fn of(source: &str) -> Result<Self, ScriptError> {
        let mut engine = sandbox();
        // Or a branch that can never run would go unseen.
        engine.set_optimization_level(OptimizationLevel::None);
        let ast = compile(&engine, source)?;
        let functions = ast.iter_functions().map(|one| (one.name.to_owned(), one.params.len()));
        let mut survey = Self { functions: functions.collect(), ..Self::default() };
        ast.walk(&mut |path| {
            survey.visit(path);
            true
        });
        Ok(survey)
    }

    fn visit(&mut self, path: &[ASTNode<'_>]) {
        match path {
            [.., ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at))] => {
                self.call(call, 0, *at)
            }
            [.., ASTNode::Expr(Expr::MethodCall(call, at))] => self.call(call, 1, *at),
            [above @ .., ASTNode::Expr(node @ Expr::Property(property, at))] => {
                let name = property.2.to_string();
                let is_assigned =
                    above.iter().any(|node| matches!(node, ASTNode::Stmt(Stmt::Assignment(..))));
                let of = variable_before(above, node);
                if is_assigned && of.as_ref().is_some_and(|of| self.variables.contains(of)) {
                    self.keys.push(name.clone());
                }
                self.properties.push(Property { name, of, position: place(*at) });
            }
            [.., ASTNode::Expr(Expr::Map(map, _))] => {
                self.keys.extend(map.0.iter().map(|(key, _)| key.name.to_string()))
            }
            [.., ASTNode::Stmt(Stmt::Var(variable, ..))] => {
                self.variables.push(variable.0.name.to_string())
            }
            [.., ASTNode::Stmt(Stmt::For(each, _))] => {
                let over_hits =
                    matches!(&each.2.expr, Expr::Variable(over, ..) if over.1 == "hits");
                self.variables.extend((!over_hits).then(|| each.0.name.to_string()));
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
                position: place(at),
            });
        }
    }
}

/// `a.b.c` is parsed as `a.(b.c)`, so `b` is either the right side of a dot, or the left of that.
fn variable_before(above: &[ASTNode<'_>], property: &Expr) -> Option<String> {
    let (ASTNode::Expr(parent), above) = above.split_last()? else { return None };
    match parent {
        Expr::Dot(sides, ..) | Expr::Index(sides, ..) if std::ptr::eq(&sides.lhs, property) => {
            variable_before(above, parent)
        }
        Expr::Dot(sides, ..) => match &sides.lhs {
            Expr::Variable(variable, ..) => Some(variable.1.to_string()),
            _ => None,
        },
        _ => None,
    }
}

fn place(at: Position) -> (usize, usize) {
    (at.line().unwrap_or(1), at.position().unwrap_or(1))
}

/// The lines of a script up to a position, and then the word there. By them the position is found
/// in the YAML that holds the script.
pub fn trail_to(script: &str, (line, column): (usize, usize)) -> Vec<&str> {
    let mut trail: Vec<&str> = script.lines().take(line).collect();
    let last = trail.pop().unwrap_or_default();
    let at = last.char_indices().nth(column.saturating_sub(1)).map_or(last.len(), |(at, _)| at);
    let (before, rest) = last.split_at(at);
    let word = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next();
    trail.extend([before, word.filter(|word| !word.is_empty()).unwrap_or(rest)]);
    trail
}
