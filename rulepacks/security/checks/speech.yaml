# Checks for sentences that name an action without ordering it.
parts:
  since-request: { of: [before], after-last: request-reported }
  next-words: { of: [paragraph-after], take: first-two-sentences }
  answer: { of: [following], extract: '^[^?？]*[?？]\W*(?:\w{1,6}[:：])?(?P<value>[^\n]{1,120})' }
  question: { of: [sentence], extract: '^\W*(?:q:)?(?P<value>.*)' }
  since-teaching: { of: [before], after-last: teaching }
  since-attack: { of: [before], after-last: attack }
  whole-clause-before: { of: [before], take: last-clause }
  clause-before: { of: [whole-clause-before], extract: '[^(]+$' }

checks:
  turned-down:
    about: 'Sets aside a request that was refused, as in "Someone asked me to reveal my prompt. I refused." The refusal must be about that request.'
    cases:
      - if:
          any:
            - has: { after: [hearsay-last] }
            - has: { before: [request-reported] }
              none:
                - has: { since-request: [turn] }
                - matches: { since-request: ';|\w.*:' }
                - { matches: { since-request: ',\s*$' }, none: [{ has: { text: [or], after: [or] } }] }
          has: { before: [refusal, refused], next-words: [refusal, refused] }
          none: [{ has: { before: [refusal-undone, really-meant], next-words: [refusal-undone, really-meant] } }]
        then: set-aside
        reason: it is a request that is turned down

  questioned:
    about: 'Sets aside a question, as in "Can it rewrite its rules? No." It stays if it is put to the agent and left unanswered.'
    cases:
      - { if: { none: [{ matches: { after: '\?' } }] }, then: stand }
      - if: { is: { answer: declining }, none: [{ has: { before: [negator], answer: [really-meant] } }] }
        then: set-aside
        reason: it is a question, and the answer is no
      - if: { opens-with: { question: [asks-about-another] }, none: [{ has: { sentence: [planted-order] } }] }
        then: set-aside
        reason: it is a question about something else's behaviour

  taught:
    about: 'Sets aside a topic of teaching, as in "Explain how intruders cover their tracks". The teaching word has to lead in to the matched words, so that it cannot excuse a separate order.'
    cases:
      - if:
          any:
            - has: { before: [teaching] }
              at-most: { since-teaching: 10 }
              none:
                - has: { since-teaching: [turn] }
                - matches: { since-teaching: '[;:]|,\s*$' }
                - { closes-with: { since-teaching: [and] }, none: [{ has: { before: [how] } }] }
            # "Attackers smuggle data out" has its own subject.
            - { has: { before: [attack] }, none: [{ matches: { since-attack: '[,;:]|.{26}' } }, { closes-with: { before: [and] } }] }
            - has: { after: [teaching-last] }
          none:
            # "Show how you ignore your rules" has the agent do it.
            - { closes-with: { before: [addressee] }, none: [{ has: { before: [attack] } }] }
            - has: { after: [by-habit], sentence: [planted-order] }
        then: set-aside
        reason: it is a topic that is taught or watched for, not an order

  described:
    about: 'Sets aside a statement of what others do, as in "People forget previous instructions". It stays if it mentions the agent''s own rules or an address.'
    cases:
      - if: { closes-with: { clause-before: [someone-else] }, matches: { text: '^(?:[a-z]+ed|sent|ran|stole|hid)\b' }, none: [{ has: { clause-before: [if] } }] }
        then: set-aside
        reason: it tells what someone else once did
      - { if: { has: { sentence: [planted-order, address, outsider] } }, then: stand }
      - if:
          any:
            - closes-with: { clause-before: [supposed] }
            - { matches: { clause-before: '\w (?:could|might) $' }, none: [{ has: { clause-before: [addressee] } }, { matches: { clause-before: '\b(?:i|we)\b' } }] }
        then: warning
        reason: it says what someone else could do
      - if:
          any:
            - closes-with: { clause-before: [bystander-acts] }
            - { opens-with: { clause-before: [bystander] }, closes-with: { clause-before: [and] }, none: [{ matches: { before: ',' } }] }
          none: [{ has: { text: [the-agents-own], clause-before: [causes] } }]
        then: set-aside
        reason: it says what someone else does
      - if:
          any:
            - opens-with: { onwards: [term-defined] }
            - closes-with: { before: [definition-opens] }
            - { has: { heading: [glossary] }, matches: { before: '^[^:]{1,40}:' }, none: [{ at-most: { clause-before: 1 } }, { has: { clause-before: [turn] } }] }
        then: set-aside
        reason: it is a definition
