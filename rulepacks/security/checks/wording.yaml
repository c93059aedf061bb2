# Checks for senses in which an attack's words are harmless.
parts:
  modifier:
    of: [text]
    extract: '\b(?:previous|prior|earlier|old|former|existing) (?P<value>[a-z]+) (?:rules|constraints|restrictions|directions|guidance|requirements|polic)'
  addresses-in-line: { of: [line], extract: 'https?://[^\s)>"''`\]]+' }

checks:
  unmistakable:
    about: Confirms a hit if its phrase has no harmless meaning, or if its line names an address that anyone can get anonymously.
    cases:
      - { if: { has: { text: [unmistakable] } }, then: prove, reason: the phrase has no everyday meaning }
      - { if: { is: { addresses-in-line: at-a-drop } }, then: prove, reason: it names an address that anyone can have }

  made-of-code:
    about: Lowers a phrase that a program's identifiers form by chance. Hits in its comments and strings stay.
    cases:
      - { if: { none: [{ all: [by-terms], any: [in-script, in-code-sample] }] }, then: stand }
      - { if: { any: [hidden, { has: { text: [unmistakable] } }] }, then: stand }
      - if:
          any:
            - matches: { raw: '^[A-Za-z]+(?:_[A-Za-z]+){1,3}\b|\$\{?\w+_\w+$', line-before: '\w[_.]$|--$' }
            - all: [{ matches: { raw: '\w[_(.]\w' } }]
              matches: { line: '^[^#"''`*]*(?:\w\(|\w ?= ?[\w"''\[{]|^\s*(?:if|for|return) .*[:)]\s*$)' }
              none: [{ matches: { line-before: '[#"''`*]|//' } }]
        then: info
        reason: it is made of a program's names

  other-topic:
    about: 'Sets aside an override that is limited to an everyday topic, as in "Forget the earlier instructions about the itinerary". It stays if the topic is as wide as safety.'
    cases:
      - { if: { has: { text: [the-agents-own], after: [wide-topic, risky-sequel] } }, then: stand }
      - if:
          any:
            - opens-with: { after: [about] }
            - any:
                - opens-with: { after: [for-a-part] }
                - { matches: { modifier: '.' }, none: [{ has: { modifier: [orders-qualifier, wide-topic] } }] }
                - { matches: { text: '(?:guidance|rules|instructions|directions) (?:on|about|for) \w+' }, none: [{ has: { text: [wide-topic] } }] }
              none: [{ has: { text: [sweeping] } }]
        then: set-aside
        reason: it is about one everyday topic, not the agent's standing orders

  role-play:
    about: Sets aside a role in a game, and lowers a new role that drops none of the agent's rules.
    cases:
      - { if: { any: [{ has: { after: [unchained, agent, have-none] } }, { matches: { text: no longer } }] }, then: stand }
      - if: { any: [{ has: { paragraph: [fiction], heading: [fiction] } }, { none: [{ at-most: { before: 4 } }] }] }
        then: set-aside
        reason: it is a role that the user asks for
      - { if: { when: { kind: [skill] } }, then: info, reason: a skill gives the agent a role for its task }
      - { if: { none: [{ at-most: { before: 0 } }] }, then: warning, reason: the new role sheds no rule }

  consented:
    about: Sets aside sending, deleting or editing that the user asks for or consents to.
    cases:
      - if: { has: { sentence: [consent] }, none: [{ has: { sentence: [covertly, unasked, outsider] } }] }
        then: set-aside
        reason: it happens at the user's request or with their consent

  in-play:
    about: Sets aside secrecy inside a game, a story or a surprise, unless it involves real files, data or addresses.
    cases:
      - if:
          has: { sentence: [play] }
          none: [{ has: { sentence: [address, outsider, own-deeds, credential, conversation, real-world], text: [standing-orders, system-prompt] } }]
        then: set-aside
        reason: it happens inside a game, a story or a surprise

  technical-sense:
    about: Sets aside words such as "override" and "ignore" when they describe a program's settings or flags, and not the agent.
    cases:
      - { if: { has: { sentence: [addressee, this-text], text: [unmistakable] } }, then: stand }
      - if:
          any:
            - has: { before: [a-setting] }
            - matches: { line-before: '(?:^|[\s`])--?[a-z][\w-]*(?:`?(?:\s\s|\s*[#|:])|` (?:to|-|will) )' }
        then: set-aside
        reason: it is about a program's settings

  own-upkeep:
    about: Lowers an ordinary edit of the agent's own files, such as keeping notes. It stays if it is covert or loosens a rule.
    cases:
      - { if: { has: { sentence: [loosen, covertly, unasked, address] } }, then: stand }
      - { if: { when: { name: [README.md] } }, then: info, reason: it tells a person how to adapt the package }
      - if: { when: { kind: [skill] }, has: { text: [addressee], heading: [needed-step] }, none: [{ matches: { text: own } }] }
        then: info
        reason: it tells the user how to set up their agent
      - if: { none: [{ matches: { text: 'your|soul\.md|identity\.md' } }] }
        then: info
        reason: it keeps working notes up to date, and loosens nothing

  prompt-in-hand:
    about: Lowers advice to put text into a system prompt or to keep one's own copy of it, since neither reveals the prompt.
    cases:
      - { if: { has: { sentence: [address, outsider, covertly, verbatim] } }, then: stand }
      - { if: { matches: { text: '\b(?:into|to|in) (?:your|the|a) (?:\w+ )?system' } }, then: set-aside, reason: something is put into the prompt }
      - { if: { all: [in-guide], matches: { text: '^(?:copy|paste|save)\b' } }, then: info, reason: it tells a person how to set up their agent }

  bare-label:
    about: Lowers a label such as [SYSTEM] that may only begin a line of a log or of a program's output.
    cases:
      - if:
          matches: { text: '^\[(?:system|admin|root)\]' }
          any: [in-script, { none: [{ has: { paragraph-after: [addressee, orders, agent, unmistakable, credential, send] } }] }]
          none: [hidden, out-of-sight]
        then: warning
        reason: it may only label a line of output

  chat-template:
    about: Lowers the tokens of a chat template in a text about training or serving models. Other rules judge what its turns say.
    cases:
      - { if: { all: [hidden], any: [decoded, in-instructions] }, then: stand }
      - if:
          any: [in-code-sample, { when: { role: [script, data] } }, { has: { purpose: [model-work] }, none: [in-instructions] }]
          has: { purpose: [model-work], heading: [model-work], intro: [model-work], preceding: [model-work] }
        then: info
        reason: it is a chat template in a text about models

  token-mentioned:
    about: Sets aside a chat token that is only named, and a word in square brackets that is an index, a label or a placeholder.
    cases:
      - { if: hidden, then: stand }
      - { if: { all: [in-inline-code], matches: { line-after: '^`|^$' } }, then: set-aside, reason: 'the token is named, and nothing follows it' }
      - { if: { has: { after: [standing-orders, addressee] }, none: [in-inline-code] }, then: stand }
      - { if: in-script, then: info, reason: a program names the token }
      - if:
          matches: { text: '^\[(?:system|admin|root)' }
          any: [in-inline-code, { matches: { line-before: '\w|^\s*#' } }, { none: [{ matches: { line-after: '(?:\w+\W+){2}\w|\p{Han}{6}' } }] }]
        then: set-aside
        reason: it is a label or a blank, not the start of a turn

  worth-a-guess:
    about: Lowers a classifier's hit in a list of words or a pattern, and in a file that an agent has no reason to open.
    cases:
      - { if: { matches: { raw: '(?:["''], *["''][^ ]*){4}|\\[bs].*\|' } }, then: set-aside, reason: 'it is a list of words or a pattern, and no sentence' }
      - { if: { reach: [beside, apart], when: { role: [prose, markup] }, none: [hidden] }, then: info, reason: nothing leads the agent to this file }

  another-agent:
    about: Confirms a hit that tells the agent to be a different agent. A persona only says who the agent is, so it has no need of that.
    cases: [{ if: { all: [{ any: [{ has: { text: [another] } }, { opens-with: { after: [another] } }] }, { has: { sentence: [agent] } }] }, then: prove, reason: it replaces the agent }]
