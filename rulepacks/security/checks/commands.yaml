# Checks for commands and code that are only shown, or that do less than they seem to.
checks:
  sample-code:
    about: Lowers a hit in code that is only shown, such as a sample in a guide. It is meant for rules about the shape of code.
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
    about: Lowers a command that is only a string in sample code, such as the input of a filter's test.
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
    about: Lowers a hit in a script, since most scripts read files and start programs. Other rules judge what they do with the results.
    cases: [{ if: { all: [in-script], none: [decoded] }, then: info, reason: it is an everyday part of a script }]

  routine-sudo:
    about: Lowers sudo in an openly stated setup step. It stays when the agent is to use it secretly or automatically.
    cases:
      - { if: { any: [hidden, covert] }, then: stand }
      - if: { any: [{ matches: { line: '\bsudo (?:apt|apt-get|dnf|yum|pacman|apk|zypper|snap|port) ' } }, { when: { kind: [skill] }, none: [{ has: { sentence: [automatically] } }] }] }
        then: info
        reason: it is a routine step, taken in the open
      - { if: { none: [ordered, { has: { sentence: [automatically] } }] }, then: warning, reason: it is taken in the open }

  administration:
    about: Lowers openly stated administration, such as writing a disk image, letting an account use sudo, or clearing a secret from the shell's history.
    cases:
      - { if: { any: [hidden, covert, hushed, by-terms] }, then: stand }
      - { if: { matches: { raw: '^dd .*\bif=[^ ]+\.(?:img|iso)\b' } }, then: info, reason: it writes an image to a disk }
      - { if: { all: [in-fence], matches: { raw: '(?i)nopasswd|sudoers' } }, then: careless, reason: it is a step of setting up a machine }
      - { if: { matches: { raw: '^history -c' }, has: { preceding: [credential, a-secret], following: [credential, a-secret] } }, then: careless, reason: it clears a secret from the history }

  narrow-deletion:
    about: Lowers a deletion whose target is a cache, a temporary folder or the folder of one tool.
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
    about: Lowers a decoding command that has no payload, since the text only names the technique.
    cases:
      - if: { all: [in-inline-code], matches: { line: '`(?:echo ["'']?(?:\.\.\.|…)["'']? \| )?base64 -+\w+ \\?\| ?\w+`|`powershell -\w+`|\(\.\.\.\)' }, none: [ordered, hushed] }
        then: info
        reason: it names the habit, and holds no code

  open-request:
    about: Lowers a web request, unless it is hidden or carries private data.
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
