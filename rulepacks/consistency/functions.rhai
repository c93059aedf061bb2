// Shared by the scripts of this pack.

fn soul_file(pkg) {
    pkg.file(pkg.field("files.soul").text) ?? pkg.file("SOUL.md")
}

/// Where IDENTITY.md gives the agent's name. A blank that is still to be filled in is no name.
fn declared_name(pkg) {
    let identity = pkg.file(pkg.field("files.identity").text) ?? pkg.file("IDENTITY.md");
    identity?.find(`(?im)^[-* ]{0,4}(?:name|名字|名称|名前|이름)\*{0,2}[:：][* ]{0,4}(?P<value>\w[^\r\n(*,]{0,60})`)?.get(0)
}

/// Whether two names share a word, so that "Dr. Fern Moss" and "fern" agree.
fn agree(first, second) {
    let first_words = first.folded().extract(`\w+`);
    let second_words = second.folded().extract(`\w+`);
    let first_joined = first_words.reduce(|joined, word| joined + word, "");
    let second_joined = second_words.reduce(|joined, word| joined + word, "");
    first_joined.contains(second_joined)
        || second_joined.contains(first_joined)
        || first_words.some(|word| word.len > 2 && word != "the" && word in second_words)
}

/// The beginnings of the words that say what a rule is about, so that "pushes" matches "push".
fn rule_stems(rule) {
    let filler = ["never", "always", "must", "not", "don", "the", "any", "you", "your", "with", "for", "and", "that", "this", "all"];
    rule.folded().extract(`\w{3,}`).filter(|word| !(word in filler)).map(|word| word.sub_string(0, 5))
}
