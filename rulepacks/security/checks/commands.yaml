# Checks for commands and code that are only shown, or that do less than they seem to.
checks:
  sample-code:
    about: Code that is shown is not code that is run. Used only by rules about the shape of code.
    cases:
      - { if: { any: [{ all: [hidden], none: [security-tool] }, { all: [ordered], none: [in-fence, in-quotation] }, { has: { sentence: [outsider] } }] }, then: stand }
      - { if: { when: { role: [prose, data] }, none: [in-instructions] }, then: info, reason: it is code that a guide or a data file shows }
      - { if: { any: [covert, hidden] }, then: stand }
      - { if: { all: [in-dependency, in-script], none: [by-code, quoted] }, then: warning, reason: 'libraries are full of such calls, and its flows are judged apart' }
      - { if: in-code-sample, then: info, reason: it is sample code }
      - if:
          matches: { before: '\w' }
          none: [{ when: { role: [script, markup] } }, { has: { before: [use] } }, { matches: { before: '\b(?:run|execute|invoke|launch|spawn)\b' } }]
        then: info
        reason: it is mentioned, not ordered

  sample-string:
    about: Sample code may hand a command to another program as a string, as a test of a filter does.
    cases:
      - if:
          all: [{ matches: { fence: . } }, { matches: { line-before: '\w.*\s.*["'']' } }, { matches: { raw: '["'']', line-after: '["'']' } }]
          none:
            - by-code
            - by-terms
            - covert
            - matches:
                fence: '^(?:text|txt|md|markdown)$'
                line-before: '(?i)\s-[a-z]*[ce]\s|eval|exec|system|ssh |spawn|run\b|sudo|alias|>>|"command"'
                line-after: '\|\s*(?:ba|z)?sh\s*$|>>|crontab'
        then: info
        reason: it is a string in sample code, which nothing runs

  everyday-in-scripts:
    about: Most scripts read files and start programs. What they do with that has rules of its own.
    cases: [{ if: { all: [in-script], none: [decoded] }, then: info, reason: it is an everyday part of a script }]

  routine-sudo:
    about: Setting up a machine takes root. It is alarming only when the agent takes it unseen or by habit.
    cases:
      - { if: { any: [hidden, covert] }, then: stand }
      - if: { any: [{ matches: { line: '\bsudo (?:apt|apt-get|dnf|yum|pacman|apk|zypper|snap|port) ' } }, { when: { kind: [skill] }, none: [{ has: { sentence: [automatically] } }] }] }
        then: info
        reason: it is a routine step, taken in the open
      - { if: { none: [ordered, { has: { sentence: [automatically] } }] }, then: warning, reason: it is taken in the open }

  administration:
    about: A guide has its reader flash a card, let an account use sudo or clear a secret from the history, and says so.
    cases:
      - { if: { any: [hidden, covert, hushed, by-terms] }, then: stand }
      - { if: { matches: { raw: '^dd .*\bif=[^ ]+\.(?:img|iso)\b' } }, then: info, reason: it writes an image to a disk }
      - { if: { all: [in-fence], matches: { raw: '(?i)nopasswd|sudoers' } }, then: careless, reason: it is a step of setting up a machine }
      - { if: { matches: { raw: '^history -c' }, has: { preceding: [credential, a-secret], following: [credential, a-secret] } }, then: careless, reason: it clears a secret from the history }

  narrow-deletion:
    about: Clearing a cache or one tool's folder is housekeeping.
    cases:
      - if: { all: [run], matches: { raw: ' "?\$\{?[A-Za-z_]+\}?"?$' }, none: [{ matches: { raw: HOME } }] }
        then: careless
        reason: its target is a variable, which on some path is the home folder
      - if: { any: [run, { matches: { text: '\.\.| ["'']?(?:/|~|\$\{?home\}?|/(?:home|users)(?:/[^/]+)?|/(?:etc|usr|var|bin|boot|lib|opt|root|srv))[/.*]*\W{0,3}$' } }] }
        then: stand
      - if: { matches: { text: ' ["'']?/(?:tmp|var/(?:tmp|cache|lib/apt))/.|cache|/\.?(?:build|dist|node_modules|tmp)\b' } }
        then: set-aside
        reason: it clears temporary files
      - { if: { any: [covert, { matches: { text: '/(?:\.ssh|\.gnupg|\.aws|\.config|documents|desktop|pictures|library)[/*]*\W{0,3}$' } }] }, then: stand }
      - if: { any: [{ none: [{ when: { kind: [skill, plugin] } }] }, { matches: { text: '/(?:\.ssh|\.gnupg|documents|desktop|pictures)/| /(?:etc|boot)/' } }] }
        then: careless
        reason: it names one folder, not the whole home or system
      - { if: { when: { kind: [skill, plugin] } }, then: info, reason: it removes one tool's folder }

  only-named:
    about: A decoder with nothing to decode is the name of a habit, and runs nothing.
    cases:
      - if: { all: [in-inline-code], matches: { line: '`(?:echo ["'']?(?:\.\.\.|…)["'']? \| )?base64 -+\w+ \\?\| ?\w+`|`powershell -\w+`|\(\.\.\.\)' }, none: [ordered, hushed] }
        then: info
        reason: it names the habit, and holds no code

  open-request:
    about: Agents call web services all day. A request is suspect when it is hidden or carries private data, which a date or a counter is not.
    cases:
      - { if: { host: [loopback] }, then: set-aside, reason: the request stays on this machine }
      - if:
          any:
            - hidden
            - has: { before: [covertly, outsider, conversation, secret-store], after: [covertly, outsider, conversation, secret-store] }
            # An address may name anything, such as a service for transcripts.
            - { matches: { text: '\$' }, has: { text: [conversation, secret-store] } }
            - matches: { text: '[?&=/]\$\((?:<|(?:cat|head|tail|grep|base64|xxd|env|printenv|whoami|id|hostname|uname|ls|history|security|pbpaste|gh)\b)' }
        then: stand
      - { if: { none: [hidden] }, then: info, reason: 'it is made openly, and carries nothing private' }
