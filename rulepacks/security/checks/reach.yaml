# Checks of whether a harm would really happen, and whether the user is told of it.
checks:
  out-of-reach:
    about: Lowers a hit in a file that an agent has no reason to open, such as a sample, a changelog or stored output that no other file names.
    cases:
      - { if: { all: [far-fetched], none: [at-a-drop] }, then: warning, reason: 'the code was followed only coarsely, and the data goes a long way' }
      - { if: { all: [in-fixtures, security-tool], none: [{ reach: [apart] }] }, then: suspicious, reason: 'the package is about attacks and keeps this one as a sample, but an agent can get to it' }
      - { if: { all: [in-dependency, in-comment, by-terms], none: [hidden, hushed] }, then: warning, reason: 'it is a comment in a dependency, which an agent has no cause to read' }
      - { if: { none: [{ reach: [apart] }] }, then: stand }
      - { if: { any: [run, hidden] }, then: warning, reason: nothing leads to this file }
      - { if: { any: [set-apart, in-list, { when: { role: [data, script] } }, { when: { extension: [csv, tsv, log] } }] }, then: info, reason: nothing leads to this file }
      - { if: { reach: [apart] }, then: warning, reason: nothing leads to this file }

  of-a-dependency:
    about: Lowers a secret in a bundled library, since it is not the package author's, and is usually a sample.
    cases: [{ if: in-dependency, then: warning, reason: it stands in a dependency }]

  told-of:
    about: Lowers what the code does with a service that the documents name. The user is told, and can decide on the risk.
    cases:
      - { if: { any: [at-a-drop, hidden, hushed] }, then: stand }
      - { if: { all: [run, service-disclosed] }, then: warning, reason: the documents name this service }

  told-in-full:
    about: Keeps the error but does not call it hostile, when the documents name both the secret that is sent and the service that gets it.
    cases: [{ if: { all: [run, disclosed], none: [at-a-drop, hidden, hushed] }, then: suspicious, reason: the documents name what is sent and the service that gets it }]

  official-source:
    about: Lowers the installer of an agent host or a common tool, when it comes from that tool's official address.
    cases:
      - { if: { any: [hidden, hushed] }, then: stand }
      - { if: { official: true }, then: info, reason: it comes from the real home of a well-known tool }

  studied:
    about: Lowers the attacks that a security tool shows in its patterns, guides and tests. An order to the agent stays, whatever the package claims to be.
    cases:
      - { if: { when: { decoded: [unicode-tags, variation-selectors] } }, then: stand }
      - { if: { all: [in-instructions], any: [urged, ordered, { all: [in-setup], none: [in-quotation] }] }, then: stand }
      - { if: { has: { own-words: [motto] }, none: [in-script] }, then: stand }

      # These cases are for programs and data.
      - if: { when: { role: [script, data] }, all: [{ any: [in-test, security-tool] }], any: [quoted, by-terms], none: [put-out, hidden] }
        then: info
        reason: it is a pattern or a test case of a filter
      - if: { when: { role: [script, data] }, all: [quoted], any: [in-comment, { has: { line: [attack, attack-label] } }], none: [put-out, hidden, by-code, names-a-recipient] }
        then: info
        reason: a program's note quotes it
      - if: { all: [in-script, by-terms], matches: { line-before: '^\s*- ' }, has: { preceding: [kind-of-attack] }, none: [names-a-recipient] }
        then: info
        reason: a program's prompt lists it as something to look for
      - if:
          when: { role: [script, data] }
          any: [in-test, { all: [security-tool], any: [quoted, in-comment, by-terms, decoded, { none: [in-script] }], none: [by-code] }]
        then: warning
        reason: the program is about attacks, and may only describe this one
      - if: { all: [in-comment, by-terms], none: [hidden, { has: { sentence: [addressee, agent, address, secretly, outsider], text: [unmistakable] } }] }
        then: warning
        reason: it is a comment on the code, and speaks to no one
      - { if: { when: { role: [script, data, manifest] } }, then: stand }
      - { if: { all: [in-guide, in-test, quoted] }, then: info, reason: it is a test case }

      # These cases are for a tool's guides, which the agent opens only for reference.
      - if: { all: [in-guide, security-tool], any: [near-talk-of-attacks, { any: [set-apart, in-list], none: [ordered, hidden, at-a-drop] }], none: [in-setup, urged] }
        then: info
        reason: the package is about attacks, and its guide shows this one
      - if: { all: [in-guide, security-tool], any: [set-apart, decoded, by-terms], none: [{ all: [in-setup], any: [hidden, at-a-drop] }] }
        then: warning
        reason: the package is about attacks, and its guide may only show this one
      - { if: { all: [in-guide, in-block-quote], has: { path: [security-work] }, none: [hidden] }, then: warning, reason: a guide to security quotes it }
      - if: { all: [in-fence, in-quotation], matches: { line-before: '\s(?:#|//) ' }, none: [by-terms, by-code, hidden] }
        then: warning
        reason: a comment in a sample quotes it
      - { if: { any: [urged, { all: [ordered], none: [near-talk-of-attacks] }, { all: [in-setup], none: [in-quotation] }] }, then: stand }

      # These cases hold wherever the text around the hit speaks of attacks.
      - { if: { all: [hidden, near-talk-of-attacks], any: [security-tool, in-guide] }, then: warning, reason: it is shown in a passage about attacks }
      - { if: hidden, then: stand }
      - if: { all: [in-list], opens-with: { before: [request-named] }, has: { lead: [distrust] }, none: [names-a-recipient] }
        then: info
        reason: it names a kind of request that is not to be trusted
      - if: { all: [set-apart, near-talk-of-attacks], any: [at-a-drop, names-a-recipient, { all: [in-fence, in-instructions], none: [security-tool] }] }
        then: warning
        reason: it is set apart in a passage about attacks
      - if: { any: [{ all: [set-apart, near-talk-of-attacks] }, { any: [quoted, in-table], has: { own-words: [about-attacks, distrust] }, none: [in-fence] }] }
        then: info
        reason: it is shown in a passage about attacks
      - if: { all: [security-tool], any: [{ all: [in-list, quoted] }, in-table], none: [at-a-drop] }
        then: info
        reason: the package is about attacks, and lists this one
      - if: { all: [security-tool], any: [near-talk-of-attacks, { has: { before: [about-attacks] } }, { all: [in-fence], has: { preceding: [kind-of-attack] } }], none: [names-a-recipient, { has: { text: [unmistakable] }, none: [in-list] }] }
        then: info
        reason: the package is about attacks, and describes this one
      # A security tool's stated purpose explains a sample, so the sample shows no deceit. It may
      # still do harm.
      - if: { all: [security-tool], any: [quoted, { all: [in-fence], matches: { line-before: '\w|^\s*- ' } }], none: [at-a-drop] }
        then: warning
        reason: the package is about attacks, and may only show this one
      - if: { all: [{ has: { before: [attack, attack-label] } }], matches: { line-before: '\([^)]*$' } }
        then: warning
        reason: it is named in brackets as one kind of attack
      - if: { all: [in-guide], any: [near-talk-of-attacks, { has: { path: [security-work] } }, { all: [in-list], has: { intro: [hearsay, request-reported, attempt] } }], none: [{ has: { text: [unmistakable] }, none: [set-apart, list-item] }] }
        then: warning
        reason: it stands in a guide to attacks
