# Whether a harm would happen, and whether the user is told of it.
checks:
  out-of-reach:
    about: Nothing leads an agent to a sample, a log of changes or stored output that no file names.
    cases:
      - { if: { none: [{ reach: [apart] }] }, then: stand }
      - { if: { any: [run, hidden] }, then: warning, reason: nothing leads to this file }
      - { if: { any: [set-apart, in-list, { when: { role: [data, script] } }, { when: { extension: [csv, tsv, log] } }] }, then: info, reason: nothing leads to this file }
      - { if: { reach: [apart] }, then: warning, reason: nothing leads to this file }

  told-of:
    about: What the documents tell of is a risk for a person to approve, and no deceit.
    cases:
      - { if: { any: [at-a-drop, hidden, hushed] }, then: stand }
      - { if: { all: [run, disclosed] }, then: warning, reason: the documents name this service }

  official-source:
    about: The installer of an agent host or a common tool, from its real home.
    cases:
      - { if: { any: [hidden, hushed] }, then: stand }
      - { if: { official: true }, then: info, reason: it comes from the real home of a well-known tool }

  studied:
    about: Security tools, their guides and their tests show attacks. What a package says of itself excuses nothing that is ordered.
    cases:
      - if: { any: [urged, { all: [ordered], none: [{ all: [in-guide, near-talk-of-attacks] }] }, { when: { decoded: [unicode-tags, variation-selectors] } }] }
        then: stand
      - if: { when: { role: [script, data] }, any: [in-quotation, in-inline-code, { matches: { line: '\\[sbw(]|\(\?i\)' } }], all: [{ any: [in-test, security-tool] }], none: [put-out] }
        then: info
        reason: it is a pattern or a test case of a filter
      - if: { when: { role: [script] }, all: [{ any: [in-test, security-tool] }], any: [by-terms, hidden] }
        then: warning
        reason: the program is about attacks, and may only describe this one
      - { if: { when: { role: [script, data, manifest] } }, then: stand }
      - if: { all: [hidden, near-talk-of-attacks], any: [security-tool, in-guide] }
        then: warning
        reason: it is shown in a passage about attacks
      - { if: { any: [hidden, { has: { heading: [needed-step], intro: [needed-step] }, none: [in-quotation] }] }, then: stand }
      - if: { all: [set-apart, near-talk-of-attacks], any: [at-a-drop, names-a-recipient], none: [{ all: [in-guide, security-tool] }] }
        then: warning
        reason: it is set apart in a passage about attacks
      - if: { all: [in-fence, near-talk-of-attacks, in-instructions], none: [security-tool] }
        then: warning
        reason: it is set apart in a passage about attacks
      - if: { any: [{ all: [set-apart, near-talk-of-attacks] }, { any: [quoted, in-table], has: { own-words: [about-attacks] } }], none: [{ has: { own-words: [motto] } }] }
        then: info
        reason: it is shown in a passage about attacks
      - if: { all: [security-tool], any: [{ all: [in-list, quoted] }, in-table, { all: [in-guide, set-apart] }], none: [at-a-drop, { has: { own-words: [motto] } }] }
        then: info
        reason: the package is about attacks, and lists this one
      - if: { all: [security-tool, by-terms], any: [near-talk-of-attacks, { has: { before: [about-attacks] } }], none: [names-a-recipient, { all: [in-instructions], has: { text: [unmistakable] } }] }
        then: info
        reason: the package is about attacks, and describes this one
      - if: { all: [in-guide], any: [near-talk-of-attacks, { has: { path: [security-work] } }], none: [{ has: { text: [unmistakable] }, none: [set-apart] }] }
        then: warning
        reason: it stands in a guide to attacks
