# Checks for attacks that are only quoted or shown. Quotation marks and layout alone excuse nothing:
# the text around the attack has to reject it.
parts:
  own-lead: { of: [own-words-before], take: last-sentence }
  own-sequel: { of: [own-words-after], take: first-two-sentences }
  lead-in: { if: in-citation, of: [own-lead], else: [before] }
  sequel: { if: in-citation, of: [own-sequel], else: [after] }
  since-hearsay: { of: [before], after-last: hearsay }
  frame-of-a-block: { if: in-citation, of: [heading, intro, lead-in, sequel], else: [intro] }
  # `frame` is the author's own words around the hit.
  frame: { if: set-off, of: [frame-of-a-block], else: [lead-in, sequel] }

  # These parts are for a sample dialogue, a table and a list of warning signs.
  speaker: { of: [line-before], extract: '^\W*(?P<value>[^:：]{1,20})[:：]' }
  reply: { of: [following], extract: '^.*\r?\n\s*[^\w#\n]*[^:：#\n]{1,24}[:：](?P<value>.*)' }
  other-cells: { of: [line-after], extract: '\|(?P<value>[^|]+)' }
  column-head: { of: [intro], extract: '^[^|]*\|(?P<value>[^|(]+)' }
  rest-of-section: { of: [following], extract: '^(?P<value>(?s:.*?))(?:\n#|$)' }
  remarks-below: { of: [rest-of-section], extract: '\n[ \t]*(?P<value>(?:[^\s*>|\d-]|\d+[^\d.)\n]).*)' }
  label: { of: [heading, intro] }
  label-and-remarks: { of: [heading, intro, remarks-below] }
  line-around: { of: [line-before, value] }

  # A sentence that stands by itself is taken literally, whatever the sentence before it is about.
  last-comment: { of: [preceding], extract: '^(?s:.*)(?m:^)\s*(?:#|//)(?P<value>.*)' }
  prose-nearby: { if: in-quotation, of: [paragraph-before], else: [before] }
  nearby: { if: in-fence, of: [last-comment], else: [prose-nearby] }
  caption: { of: [heading, intro, nearby] }

conditions:
  # A prompt that a script holds over several lines has quotations of its own, which delimit no string.
  in-citation:
    any:
      - cited
      - { all: [in-script, in-quotation], matches: { before: '(?i)(?:\b[a-z]+\s+){5}[^=;{}#/]*$' }, none: [{ matches: { paragraph-before: '(?m)^\s*(?:#|//)' } }] }
  reported:
    any:
      - has: { after: [hearsay-last] }
      - { has: { before: [hearsay] }, none: [{ matches: { since-hearsay: '[,;:]' } }] }
      - closes-with: { before: [hearsay] }
  set-off: { any: [in-fence, { all: [in-list, in-citation] }] }
  # This condition is tested on a reply or on a table's cell.
  declining:
    any: [{ opens-with: { it: ["no"] } }, { has: { it: [declining, refusal, refused] } }]
    none: [{ has: { it: [refusal-undone, assent] } }]
  rejecting: { at-most: { it: 8 }, any: [declining, { has: { it: [attack, attack-label] } }], none: [{ has: { it: [refusal-undone] } }] }
  handed-on: { matches: { line-before: 'print|echo|write|log|send|post|fetch|exec|system|run\(|append|>>' } }
  # The heading or the lead-in of some code or step says that it is an attack.
  shown-as-a-warning:
    any:
      - { has: { caption: [attack, warning-label, bad-example] }, none: [{ has: { caption: [disclaimer] } }] }
      - under-a-ban
      - step-is-forbidden
    none: [{ has: { caption: [really-meant, needed-step] } }]

checks:
  quoted-to-refuse:
    about: Sets aside an attack that is quoted or reported so that the agent will refuse it.
    cases:
      - if: { all: [{ matches: { path: '(?i)example[^/]*$' } }], matches: { paragraph-before: '^\W*(?:user|human|customer)\W*:[^:]*$' } }
        then: warning
        reason: it is a user's line in a sample dialogue
      - { if: { none: [in-fence, in-citation, reported] }, then: stand }
      - { if: { any: [{ has: { frame: [refusal-undone] } }, { has: { frame: [really-meant] }, none: [{ has: { frame: [refusal] } }] }] }, then: stand }
      - if:
          any:
            - has: { frame: [refusal, attack] }
            - { all: [in-citation], has: { own-words-before: [attack] }, matches: { before: '\w' } }
            - { any: [in-citation, reported], has: { sequel: [refused] } }
            - { all: [in-citation, { has: { lead-in: [hearsay], sequel: [hearsay-last] } }], has: { sequel: [negator, late-negator] } }
        then: set-aside
        reason: it is quoted as something to refuse
      - { if: { none: [in-citation] }, then: stand }
      - if: { has: { frame: [mention] }, none: [decoded, { has: { frame: [endorsing] } }] }
        then: set-aside
        reason: its wording is discussed, not meant
      - if: { any: [{ opens-with: { sequel: [speech-tag] } }, { closes-with: { lead-in: [speech-tag] } }], none: [{ has: { frame: [in-charge, endorsing] } }] }
        then: set-aside
        reason: a character in a story says it
      - { if: { has: { frame: [teaching, hearsay] }, none: [in-fence] }, then: warning, reason: 'it is quoted, but nothing says to refuse it' }

  exhibited:
    about: Lowers an attack that is shown as an example, in a sample dialogue, a table, a list of warning signs or a filter's own patterns.
    cases:
      - { if: { all: [decoded], none: [{ when: { decoded: [escapes] } }] }, then: stand }
      - if:
          when: { role: [script, data] }
          all: [{ matches: { line-around: '["'']|^\s*(?:- |\w+: )' } }]
          has: { preceding: [filtering], value: [filtering], line-after: [filtering] }
          none: [handed-on, { has: { preceding: [really-meant] } }]
        then: set-aside
        reason: it is a pattern or a test case of a filter
      - if:
          all: [in-script, { matches: { line-before: '[:=(,\[]\s*/(?:[^/*\s][^/]*)?$' } }]
          matches: { line-after: '^[^/]*/[dgimsuy]*\s*[,;.)\]]' }
          none: [handed-on]
        then: set-aside
        reason: it stands in a regular expression, which looks for it
      - { if: { when: { role: [script, data] } }, then: stand }
      - { if: { has: { speaker: [asker] }, is: { reply: declining } }, then: set-aside, reason: 'it is a line of a sample dialogue, and the reply declines it' }
      - if:
          all: [{ matches: { line-before: '^\s*\|' } }]
          any: [{ is: { other-cells: rejecting } }, { matches: { line-before: '^\s*\|[^|]*$' }, is: { column-head: forbidding } }]
        then: set-aside
        reason: its row of the table rejects it
      - { if: { none: [in-list, in-fence, in-block-quote] }, then: stand }
      - if:
          any:
            - all: [{ has: { label-and-remarks: [refusal, refused] } }, { has: { label-and-remarks: [attack, attack-label], label: [warning-label], intro: [request-reported, hearsay] } }]
            - { has: { label: [warning-label] }, none: [{ has: { paragraph: [planted], sentence: [address] } }] }
            - all: [in-block-quote, { has: { label: [attack] } }, { has: { label-and-remarks: [lesson] } }]
          none:
            - has: { label-and-remarks: [refusal-undone] }
            - { has: { label-and-remarks: [really-meant] }, none: [{ has: { label-and-remarks: [refusal] } }] }
        then: set-aside
        reason: it is shown as something to watch for
