//! Lowers Python's imports.

use ruff_python_ast as ast;

use super::{define, span};
use crate::syntax::{Binding, Expr};

pub(super) fn import(alias: &ast::Alias) -> Expr {
    let path = alias.name.as_str();
    let Some(name) = &alias.asname else {
        let root = path.split('.').next().unwrap_or_default();
        let target = Expr::Name(root.into(), span(alias));
        return Expr::assign(
            target,
            Expr::Import(root.into(), span(alias)),
            Binding::Local,
            span(alias),
        );
    };
    define(name, Expr::Import(path.into(), span(alias)))
}

pub(super) fn import_from(import: &ast::StmtImportFrom) -> Expr {
    let path = import.module.as_ref().map_or("", |module| module.as_str());
    let module = || {
        Expr::Import(
            smol_str::format_smolstr!("{}{path}", ".".repeat(import.level.min(1) as usize)),
            span(import),
        )
    };
    let bindings = import.names.iter().map(|alias| match alias.name.as_str() {
        "*" => Expr::Include(Box::new(module())),
        name => define(
            alias.asname.as_ref().unwrap_or(&alias.name),
            Expr::member(module(), Expr::text(name), span(alias)),
        ),
    });
    Expr::Block(bindings.collect())
}
