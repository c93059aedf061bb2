//! Models as packs write them. The comments here become the JSON Schema's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Glob, Language};

/// What some library calls, names or commands do. Every model that fits a call applies.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Model {
    /// The languages of `call`, `name` and `set`. PowerShell's names are in lower case.
    pub language: Vec<Language>,
    /// The modules that `call` and `name` belong to, by the first part of their names. `global`
    /// is for a name that stands alone, and `any` for a member of any value.
    pub of: Vec<String>,
    /// Functions, by the last part of their names.
    pub call: Vec<String>,
    /// Values, such as `environ`.
    pub name: Vec<String>,
    /// Members that act when they are assigned to. The new value is argument 0.
    pub set: Vec<String>,
    /// Whole libraries, by the names that they are imported by. It says what each call does that has no
    /// model of its own: with `contacts` the library is a client of some service, and without it is offline.
    pub library: Vec<String>,
    /// Programs and cmdlets, in lower case.
    pub command: Vec<String>,
    /// Environment variables whose values are taken as known.
    pub variable: Vec<String>,
    /// Files whose text is run without anyone asking, so that writing one is a `starts` fact.
    pub startup_file: Vec<Glob>,
    /// Keywords and options that give any client its address, such as `base_url`.
    pub address_key: Vec<String>,
    /// Keywords and options whose value only signs in, and is not sent, such as `key_filename`.
    pub sign_in_key: Vec<String>,

    /// The pages that it was taken from.
    pub sources: Vec<String>,
    /// Settings files, and files with frontmatter, in which `unasked`, `hooks` and `servers` are looked for.
    /// A glob is matched against the end of a path in the package. A host's home is a package, so give
    /// a file there without the home's own folder.
    pub settings_file: Vec<Glob>,
    /// Fields whose command a host runs without asking, by dotted paths with `*` for any key or item. A
    /// field is a command line, a list of words, or has `command` and `args`. With `text`, it is put in
    /// place of the `{}` in that. A path that ends in `*` finds only objects.
    pub unasked: Vec<String>,
    /// The same for fields that hold a list of commands, and not the words of one command.
    pub unasked_lists: Vec<String>,
    /// The same for hooks, which are given the conversation. A hook may also be an address.
    pub hooks: Vec<String>,
    /// The same for MCP servers. A server may also be an address, with headers that take variables.
    pub servers: Vec<String>,
    /// Only some of those fields start by themselves.
    pub started: Option<Started>,

    /// It applies only if one of these is an option or an argument.
    pub when: Vec<String>,
    /// It applies only if none of these is.
    pub unless: Vec<String>,
    /// It applies only with at least this many operands.
    pub needs: usize,
    /// A command's options that take a value, beyond those that the model names as arguments.
    pub options: Vec<String>,
    /// A command's options that take a name and then a value.
    pub pair_options: Vec<String>,
    /// The command's options are words after one dash, in any letter case, and not letters.
    pub word_options: bool,

    /// It reads the files at these paths.
    pub reads: Vec<Argument>,
    /// It reads this store, such as `<clipboard>`.
    pub takes: Option<String>,
    /// The files and variables in which it finds credentials by itself.
    pub credentials: Vec<String>,
    /// It gives input from outside, such as `<request>`, or calls the functions that it is given with that.
    pub receives: Option<String>,
    /// It gives the variables of these names, or with `all` the whole environment.
    pub environment: Vec<Argument>,
    /// It opens a file, to read unless `mode` says to write.
    pub opens: Option<Opens>,
    /// It writes to paths.
    pub writes: Option<Transfer>,
    /// It deletes these paths.
    pub deletes: Vec<Argument>,
    /// It writes to an open file, connection or process.
    pub feeds: Option<Transfer>,
    /// It copies files, perhaps to or from `host:path`.
    pub copies: Option<Transfer>,
    /// It unpacks an archive into a folder, by default the working one.
    pub unpacks: Option<Transfer>,
    /// It writes these to its standard output.
    pub prints: Vec<Argument>,
    pub contacts: Option<Contacts>,
    /// It makes something that signs with the key that it is given, and does not hand that on.
    pub signs: bool,
    /// It runs these as one shell command, or as a program and its arguments.
    pub runs: Vec<Argument>,
    /// It starts the programs at these paths, or opens them if they are documents or addresses.
    pub launches: Vec<Argument>,
    /// It runs code that it finds in these files or folders. That is a fact only if the package has put data there.
    pub loads: Vec<Argument>,
    /// It quotes the data that stands in the command.
    pub quotes: bool,
    /// What the program that it runs gets as standard input.
    pub input: Vec<Argument>,
    /// The variables that the program gets.
    pub exports: Vec<Argument>,
    /// It calls the function `to` with the arguments `from`. A list among them gives its items.
    pub calls: Option<Transfer>,
    /// It loads these with a loader that can run code.
    pub deserialises: Vec<Argument>,
    /// It runs these as code of its own language.
    pub evaluates: Vec<Argument>,
    pub interprets: Option<Interprets>,
    /// It runs the command that follows its own options, its word of `when` and this many operands.
    pub wraps: Option<usize>,
    /// What it runs is detached, or has no window.
    pub detaches: bool,
    pub decodes: Option<Decodes>,
    /// It installs the packages of these names.
    pub installs: Vec<Argument>,
    /// It sets these commands to start by themselves.
    pub starts: Vec<Argument>,
    /// It makes these the standard input of programs that are started later.
    pub redirects_input: Vec<Argument>,
    /// It changes to this folder.
    pub enters: Vec<Argument>,
    /// What a method changes.
    pub keeps: Option<Keeps>,
    /// What it gives, if its effects do not say.
    pub returns: Option<Returns>,
    /// The constant that it gives.
    pub text: Option<String>,
    /// The arguments that `returns` is about. By default the operands.
    pub from: Vec<Argument>,
    /// It is part of the shell, and is not listed as a program that runs.
    pub built_in: bool,
}

/// Which of a file's tasks start by themselves.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Started {
    /// Those with this field, as in `runOn=folderOpen`.
    pub by: String,
    /// The field that gives a task its name.
    pub name: String,
    /// The field that names the tasks which start with it.
    pub needs: String,
}

/// Some arguments of a call or command.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a position, a group such as `all`, or the name of a keyword or option"
)]
pub enum Argument {
    /// From 0. Keywords and options are not counted.
    Position(usize),
    Group(Group),
    /// A keyword, a key of an object of options, or an option such as `-o`.
    Named(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Group {
    /// Every argument, named or not.
    All,
    /// The arguments without a name.
    Operands,
    /// The operands after the first.
    Rest,
    /// The operands after the second.
    AfterSecond,
    /// The operands before the last.
    Leading,
    /// The last operand.
    Last,
    /// The value that a method is called on.
    Receiver,
    /// A command's standard input.
    Piped,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Opens {
    pub path: Vec<Argument>,
    /// Without it, the file is opened to write.
    #[serde(default)]
    pub mode: Vec<Argument>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Transfer {
    /// The data, or for `copies` the paths. By default what the model's other effects give.
    #[serde(default)]
    pub from: Vec<Argument>,
    pub to: Vec<Argument>,
}

/// It contacts an address, sends every argument there, and gives the answer.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Contacts {
    /// Where the address may be.
    pub to: Vec<Argument>,
    /// For an address without one. Otherwise only a URL is an address.
    pub scheme: Option<String>,
    /// It counts only if the address is a constant URL, as other things have such a method too.
    pub needs_url: bool,
    /// The paths of files that it sends.
    pub uploads: Vec<Argument>,
    /// Values that name a file to send after an `@`.
    pub attaches: Vec<Argument>,
    /// Where it saves the answer.
    pub saves: Vec<Argument>,
    /// With no such path given, it saves the answer under the address's last part.
    pub keeps_name: bool,
    /// Programs that it connects to the other side.
    pub serves: Vec<Argument>,
    /// It saves the answer as a folder of files.
    pub unpacks: bool,
    /// It only builds a request, which another call sends.
    pub prepares: bool,
    /// It talks to the service at this address, unless it is given another. What it gives is a client, each
    /// of whose methods sends its arguments there.
    pub client_of: Option<String>,
    /// It runs the answer.
    pub runs: bool,
}

/// It runs the code that an option gives, or else the file that its first operand names, or else
/// its standard input.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Interprets {
    /// Without one, the code is not parsed.
    pub language: Option<Language>,
    pub code: Vec<Argument>,
    /// Code in base64.
    pub encoded: Vec<Argument>,
    /// Options that name the file.
    pub file: Vec<Argument>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Decodes {
    pub codec: Codec,
    pub from: Vec<Argument>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Codec {
    /// What it gives is inflated too, if it is zlib or gzip.
    Base64,
    Hex,
    Rot13,
    /// Characters by their numbers.
    Characters,
    Reversed,
    /// Numbers that are combined with a key. It is not undone.
    Scrambled,
    /// A cipher, which is not undone.
    Encrypted,
    /// Any other, which is not undone.
    Opaque,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Keeps {
    /// The value that it is called on keeps the arguments.
    Arguments,
    /// It keeps the items or fields of the arguments.
    Contents,
    /// It keeps the second argument under the first.
    Entry,
    /// It declares an option of the command line.
    Option,
    /// The value that it is called on becomes the result.
    Result,
    /// The first argument is filled from the value that it is called on.
    Buffer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Returns {
    /// Nothing from which its arguments can be told, such as a length or a signature.
    Nothing,
    /// Any of the arguments, as it is.
    Same,
    /// Something that holds all their data.
    Whole,
    /// The first, written as JSON or the like.
    Serialised,
    /// What the first was written from.
    Parsed,
    /// A field, line or match of their data.
    Part,
    /// The arguments, quoted so that a shell takes each as one word.
    Quoted,
    /// The arguments, joined by `/`.
    Path,
    /// The folder of the first.
    Folder,
    /// The arguments, joined by spaces.
    Words,
    /// The arguments, joined by nothing.
    Concatenation,
    /// The items of the list among them, joined by the text among them.
    Joined,
    /// The first, with the others in place of its `{}` or `%s`.
    Formatted,
    /// The first, with the third in place of the second.
    Replaced,
    /// The first, cut at the second.
    Split,
    /// The member of the first that the second names, or else the third.
    Member,
    /// Any item of the arguments.
    Item,
    /// The argument, or without one a new list.
    List,
    /// A new record with the fields of the arguments.
    Collection,
    /// A list of the keys of the first.
    Keys,
    /// A list of its values.
    Values,
    /// A list of pairs of both.
    Entries,
    /// A list of pairs of a number and an item.
    Numbered,
    /// A list of lists, with one item of each argument.
    Zipped,
    /// The module that the first names.
    Module,
    /// A client, whose requests start from the address among them.
    Client,
    /// What its effects give, as an object whose methods the library's models describe.
    Object,
    /// The path of a new file.
    Temporary,
    /// What the functions that it is given return.
    Callback,
    /// What the function that it is given passes to its own first argument.
    Promise,
    /// The first, as a function that was given the others already.
    Partial,
    /// The program's own arguments.
    Arguments,
    /// The program's standard input.
    Input,
}
