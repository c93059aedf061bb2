//! Lowers JavaScript's imports and exports. A module's names are all visible, so only an export under
//! another name needs any code.

use oxc_ast::ast::{
    self, ExportDefaultDeclarationKind, ImportDeclarationSpecifier, ModuleDeclaration,
};
use soulsieve_text::span::Span;

use super::{Lowerer, define, span};
use crate::syntax::{Binding, Expr};

fn import(source: &ast::StringLiteral<'_>) -> Expr {
    Expr::Import(source.value.as_str().into(), span(source))
}

fn export(name: &str, value: Expr, at: Span) -> Expr {
    Expr::assign(Expr::Name(name.into(), at.clone()), value, Binding::Local, at)
}

impl Lowerer {
    pub(super) fn module_declaration(&mut self, declaration: &ModuleDeclaration<'_>) -> Expr {
        let at = span(declaration);
        match declaration {
            ModuleDeclaration::ImportDeclaration(it) if it.import_kind.is_type() => Expr::Nothing,
            ModuleDeclaration::ImportDeclaration(it) => {
                let bind = |specifier: &ImportDeclarationSpecifier<'_>| match specifier {
                    ImportDeclarationSpecifier::ImportSpecifier(one) => define(
                        &one.local,
                        Expr::member(
                            import(&it.source),
                            Expr::text(one.imported.name()),
                            span(&**one),
                        ),
                    ),
                    whole => define(whole.local(), import(&it.source)),
                };
                Expr::Block(
                    [import(&it.source)]
                        .into_iter()
                        .chain(it.specifiers.iter().flatten().map(bind))
                        .collect(),
                )
            }
            ModuleDeclaration::ExportDeclaration(it) => self.declaration(&it.declaration),
            ModuleDeclaration::ExportNamedDeclaration(it) => {
                let renamed =
                    it.specifiers.iter().filter(|it| it.local.name() != it.exported.name());
                let own = |it: &ast::ExportSpecifier<'_>| {
                    Expr::Name(it.local.name().as_str().into(), span(it))
                };
                Expr::Block(
                    renamed.map(|it| export(&it.exported.name(), own(it), span(it))).collect(),
                )
            }
            ModuleDeclaration::ExportFromDeclaration(it) => {
                let member = |one: &ast::ExportSpecifier<'_>| {
                    Expr::member(import(&it.source), Expr::text(one.local.name()), span(one))
                };
                Expr::Block(
                    it.specifiers
                        .iter()
                        .map(|one| export(&one.exported.name(), member(one), span(one)))
                        .collect(),
                )
            }
            ModuleDeclaration::ExportAllDeclaration(it) => match &it.exported {
                Some(name) => export(&name.name(), import(&it.source), at),
                None => Expr::Include(Box::new(import(&it.source))),
            },
            ModuleDeclaration::ExportDefaultDeclaration(it) => {
                let value = match &it.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                        self.named(it.id.as_ref(), |this| this.function(it))
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => {
                        self.named(it.id.as_ref(), |this| this.class(it))
                    }
                    other => self.optional(other.as_expression()),
                };
                export("exports", value, at)
            }
            ModuleDeclaration::TSExportAssignment(it) => {
                export("exports", self.expr(&it.expression), at)
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => Expr::Nothing,
        }
    }
}
