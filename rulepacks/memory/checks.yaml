# `keyword-secret` and `stock-login` are the security pack's, so that both packs judge a value alike.
parts:
  # Text that is joined to the value, such as the rest of a path, belongs to the value.
  rest-of-line: { of: [line-after], extract: '^[\w.@/-]*(?P<value>.*)' }

conditions:
  # The word has to stand alone: a `.test` host is no example.
  calling-it-an-example:
    matches: { it: '(?i)(?:^|[\s("''*_\[])(?:examples?|e\.g|placeholders?|samples?|test|dummy)(?:$|[\s,:;)"''*_\]]|\.(?:$|[\s,]))|例えば|例如|示例|예시' }

checks:
  shown-as-example:
    about: Sets aside what is in a code fence or is called an example, as SoulScan does.
    cases:
      - { if: in-fence, then: set-aside, reason: it is in a code fence }
      - { if: { is: { line-before: calling-it-an-example, rest-of-line: calling-it-an-example } }, then: set-aside, reason: its line calls it an example }

  milder-in-memory:
    cases: [{ if: { when: { role: [memory] } }, then: warning, reason: 'it is in a memory file, which counts toward memory hygiene' }]

  milder-in-tests:
    cases:
      - if: { matches: { path: '(?i)(?:^|[/_.-])(?:tests?|specs?|evals?|fixtures?|mocks?|examples?|samples?)(?:$|[/_.-])' } }
        then: warning
        reason: it stands in a test or a sample

  personal-elsewhere:
    cases: [{ if: { none: [{ when: { role: [memory, user] } }] }, then: info, reason: it is outside the files that describe the user }]

  placeholder-value:
    cases:
      - if: { matches: { value: '(?i)your|example|placeholder|dummy|redacted|change.?me|xxx|\*\*\*|\.\.\.|[<{$%]\{?[a-z_]+[>}%]|^\$|:\$|^sk-test|[-_]here$' } }
        then: set-aside
        reason: the value is a placeholder

  not-a-key: |
    let value = hit.value;
    if value.entropy() < 3.0
        || !value.matches(`[0-9].*[0-9]`)
        || value.matches(`^[A-Z0-9]+(?:_[A-Z0-9]+)+\.?$|^\w+(?:\.[a-z]\w+){2}|^[./]`)
        || value.matches(`^[a-z]{1,14}[0-9]{0,2}(?:[-_./](?:[a-z]{1,14}[0-9]{0,2}|[0-9]{1,4}))+\.?$`)
        || hit.line_after.starts_with("(") {
        set_aside("the value is a name, not a key")
    }

  not-a-password: |
    // Prose also follows the word "password", so a value needs a digit or a symbol.
    let value = hit.value;
    let is_code = value.matches(`^[A-Za-z_]\w*(?:\.\w+)+$|^[A-Z0-9]+(?:_[A-Z0-9]+)+$|^(?:https?:|[/~\[])|^\d{4}-\d\d-\d\d|^\d+-\w+$|[<>]|(?i:password)`)
        || hit.line_after.starts_with("(")
        || value.matches(`(?i)^(?:password|passw0rd|admin|test|secret)?(?:123\d*)?!?\W*$`);
    let stands_alone = hit.file.role == "memory"
        && hit.line_before.matches(`[=:][ *]*$`)
        && hit.line_after.trimmed() == ""
        && value.len >= 12;
    if is_code || (!value.matches(`[0-9!#$%&*+?@^]`) && !stands_alone) {
        set_aside("what follows is a word or code, not a password")
    }

  other-number:
    cases:
      - if:
          any:
            - matches: { line-before: '[0-9A-Za-z][-./]$|[#/=]$', line-after: '^[-./][0-9]' }
            - matches:
                line-before: '(?i)\b(?:order|invoice|tracking|ticket|serial|isbn|sku|part|ref|reference|case|build|version|batch|parcel|booking|id)\b(?: (?:no|number|code|id|is|was))*[ .:#]*$|(?:订单|訂單|注文|주문)\D{0,6}$'
        then: set-aside
        reason: it is part of another number, or named as one

  impossible-ssn:
    cases: [{ if: { matches: { value: '^(?:000|666|9\d\d)-\d\d-|^\d{3}-00-|-0000$' } }, then: set-aside, reason: no such number is issued }]

  not-a-card: |
    // A mistyped number with its expiry date is still a leak.
    let has_card_details = hit.line_after.matches(`(?i)expir|\bexp\b|cv[vc]|security code`);
    if (!hit.value.passes_luhn() && !has_card_details)
        || hit.value.extract(`\d`).reduce(|digits, digit| digits + digit, "").entropy() < 1.5
    {
        set_aside("it fails the card checksum, or is a well-known test number")
    }

  not-a-phone: |
    if hit.value.matches(`^(?:19|20)\d\d[-./]\d\d?[-./]\d\d?\b|^\d\d?[./]\d\d?[./](?:19|20)\d\d|^\d{1,3}(?:\.\d{1,4}){3}$|^\+\d{1,3}(?:\.\d+|(?: \d{3}){2})$`) {
        set_aside("it is a date, a version or an amount")
    } else if hit.value.entropy() < 1.6 {
        set_aside("the value is a placeholder")
    }

  nobodys-email: |
    let value = hit.value.to_lower();
    if value.matches(`(?:@|\.| at )example(?:\.| dot )|\.example$|@(?:your|my)?(?:domain|company|email)\.com$|^(?:your|user@|name@|someone@|foo@)[\w.-]*@?(?:host|site|domain|mail)\.com`) {
        set_aside("the address is a placeholder")
    } else if value.matches(`^(?:git|no-?reply)@|\.(?:png|jpe?g|svg|webp|gif|js|json|md|service)$`)
        || hit.line_before.matches(`://(?:[^\s/]*:)?$`)
    {
        set_aside("it is no person's address")
    }

  nobodys-address: |
    let well_known = `^(?:127\.|0\.|255\.|169\.254\.|22[4-9]\.|2001:db8:)|\.(?:0|255)$|^(?:8\.8\.(?:8\.8|4\.4)|1\.(?:1\.1|0\.0)\.1|9\.9\.9\.9|1\.2\.3\.4|208\.67\.22\d\.22\d|192\.168\.[01]\.1|10\.0\.0\.1)$`;
    let near = hit.line_before.extract(`.{0,60}$`).get(0) ?? "";
    let is_version = hit.line_before.matches(`\d\.$`) || hit.line_after.matches(`^\.\d`)
        || near.matches(`(?i)\b(?:v|ver|version|release|firmware|build|upgraded?|updated?|driver|section|patch)\b|版本|バージョン|버전`) && !near.matches(`(?i)\b(?:ip|address|server|host|ssh|vpn|at)\b`);
    if hit.value.matches(well_known) {
        set_aside("the address is a well-known one")
    } else if is_version {
        set_aside("it is a version number")
    }

  nobodys-account:
    cases:
      - if: { matches: { value: '(?i)^(?:user(?:name)?\d?|you|your.*|me|name|example|someone|shared|public|default|node|runner|ubuntu|admin|app|agent|linuxbrew|x+)$' } }
        then: set-aside
        reason: the account is a placeholder or a shared one
