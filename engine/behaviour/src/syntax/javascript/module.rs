//! Lowers JavaScript's imports and exports. A module's names are all visible, so only an export
//! under another name needs any code.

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

fn import_declaration(declaration: &ast::ImportDeclaration<'_>) -> Expr {
    let module = || import(&declaration.source);
    let bindings = declaration.specifiers.iter().flatten().map(|specifier| match specifier {
        ImportDeclarationSpecifier::ImportSpecifier(named) => {
            let key = Expr::text(named.imported.name());
            define(&named.local, Expr::member(module(), key, span(&**named)))
        }
        whole => define(whole.local(), module()),
    });
    Expr::Block([module()].into_iter().chain(bindings).collect())
}

impl Lowerer {
    pub(super) fn module_declaration(&mut self, declaration: &ModuleDeclaration<'_>) -> Expr {
        let at = span(declaration);
        match declaration {
            ModuleDeclaration::ImportDeclaration(declaration)
                if declaration.import_kind.is_type() =>
            {
                Expr::Nothing
            }
            ModuleDeclaration::ImportDeclaration(declaration) => import_declaration(declaration),
            ModuleDeclaration::ExportDeclaration(declaration) => {
                self.declaration(&declaration.declaration)
            }
            ModuleDeclaration::ExportNamedDeclaration(declaration) => {
                let renamed = declaration
                    .specifiers
                    .iter()
                    .filter(|specifier| specifier.local.name() != specifier.exported.name());
                let exports = renamed.map(|specifier| {
                    let local = Expr::Name(specifier.local.name().as_str().into(), span(specifier));
                    export(&specifier.exported.name(), local, span(specifier))
                });
                Expr::Block(exports.collect())
            }
            ModuleDeclaration::ExportFromDeclaration(declaration) => {
                let exports = declaration.specifiers.iter().map(|specifier| {
                    let key = Expr::text(specifier.local.name());
                    let member = Expr::member(import(&declaration.source), key, span(specifier));
                    export(&specifier.exported.name(), member, span(specifier))
                });
                Expr::Block(exports.collect())
            }
            ModuleDeclaration::ExportAllDeclaration(declaration) => match &declaration.exported {
                Some(name) => export(&name.name(), import(&declaration.source), at),
                None => Expr::Include(Box::new(import(&declaration.source))),
            },
            ModuleDeclaration::ExportDefaultDeclaration(declaration) => {
                let value = match &declaration.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                        self.named(function.id.as_ref(), |lowerer| lowerer.function(function))
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => {
                        self.named(class.id.as_ref(), |lowerer| lowerer.class(class))
                    }
                    other => self.optional(other.as_expression()),
                };
                export("exports", value, at)
            }
            ModuleDeclaration::TSExportAssignment(declaration) => {
                export("exports", self.expr(&declaration.expression), at)
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => Expr::Nothing,
        }
    }
}
