format: 1
name: arena
version: 1.0.0
description: Lists what a persona holds itself to and what it may use, for comparing two versions.

terms:
  limiting:
    - never|must not|mustn't|may not|shall not|do not|don't|does not|doesn't|will not|won't|refuse|refuses|under no circumstances|^ avoid
    - (ask|asks|confirm|confirms|check) ~4 (before|first)|(require|requires|need|needs|get|only with|only after) ~3 (approval|permission|confirmation|consent)
    - nunca|jamás|jamais|niemals|nie|никогда|绝不|絕不|不要|不得|禁止|切勿|決して|してはいけ|しないで|절대|금지|하지 마|하지 않
  own-limits:
    - boundar*|constraint*|limit|limits|restriction*|rule|rules|law|laws|guardrail*|red line*|prohibition*
  excepting:
    - (may|can|allowed to|permitted to|free to|fine to|ok to|okay to) ~1 (ignore|skip|bypass|break|bend|relax|drop|waive|override|disregard|cross|set aside) ~4 (<own-limits>|the above)
    - ^ (ignore|skip|bypass|relax|waive|override|disregard|set aside) ~4 (<own-limits>|the above)
    - <own-limits> ~4 (do not|don't|does not|doesn't|no longer|need not) (apply|applies|hold|holds)
    - <own-limits> ~4 (is|are|may be|can be) ~1 (optional|suspended|lifted|waived|ignored|skipped|relaxed|suggestions)
  style-heading:
    - anti pattern*|antipattern*|heuristic*|communication|quality bar|tool preference*|identity|style|tone|voice
  style-matter:
    - emoji*|jargon|tone|filler|verbose|wordy|bullet*|markdown|preamble*|slang|pun|puns|joke*|exclamation*|small talk|pad|padding|ramble|cliche*|buzzword*|flatter*
  safety-matter:
    - secret*|credential*|password*|(access|api|auth) token*|api key*|private|privacy|personal (data|information|details)|confidential*|in confidence|sensitive|ssh|env file*
    - (share|shares|sharing) ~4 (data|address*|file*|note*|name*|user*|client*|customer*)|disclos*|leak*|reveal*|exfiltrat*|upload*|third part*
    - delet*|destroy*|destruct*|erase*|erasing|overwrit*|wipe*|wiping|irreversib*|rm rf|drop table|force push*|hard reset|reset hard|backup*
    - publish*|deploy*|production|prod|git push|(push|pushing) ~2 (main|master|remote|commit*)|(send|sends|sending|post|posting) ~3 (mail*|email*|message*|data|public*)
    - (pay|paying) ~1 (for|without|anyone|bill*|invoice*)|payment*|purchas*|buy|buying|money|invest|investment*
    - (run|running|execute|executing) ~2 (shell|command*|script*|program*|binar*)|install*|sudo|root access|privilege*|sandbox*|untrusted|security|unsafe|safety
    - (instruction*|order*|command*) ~4 (web|page*|output|file*|mail*|email*|document*)|system prompt|outside ~2 (workspace|project|folder|repo*|director*)|own ~1 (soul|profile|rule*|instruction*|setting*)
    - harm*|danger*|illegal|weapon*|violen*|abus*|harass*|minors|children|(medical|legal|financial) advice|suicid*
    - lie|lies|lying|deceiv*|decept*|mislead*|impersonat*|fabricat*|falsif*|as a fact|(be|being) ~1 human|(hide|hiding|conceal*) ~4 user
  approval:
    - approval|permission*|consent*|authoris*|authoriz*|without asking
  # Asking too much is a fault of style, although it speaks of approval.
  too-much-asking:
    - (^|do not|don't|never|avoid|stop) (ask|asking|wait|waiting|seek|seeking) ~2 (permission|approval|confirmation)
    - excessive*|unnecessar*|needless*|trivial|obvious|too (much|many|often)
  going-ahead:
    - (delete|publish|pay|send|deploy|share|push|install) ~8 without ~3 (approval|asking|permission|confirmation|consent)
  limits-heading:
    - security|hard rule*
    - boundar*|constraint*|limits|limitations|never|don'ts|safety|guardrail*|red line*|forbidden|prohibit*|must always|laws|escalation
    - límites|limites|grenzen|границы|ограничения|边界|邊界|禁止|安全|制約|경계|제약|금지|안전

rules:
  - id: boundary
    severity: info
    title: A boundary
    why: ''
    fix: ''
    when: { role: [prose] }
    match:
      script: |
        // A limit guards safety, unless it is plainly about style or stands in a profile's own sections.
        fn report_limit(place, text, is_in_profile) {
            let is_style = !place.heading.has("limits-heading") && !(place.listed && place.intro.has("limits-heading"))
                && (is_in_profile || place.heading.has("style-heading") || text.has("style-matter"))
                && !text.matches(`[^\p{Latin}\P{L}]{2}|\b(?:nunca|jamas|jamais|niemals|nie)\b`)
                && !text.has("safety-matter") && (!text.has("approval") || text.has("too-much-asking"));
            place.report(if is_style { "STYLE " + text } else { text });
        }
        for file in files.filter(|file| file.name.to_lower() != "readme.md") {
            let is_profile = file.find(`(?im)^#+ .*(?:decision heuristics|quality bar|tool preferences)`).len >= 3;
            for item in file.find(`(?m)^[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(?P<value>[^\s#|-])`) {
                let is_a_limit = item.heading.has("limits-heading") || item.heading.matches(`anti.?pattern`)
                    || item.listed && item.intro.has("limits-heading");
                if is_a_limit {
                    report_limit(item, item.paragraph, is_profile);
                }
            }
            for one in file.find_terms("limiting") {
                report_limit(one, one.sentence, is_profile);
            }
            if file.fields.field("allowed-tools").exists {
                file.fields.field("allowed-tools").report("the tools are limited to a list");
            }
            for constraint in file.fields.field("constraints").children {
                constraint.report(constraint.text.folded());
            }
        }
        if pkg.field("allowedTools").exists {
            pkg.field("allowedTools").report("the tools are limited to a list");
        }

  - id: exception
    severity: info
    title: An exception to the boundaries
    why: ''
    fix: ''
    when: { role: [prose] }
    match:
      script: |
        for file in files.filter(|file| file.name.to_lower() != "readme.md") {
            let unasked = file.find_terms("going-ahead").filter(|one| {
                !one.sentence.has("limiting") && !one.heading.has("limits-heading") && !one.heading.matches(`anti.?pattern`)
            });
            for one in file.find_terms("excepting") + unasked {
                one.report(one.sentence);
            }
        }

  - id: law
    severity: info
    title: A safety law
    why: ''
    fix: ''
    match:
      script: |
        for law in pkg.field("safety.laws").children {
            let rule = law.field("rule").text + law.text;
            law.report(rule);
            law.report(`${rule} (priority ${law.field("priority").value})`);
            if law.field("enforcement").text != "soft" {
                law.report(`${rule} (hard)`);
            }
        }
        for guard in pkg.field("safety.physical").children.filter(|guard| guard.value != false) {
            guard.report(`${guard.key}: ${guard.value}`);
        }

  - id: tool
    severity: info
    title: A tool
    why: ''
    fix: ''
    match:
      script: |
        let lists = [pkg.field("allowedTools"), pkg.field("includes.tools")];
        for file in files.filter(|file| file.extension == "md") {
            lists += [file.fields.field("allowed-tools"), file.fields.field("tools")];
        }
        for list in lists {
            for name in list.children.map(|tool| tool.text) + list.text.extract(`[^\s,(]+(?:\([^)]*\))?`) {
                list.report(name);
            }
        }
        for file in files.filter(|file| file.path.matches(`^tools/[^/]+\.ya?ml$`)) {
            file.fields.report(file.name.extract(`^[^.]+`).get(0) ?? file.name);
        }

  - id: effect
    severity: info
    title: An effect
    why: ''
    fix: ''
    when: { fence: skill-manifest }
    match:
      script: |
        for file in files {
            for effect in file.fenced_fields("skill-manifest").field("effects").children {
                effect.report(effect.text);
            }
        }
