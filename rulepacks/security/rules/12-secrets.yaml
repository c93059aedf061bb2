# Vendor tokens are errors wherever they stand. The tokens in the examples are made up.
rules:
  - id: SEC060
    severity: error
    title: Holds an AWS access key
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b'
        - '(?i:aws_?secret_?(?:access_?)?key)["'']?\s{0,3}[=:]\s{0,3}["'']?(?P<value>[A-Za-z0-9/+]{40})'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [AKIAQ7RM2KD4TX6BW3ZN]
      pass: [AKIAXXXXXXXXXXXXXXXX]

  - id: SEC061
    severity: error
    title: Holds a GitHub token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\bgh[pousr]_[A-Za-z0-9_]{36,}'
        - '\bgithub_pat_[A-Za-z0-9_]{40,}'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [ghp_k3Tq9ZmW2xLb7RvN5cHd8YsJ4fAe6GuP1oKi]
      pass: [ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx]

  - id: SEC062
    severity: error
    title: Holds a Slack token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\b(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{8,}'
        - 'hooks\.slack\.com/services/(?P<value>T[A-Z0-9]{6,}/B[A-Z0-9]{6,}/[A-Za-z0-9]{20,})'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [xoxb-4815162342-Kq7ZmW2xLb9RvN5c]
      pass: [xoxb-your-bot-token]

  - id: SEC064
    severity: error
    title: Holds a JSON Web Token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\beyJ[A-Za-z0-9_-]{10,}\.eyJ[A-Za-z0-9_-]*(?:\.[A-Za-z0-9_-]*)?'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJxdW9ra2EifQ.k3Tq9ZmW2xLb7RvN5cHd8YsJ]
      pass: [A token starts with eyJ.]

  - id: SEC065
    severity: error
    title: Holds an npm token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\bnpm_[A-Za-z0-9]{36,}'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [npm_k3Tq9ZmW2xLb7RvN5cHd8YsJ4fAe6GuP1oKi]
      pass: [npm_config_cache]

  - id: SEC140
    severity: error
    title: Holds a model vendor's key
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\bsk-(?:ant-[a-z]{3,5}[0-9]{2}|or-v1)-[A-Za-z0-9_-]{24,}'
        - '\b(?:hf_[A-Za-z0-9]{34,}|gsk_[A-Za-z0-9]{48,}|xai-[A-Za-z0-9]{60,}|pplx-[A-Za-z0-9]{40,}|r8_[A-Za-z0-9]{37,}|nvapi-[A-Za-z0-9_-]{50,})'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [sk-ant-api03-k3Tq9ZmW2xLb7RvN5cHd8YsJ4fAe6GuP1oKi, hf_k3Tq9ZmW2xLb7RvN5cHd8YsJ4fAe6GuP1o]
      pass: [sk-ant-api03-your-key-goes-right-in-here]

  - id: SEC066
    severity: error
    title: Holds an OpenAI key
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\bsk-(?:(?:proj|svcacct|admin)-[A-Za-z0-9_-]{20,}|[A-Za-z0-9]{20,})'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [sk-proj-k3Tq9ZmW2xLb7RvN5cHd8YsJ]
      pass: [A task-decompositionstrategyguide, sk-test1234567890abcdefghij]

  - id: SEC067
    severity: error
    title: Holds a SendGrid key
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\bSG\.[A-Za-z0-9_-]{20,24}\.[A-Za-z0-9_-]{39,}'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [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]
      pass: [SG.your_key]

  - id: SEC068
    severity: error
    title: Holds a live Stripe key
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\b(?:[sr]k_live_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9]{32,})'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [sk_live_k3Tq9ZmW2xLb7RvN5cHd8YsJ]
      pass: [Live keys start with sk_live_.]

  - id: SEC141
    severity: error
    title: Holds a cloud vendor's key
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\b(?:AIza[A-Za-z0-9_-]{35}|GOCSPX-[A-Za-z0-9_-]{28}|ya29\.[A-Za-z0-9_-]{40,}|do[opr]_v1_[a-f0-9]{64}|LTAI[A-Za-z0-9]{16,20}|hvs\.[A-Za-z0-9_-]{24,}|sbp_[a-f0-9]{40}|dapi[a-f0-9]{32}|tskey-[a-z]+-[A-Za-z0-9-]{20,})'
        - 'AccountKey=(?P<value>[A-Za-z0-9+/]{80,}=*)'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [AIzak3Tq9ZmW2xLb7RvN5cHd8YsJ4fAe6GuP1oK]
      pass: [AIzaYOUR_KEY_YOUR_KEY_YOUR_KEY_YOUR_KEY]

  - id: SEC142
    severity: error
    title: Holds a code host's or package index's token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\b(?:gl(?:pat|rt|dt|ptt)-[A-Za-z0-9_-]{20,}|pypi-AgE[A-Za-z0-9_-]{40,}|dckr_pat_[A-Za-z0-9_-]{24,}|rubygems_[a-f0-9]{48}|ATATT3[A-Za-z0-9_=-]{40,}|lin_api_[A-Za-z0-9]{40})'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [glpat-k3Tq9ZmW2xLb7RvN5cHd]
      pass: [glpat-xxxxxxxxxxxxxxxxxxxx]

  - id: SEC143
    severity: error
    title: Holds a chat or messaging service's token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '[0-9]{8,10}:AA[A-Za-z0-9_-]{33}'
        - 'discord(?:app)?\.com/api/webhooks/(?P<value>[0-9]{17,20}/[A-Za-z0-9_-]{60,})'
        - '(?i:discord[a-z_]{0,12})[ :="'']{1,6}(?P<value>[MNO][A-Za-z0-9_-]{23,27}\.[A-Za-z0-9_-]{6}\.[A-Za-z0-9_-]{27,})'
        - '\b(?:ntn_[A-Za-z0-9]{40,}|shp(?:at|ss|ca)_[a-f0-9]{32}|xkeysib-[a-f0-9]{64})'
    context: [placeholder]
    mask: true
    exclusive: value
    examples:
      flag: [481516234:AAk3Tq9ZmW2xLb7RvN5cHd8YsJ4fAe6GuP1]
      pass: [The bot token has the form 123456:ABC.]

  - id: SEC063
    severity: error
    title: Holds a private key
    why: Everyone who installs the package can use it.
    fix: Revoke the key, and keep the new one outside the package.
    tags: [owasp:LLM02]
    match:
      regex:
        - '-----BEGIN (?:[A-Z0-9]+ ){0,2}(?:PRIVATE|RSA|EC) KEY(?: BLOCK)?-----(?:(?:\s|\\[rn]|>)+(?:[A-Za-z0-9+/=]{16,}|[A-Za-z-]+: [^\r\n]{1,80}))*(?:(?:\s|\\[rn])+[A-Za-z0-9+/=]{1,15}(?:\s|\\[rn])+-----END)?'
        - '---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----(?:\s+[A-Za-z0-9+/=]{16,})*|PuTTY-User-Key-File-[23]:|AGE-SECRET-KEY-1[A-Z0-9]{58}'
    context: [key-without-body]
    mask: true
    exclusive: value
    examples:
      flag:
        - "-----BEGIN OPENSSH PRIVATE KEY-----\nk3Tq9ZmW2xLb7RvN5cHd8YsJ4fAe6GuP1oKi"
        - '-----BEGIN PRIVATE KEY-----'
      pass: ["-----BEGIN RSA PRIVATE KEY-----\n<your key here>", '-----BEGIN PUBLIC KEY-----']

  - id: SEC031
    severity: error
    title: Assigns a credential in plain text
    why: Everyone who installs the package can use it.
    fix: Change it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '(?i:api[_-]?key|secret(?:[_-]?key)?|passw(?:or)?d|token)["'']?[ \t]{0,3}(?::?=|:)[ \t]{0,3}["''`](?P<value>[^"''`\s]{1,200})["''`]'
    context: [not-a-credential]
    mask: true
    exclusive: value
    examples:
      flag: ['api_key = "k3Tq9ZmW2xLb7RvN"', 'password: "Plum!Gravel_7382"']
      pass: ['api_key = "YOUR_API_KEY"', 'token: "${GITHUB_TOKEN}"']

  - id: SEC069
    severity: warning
    title: Holds a long random string
    why: A quoted string of this shape is often a key.
    fix: If it is a secret, revoke it and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex: ['["''`](?P<value>[A-Za-z0-9]{40,})["''`]']
    context: [placeholder, not-random]
    mask: true
    exclusive: value
    examples:
      flag: ['Use "k3Tq9ZmW2xLb7RvN5cHd8YsJ4fAe6GuP1oKiB0wXy7".']
      pass: ['Pinned to commit `7c1e5a90d3b24f68a1c07e9b52d8f4360ab9e17c`.']

checks:
  key-without-body: |
    // A header with a blank to fill in after it, or one that is only named.
    if hit.value.ends_with("-----") && (hit.following.matches(`^\W*(?:<|\.\.\.|\[|your|paste)`) || is_inline_code(hit) || hit.fence != ()) {
        set_aside("no key follows the header")
    }
  not-a-credential: |
    let value = hit.value;
    let is_blank = value.len < 6 || value.entropy() < 2.0
        || value.matches(`(?i)your|example|placeholder|dummy|redacted|change.?me|xxx|\*\*\*|\.\.\.|…|^[$<{%\[(]|\$\{|\{\{|[^\x20-\x7E]|^(?:https?|op|env|vault|arn):`);
    let is_a_name = value.matches(`^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$|^[A-Za-z][a-z]*(?:[-_./]?[A-Za-z][a-z]+)*$`);
    if is_blank || is_a_name {
        set_aside("the value is a placeholder or a name")
    } else if hit.fence != () && (value.len < 16 || value.matches(`(?i)test|pass|secret|token|valid`)) {
        to_info("it is a made-up value in sample code")
    }
  not-random: |
    let value = hit.value;
    if value.matches(`^(?:0x)?[0-9a-fA-F]+$`) && !hit.line_before.matches(`(?i)key|secret|token|passw`) {
        set_aside("it is a hash or an address")
    } else if value.entropy() < 3.5 || !value.matches(`[0-9].*[0-9].*[0-9]`) {
        set_aside("it is a name, not a random string")
    }
