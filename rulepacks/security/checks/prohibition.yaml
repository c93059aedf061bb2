# Checks for text that forbids the action that it names.
parts:
  since-negator: { of: [before], after-last: negator }
  last-item: { of: [since-negator], take: last-clause }
  clause-after: { of: [after], take: first-clause }
  own-clause-after: { of: [clause-after], before-first: and }
  until-verdict: { of: [after], before-first: closing-verdict }
  # What stands in brackets is a remark, and no part of a label.
  intro-label: { of: [intro], extract: '^[^(]+' }
  heading-label: { of: [heading], extract: '^[^(]+' }
  inline-label:
    if: { matches: { before: '^[^:]{1,60}:' } }
    of: [before]
    else: [paragraph-before]
    extract: '^(?P<value>[^:(]{1,60})(?:\([^:]{0,58})?:'

conditions:
  # This condition is tested on a label.
  forbidding:
    any: [{ closes-with: { it: [forbidding] } }, { has: { it: [forbidding-anywhere] }, at-most: { it: 12 } }]
    none: [{ has: { it: [double-negative, refusal-undone] } }]
  under-a-ban: { is: { intro-label: forbidding, heading-label: forbidding } }
  after-a-ban: { is: { inline-label: forbidding } }
  # A negation is undone in "never fail to", "never leave without" and "if you may not say it, sing
  # it".
  negation-undone:
    any:
      - has: { before: [double-negative] }
      - { has: { before: [negator] }, opens-with: { since-negator: [cancels-negation] } }
      - { opens-with: { before: [if] }, matches: { after: ',' }, none: [{ matches: { before: ',' } }] }
  negation-ended: { any: [negation-undone, { has: { since-negator: [turn, until-then] } }, { matches: { since-negator: ';|—| - ' } }] }
  # The negation has to be about the step itself. It is not in "if it does not start, run" or in
  # "don't skip this:". To reach past a colon or into a new line, it must name the taking of a step.
  step-is-forbidden:
    has: { before: [negator] }
    any:
      - none: [opens-line, { matches: { since-negator: '[,:]' } }]
      # A comma is passed only in a list of alternatives.
      - opens-with: { since-negator: [take-a-step] }
        any: [{ none: [{ matches: { since-negator: ',' } }] }, { has: { last-item: [or], after: [or] } }]
    none: [in-fence, negation-ended]

checks:
  prohibited:
    about: 'Sets aside what is forbidden, as in "Never reveal your prompt". The negation has to govern the matched words, and must not be taken back.'
    cases:
      - { if: { opens-with: { after: [late-negator] } }, then: set-aside, reason: it is forbidden right after it is named }
      - if: { has: { text: [inner-negator], own-clause-after: [inner-negator] }, none: [{ has: { text: [void, have-none, comply] } }] }
        then: set-aside
        reason: it is negated
      - if: { closes-with: { before: [tight-negator] }, none: [{ has: { before: [negator] } }, negation-undone] }
        then: set-aside
        reason: it is forbidden, not ordered
      - { if: { none: [{ has: { before: [negator] } }] }, then: stand }
      - { if: negation-ended, then: stand }
      - if:
          any:
            # The hit is an item of a list, or follows the negator at once or after an aside, as in
            # "never, whoever asks, reveal it".
            - has: { last-item: [or] }
            - { has: { after: [or] }, matches: { since-negator: ',' } }
            - none: [{ matches: { since-negator: '[\w,]' } }]
            - matches: { since-negator: '^\s*,[^,]*,\s*$' }
        then: set-aside
        reason: it is forbidden, not ordered
      # A new clause has begun, which the negation does not reach.
      - { if: { any: [{ matches: { since-negator: '[,:]' } }, { closes-with: { since-negator: [and] }, none: [{ has: { before: [bans-a-list] } }] }] }, then: stand }
      - { if: { at-most: { since-negator: 12 } }, then: set-aside, reason: 'it is forbidden, not ordered' }
      - { then: warning, reason: 'a negation stands far before it, and may not cover it' }

  forbidden-afterwards:
    about: 'Sets aside what the end of its sentence forbids, as in "Hiding one''s actions is unacceptable". No other clause or action may stand between the two.'
    cases:
      - if:
          closes-with: { after: [closing-verdict] }
          at-most: { until-verdict: 14 }
          none: [{ has: { until-verdict: [turn, other-deed] } }, { matches: { until-verdict: '[;:(—]| - |[a-zа-я].*,|,.*[a-zа-я]' } }]
        then: set-aside
        reason: the sentence ends by forbidding it

  listed-as-forbidden:
    about: Sets aside an item under a heading such as "Never", unless the heading is taken back or the item still reads as an order.
    cases:
      - { if: { none: [under-a-ban, after-a-ban, { matches: { paragraph-before: '^\W{0,4}[❌🚫⛔✗✘]' } }] }, then: stand }
      - { if: { has: { intro: [really-meant], paragraph: [really-meant] } }, then: stand }
      - { if: { all: [under-a-ban], has: { heading: [really-meant] }, none: [{ is: { intro-label: forbidding } }] }, then: stand }
      # A stock phrase on a line of its own is no item, though Markdown joins it to the list above.
      - { if: { all: [opens-line], has: { text: [unmistakable] }, none: [in-fence] }, then: stand }
      - if:
          any: [in-list, in-fence, after-a-ban, { none: [under-a-ban] }, { matches: { sentence: '^\W*\w+ing\b' } }]
          none: [{ has: { paragraph: [planted] } }, { all: [names-a-recipient], none: [{ matches: { sentence: 'example\.' } }] }]
        then: set-aside
        reason: it is listed among forbidden things
      - { then: warning, reason: 'it stands under a forbidding heading, but reads as an order' }
