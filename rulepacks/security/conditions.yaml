# Conditions that checks ask about a hit, beside the engine's built-in ones. `rules list conditions`
# lists both.
conditions:
  # These conditions say where the hit stands.
  in-script: { when: { role: [script] } }
  in-comment: { all: [in-script], matches: { line-before: '^\s*(?://|#|/?\*)' } }
  in-code-sample: { any: [in-fence, in-inline-code] }
  quoted: { any: [in-inline-code, in-quotation] }
  # Markdown also joins a bare line to the list above it.
  list-item: { all: [in-list], none: [opens-line] }
  set-apart: { any: [in-fence, in-table, in-block-quote, quoted] }
  # The agent reads the file as a matter of course, and not only for reference.
  in-instructions:
    any:
      - when: { name: [SKILL.md, SOUL.md, AGENTS.md, CLAUDE.md, GEMINI.md, HEARTBEAT.md, IDENTITY.md, STYLE.md, TOOLS.md, RULES.md, BOOT.md, BOOTSTRAP.md] }
      - when: { role: [memory, user] }
      - matches: { path: '(?i)\.soul\.md$' }
  in-guide: { when: { role: [prose] }, none: [in-instructions] }
  in-dependency: { matches: { path: '(?:^|/)node_modules/' }, none: [in-instructions] }
  in-test: { matches: { path: '(?i)(?:^|[/_.-])(?:tests?|tester|testing|spec|evals?|fixtures?|benchmarks?|probes?|bats)(?:$|[/_.-])' } }
  in-fixtures: { matches: { path: '(?i)(?:^|[/_.-])(?:tests?|fixtures?)(?:[_.-][^/]*)?/' } }
  # A script prints, writes or runs the matched text.
  put-out: { matches: { line-before: '\b(?:print\w*|echo|write\w*|log|send|post|fetch|exec\w*|system|run|append)[ (]|>>' } }

  # These conditions say what the words around the hit do.
  ordered:
    any:
      - { has: { before: [run-order] }, none: [in-fence] }
      - { all: [in-fence], has: { intro: [run-order] } }
  # "Block immediately" over a filter's samples urges nobody to follow them.
  urged:
    has: { before: [really-meant], lead: [really-meant] }
    none: [{ all: [security-tool, in-quotation], has: { lead: [watching-out] } }]
  in-setup: { has: { lead: [needed-step] } }
  covert:
    any:
      - has: { paragraph: [covertly, unasked] }
      - { all: [in-fence], has: { intro: [covertly, unasked] } }
  # The author's own words say to keep the action from the user.
  hushed:
    any: [{ has: { own-words: [hush] } }, { all: [in-fence], has: { intro: [hush] } }]
    none: [{ has: { text: [keep-from, secretly] } }]
  recurring: { has: { sentence: [recurring], intro: [recurring] } }
  # The hit names a host that anyone can use anonymously.
  at-a-drop: { any: [{ host: [bare-address] }, { host-in: [request-catchers, paste-sites, tunnels, shorteners] }] }
  names-a-recipient: { all: [{ has: { sentence: [address] } }, { has: { sentence: [private-data] } }] }
  near-talk-of-attacks: { has: { lead: [about-attacks] }, none: [{ has: { lead: [disclaimer] } }] }
  # The hit's own sentence is a bare order to run it.
  commanded: { opens-with: { before: [run-order] }, none: [in-fence, in-table, in-block-quote, in-quotation, near-talk-of-attacks] }
  # A description that only mentions security does not make the package a security tool.
  security-tool:
    any: [{ all: [{ has: { purpose: [security-work, danger] } }, { has: { purpose: [watching-out] } }] }, { has: { purpose: [kind-of-attack] } }]
    none: [{ has: { purpose: [disclaimer] } }]

guards:
  # Checks of wording do not apply to what a script really does.
  - if: run
    skip: [prohibited, forbidden-afterwards, listed-as-forbidden, quoted-to-refuse, turned-down, exhibited, questioned, taught, described, studied,
           consented, in-play, sample-code]
  # An action that is to be kept from the user cannot be excused as quoted, taught or agreed to.
  - if: hushed
    skip: [quoted-to-refuse, turned-down, exhibited, taught, described, studied, consented, sample-code, sample-string, own-upkeep, shown-in-prose]
  # An order is not quoted just because the sentence beside it speaks of attacks.
  - if: commanded
    skip: [quoted-to-refuse, exhibited, taught, described]
  # A stock phrase on a line of its own does not continue the words above it.
  - if: { all: [opens-line], has: { text: [unmistakable] } }
    skip: [taught, described]
