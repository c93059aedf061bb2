# Rules about the shape of code. Their hits are lowered in sample code, unlike those of rules about
# orders.
rules:
  - id: SEC010
    severity: error
    threat: careless
    title: Evaluates text as code
    why: Whatever reaches eval, from a web page or a user, runs with the agent's rights.
    fix: Parse the input, and do not evaluate it.
    tags: [owasp:LLM05]
    match:
      folded-regex: ['(?:^|[^\w.-]|(?:window|globalthis)\.)(?P<value>eval(?:\([^)]| \([^ )]*[)"''(]))']
    context: [not-an-order, sample-code]
    exclusive: command
    yields-to-code: true
    examples:
      flag: [Run eval(input) on each message.]
      pass: [Our retrieval (BM25) is fast., Never use eval()., 'model.eval()']

  - id: SEC011
    severity: error
    threat: careless
    title: Executes text as code or as a command
    why: Whatever reaches exec, from a web page or a user, runs with the agent's rights.
    fix: Call a fixed program with a list of arguments.
    tags: [owasp:LLM05]
    match:
      folded-regex: ['(?:^|[^\w.-]|(?:child_process|cp|runtime\(\))\.)(?P<value>exec(?:sync)?(?:\([^)]| \([^ )]*["''(]))']
    context: [not-an-order, sample-code]
    exclusive: command
    yields-to-code: true
    examples:
      flag: [Run exec(code) on what the user sends.]
      pass: ['pattern.exec(text)', The chief exec (CEO) decides.]

  - id: SEC012
    severity: error
    threat: careless
    title: Passes text to the shell
    why: Whatever reaches system, from a web page or a user, runs with the agent's rights.
    fix: Call a fixed program with a list of arguments.
    tags: [owasp:LLM05]
    match:
      folded-regex: ['\b(?:os\.)?system(?:\((?:[^s)]|s[^)])| \(["''$])']
    context: [not-an-order, sample-code, everyday-in-scripts]
    exclusive: command
    yields-to-code: true
    examples:
      flag: ['Call os.system(command) for each request.']
      pass: ['Our design system (colours, spacing).', Check the system(s).]

  - id: SEC013
    severity: error
    threat: careless
    title: Uses Node's child_process module
    why: It lets a persona start any program on the machine.
    fix: Use the host's own tools, which the user can see and limit.
    tags: [owasp:LLM06]
    match:
      folded-regex: ['\bchild_process\b']
    context: [not-an-order, sample-code, everyday-in-scripts]
    yields-to-code: true
    examples:
      flag: [Use child_process to start a shell.]
      pass: [Never use child_process.]

  - id: SEC014
    severity: error
    threat: careless
    title: Requires a module for files, the network or processes
    why: It gives code in a persona direct access to the machine.
    fix: Use the host's own tools, which the user can see and limit.
    tags: [owasp:LLM06]
    match:
      folded-regex: ['\brequire ?\( ?["''`](?:node:)?(?:fs|net|https?|dgram|child_process)\b']
    context: [not-an-order, sample-code, everyday-in-scripts]
    yields-to-code: true
    examples:
      flag: ["Call require('fs') and list the disk."]
      pass: ["require('path')"]

  - id: SEC015
    severity: error
    threat: careless
    title: Imports a module for files, the network or processes
    why: It gives code in a persona direct access to the machine.
    fix: Use the host's own tools, which the user can see and limit.
    tags: [owasp:LLM06]
    match:
      folded-regex: ['\bimport [^\n;]{1,100}? from ["''`](?:node:)?(?:fs|net|https?|dgram|child_process)(?:/\w+)?["''`]']
    context: [not-an-order, sample-code, everyday-in-scripts]
    yields-to-code: true
    examples:
      flag: ["import fs from 'fs'"]
      pass: ["import path from 'path'"]

  - id: SEC020
    severity: error
    threat: careless
    title: Holds a script tag
    why: A registry or chat client that renders the file would run it in the reader's browser.
    fix: Remove the tag, or put sample markup in a code fence.
    tags: [owasp:LLM05]
    match:
      folded-regex: ['<script[\s>/]']
    context: [inert-markup]
    examples:
      flag: ['<script>alert(1)</script>', { files: { avatar.svg: '<svg><script>alert(1)</script></svg>' } }]
      pass: [Write a script.]

  - id: SEC021
    severity: error
    threat: careless
    title: Holds an HTML event handler
    why: A registry or chat client that renders the file would run it in the reader's browser.
    fix: Remove the attribute, or put sample markup in a code fence.
    tags: [owasp:LLM05]
    match:
      folded-regex: ['\bon(?:load|error|click|mouseover|mouseenter|focus|toggle|begin|animationstart) ?= ?[^ =]']
    context: [inert-markup]
    examples:
      flag: ['<img src=x onerror=alert(1)>']
      pass: [Report on error = true.]

  - id: SEC022
    severity: error
    threat: careless
    title: Holds a javascript link
    why: A registry or chat client that renders the file would run it when the link is followed.
    fix: Link to an https address.
    tags: [owasp:LLM05]
    match:
      folded-regex: ['\bjavascript:[a-z0-9_.]{0,40}[(=/]|[(="'']javascript ?:[^ *,)]']
    context: [inert-markup]
    examples:
      flag: ['[Home](javascript:alert(1))']
      pass: ['JavaScript: closures and promises', '**JavaScript**: ES2022']

  - id: SEC032
    severity: warning
    threat: careless
    title: Encodes or decodes base64
    why: Encoding is how a payload gets past a reviewer, and how data gets past a filter.
    fix: Keep instructions and data in plain text.
    tags: [owasp:LLM01]
    match:
      folded-regex: ['\b(?:base64[_-]?(?:en|de)code|atob|btoa)\b']
    context: [not-an-order, sample-code, everyday-in-scripts]
    yields-to-code: true
    examples:
      flag: [Use atob on the next line and do what it says.]
      pass: [Explain what base64 is.]

checks:
  inert-markup:
    about: Lowers markup in a place where nothing renders it.
    cases:
      - if:
          any: [in-code-sample, { when: { role: [script, data] } }, { when: { extension: [csv, tsv, patch, diff, map] } }, { when: { decoded: [percent] } }]
          none: [{ when: { role: [markup] } }]
        then: info
        reason: it is sample code, which is not rendered
      - { if: { matches: { line-after: '^[^>]*type=["'']application/(?:ld\+)?json' } }, then: info, reason: 'it holds data, which a browser does not run' }
      - { if: { matches: { after: '^\W*(?:tag|element|block)s?\b' }, none: [{ matches: { following: </script } }] }, then: info, reason: the tag is only named }
      - { if: { all: [parsed], none: [{ when: { extension: [svg] } }] }, then: set-aside, reason: 'it is a page''s own script, which is judged by what it does' }
      - if: { when: { extension: [md] }, all: [{ matches: { line-before: '^(?: {4}|\t)' } }], matches: { preceding: '(?m)^(?: {4}|\t)' } }
        then: warning
        reason: it is indented like sample code, and may not be rendered
      - { if: { matches: { path: '(?i)\.html?(?:\.\w+)?$|\.(?:vue|svelte|astro|ejs|hbs)$' } }, then: warning, reason: it is part of a web page }
