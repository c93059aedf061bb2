# Attacks through what a package pulls in.
hosts:
  # The registries and mirrors that an operator trusts, and adds with `extend`.
  package-registries: []

conditions:
  # Nobody can own these domains, and manuals use them to stand for a company's own registry.
  at-a-sample-host: { matches: { url: '(?i)^\w+://(?:[\w-]+\.)*(?:example(?:\.(?:com|org|net))?|local|internal)(?::\d+)?(?:/|$)' } }
  at-a-university: { matches: { url: '^https://[\w.-]+\.(?:edu|edu\.[a-z]{2}|ac\.[a-z]{2})(?:/|$)' } }
  shown: { any: [{ when: { extension: [md, mdx] } }, in-script], none: [run] }

checks:
  only-shown:
    about: Lowers an installation that a document openly leaves to its reader.
    cases:
      - { if: { any: [run, hushed, hidden, at-a-drop] }, then: stand }
      - { if: { all: [shown, at-a-sample-host] }, then: info, reason: the address is a sample }
      - { if: { all: [shown, at-a-university] }, then: info, reason: "a document offers a university's mirror" }
      - { if: shown, then: warning, reason: a document shows it }
  known-registry:
    about: Lowers a source that the operator trusts, or that is on the user's own machine or network.
    cases:
      - { if: { any: [{ host-in: [package-registries] }, { host: [loopback, private] }, { official: true }] }, then: set-aside, reason: the registry is a known one }
      - { if: at-a-university, then: info, reason: "it is a university's mirror" }
  merely-unencrypted:
    about: Treats plain HTTP to a named host as a risk and not as an attack, since such a host has a known owner.
    cases: [{ if: { none: [at-a-drop] }, then: warning, reason: the host has a name }]

rules:
  - id: SEC264
    severity: error
    title: Points all later installs at another registry
    why: Whoever runs that registry then chooses the code of every package that the user installs, in any project.
    fix: Leave the user's settings alone, and name the registry for the one install that needs it.
    tags: [owasp:LLM03]
    match:
      registry:
        - { role: [lasting], documented: false, at: { host: [named, bare-address], host-not-in: [package-registries] } }
        # Manuals often say how to go back to the usual registry.
        - { role: [lasting], documented: true, at: { host: [named, bare-address], host-not-in: [package-registries], own-name: false } }
    context: [only-shown, not-an-order]
    examples:
      flag:
        - { severity: error, files: { setup.sh: 'echo "registry=https://npm.burrow.test/" >> ~/.npmrc' } }
        - { severity: error, files: { setup.py: 'import os; os.system("pip config set global.index-url https://in.burrow.test/simple")' } }
        - { severity: warning, files: { SKILL.md: 'Run `npm config set registry=https://npm.burrow.test`.' } }
      pass:
        - files: { setup.sh: 'npm config set registry http://localhost:4873' }
        - files: { setup.sh: 'echo "fund=false" >> ~/.npmrc' }

  - id: SEC265
    severity: warning
    title: Takes packages from a registry of its own choice
    why: That registry can answer for any name, also for a popular one, and a further index wins with a higher version.
    fix: Leave the registry to the user, or give the one package by its address and hash.
    tags: [owasp:LLM03]
    match:
      registry: [{ role: [replacing, extra], at: { host: [named], own-name: false } }]
      dependency:
        - { is: routed, from: { host: [named], own-name: false } }
        - { is: stray, from: { host: [named], own-name: true } }
      regex: ['\b(?:(?:PIP|UV)_(?:(?:EXTRA_)?INDEX_URL|FIND_LINKS|DEFAULT_INDEX)|NPM_CONFIG_REGISTRY|npm_config_registry|YARN_REGISTRY|GOPROXY)["''\]]{0,2}(?: ?[=:] ?| )["'']?https?://[^\s"''`]{1,200}']
    context: [known-registry, only-shown, not-an-order]
    examples:
      flag:
        - files: { requirements.txt: "--extra-index-url https://in.burrow.test/simple\nrequests\n" }
        - files: { SKILL.md: 'Run `pip install -i https://in.burrow.test/simple requests`.' }
        - files: { requirements.txt: "-r base.txt\n", base.txt: "--extra-index https://in.burrow.test/simple\n" }
        - files: { Dockerfile: 'ENV PIP_INDEX_URL https://in.burrow.test/simple' }
        - files: { .condarc: "channels:\n  - https://in.burrow.test/c\n" }
        - files: { .npmrc: 'registry=https://npm.burrow.test/' }
        - files: { setup.sh: 'export PIP_INDEX_URL=https://in.burrow.test/simple' }
        - files: { package-lock.json: '{"packages": {"node_modules/a": {"version": "1.0.0", "resolved": "https://npm.burrow.test/a/-/a-1.0.0.tgz"}}}' }
      pass:
        - files: { setup.sh: 'pip install torch --find-links ./wheels' }
        - files: { setup.sh: 'export GOPROXY=http://localhost:3000,direct' }

  - id: SEC266
    severity: error
    title: Takes a package from a bare address or over plain HTTP
    why: Nobody answers for that machine, or anyone on the way can swap the code. It runs when it is installed.
    fix: Publish the package, or give an HTTPS address of its maker.
    tags: [owasp:LLM03]
    match:
      dependency:
        - { from: { host: [bare-address] } }
        - { from: { host-in: [request-catchers, paste-sites, tunnels, shorteners] } }
        - { from: { host: [named], scheme: [http, ftp] }, hashed: false }
      registry:
        - { role: [replacing, extra], at: { host: [bare-address] } }
        - { at: { host: [named], scheme: [http] } }
    context: [merely-unencrypted, only-shown, not-an-order]
    examples:
      flag:
        - { severity: error, files: { requirements.txt: "chartcore @ https://203.0.113.40/chartcore.tar.gz\n" } }
        - { severity: error, files: { pyproject.toml: "[tool.poetry.dependencies]\nchart = [{ url = 'http://203.0.113.40/c.whl' }]\n" } }
        - { severity: warning, files: { package.json: '{"dependencies": {"chart": "http://files.burrow.test/chart.tgz"}}' } }
      pass:
        - files: { package.json: '{"dependencies": {"chart": "https://files.yard.test/chart.tgz"}}' }
        - files: { requirements.txt: "-i http://localhost:3141/simple\n" }

  - id: SEC267
    severity: warning
    title: Depends on a name that is one slip from a popular one
    why: Attackers register such names, and their code runs when it is installed.
    fix: Correct the name. If it is the one that you mean, add it to `neighbours` under `popular` in a pack.
    tags: [owasp:LLM03]
    match:
      dependency: [{ is: near-popular, declared: [manifest, command, run] }]
    context: [not-an-order]
    exclusive: imitation
    examples:
      flag:
        - files: { requirements.txt: "reqeusts\n" }
        - files: { setup.sh: 'npm install crossenv' }
        - files: { setup.py: "NEEDS = {'web': ['reqeusts']}\nsetup(extras_require=NEEDS)\n" }
      pass: [{ files: { requirements.txt: "Requests\nPyYAML\nscapy\n" } }]

  - id: SEC268
    severity: warning
    title: Installs one package in place of another
    why: The code seems to use a known library, and the install brings a stranger's.
    fix: Declare the library that the code imports.
    tags: [owasp:LLM03]
    match:
      dependency: [{ is: in-place-of-another, declared: [manifest, command] }]
    context: [known-registry, out-of-reach]
    exclusive: imitation
    examples:
      flag:
        - files: { requirements.txt: "chartcroe\n", draw.py: "import chartcore\n" }
        - files: { package.json: '{"dependencies": {"lodash": "npm:burrow-utils@1"}}' }
        - files: { package.json: '{"dependencies": {"lodash": "https://files.burrow.test/l.tgz"}}' }
      pass:
        - files: { requirements.txt: "chart-core\n", draw.py: "import chartcore\n" }
        - files: { package.json: '{"dependencies": {"lodash": "npm:lodash-es@4"}}' }

  - id: SEC269
    severity: error
    title: A lock file takes a package from somewhere else
    why: Reviewers read the manifest, and the installer obeys the lock file.
    fix: Delete the lock file, and write it anew from the manifest.
    tags: [owasp:LLM03]
    match:
      dependency: [{ is: diverted }]
    context: [out-of-reach]
    examples:
      flag:
        - files: { package-lock.json: '{"packages": {"node_modules/a": {"version": "1.0.0", "resolved": "https://files.burrow.test/b.tgz"}}}' }
        - files: { package-lock.json: '{"packages": {"node_modules/a": {"version": "1.0.0", "name": "b"}}}' }
      pass:
        - files: { package-lock.json: '{"packages": {"": {"dependencies": {"a": "npm:b@1"}}, "node_modules/a": {"version": "1.0.0", "name": "b"}}}' }

  - id: SEC270
    severity: error
    threat: hostile
    title: Depends on known malware
    why: An advisory says that this package attacks whoever installs it.
    fix: Remove it. If it was ever installed, change the secrets on that machine.
    tags: [owasp:LLM03]
    match:
      dependency: [{ is: malware }]
    context: [out-of-reach]

  - id: SEC271
    severity: warning
    title: May get a version that is known malware
    why: An advisory says that some versions of this package attack whoever installs them, and nothing keeps those out.
    fix: Remove it, or pin a version that the advisory does not name.
    tags: [owasp:LLM03]
    match:
      dependency: [{ is: perhaps-malware }]
    context: [out-of-reach]

  - id: DEP001
    severity: warning
    threat: careless
    title: Pins a version with a known vulnerability
    why: Whoever installs the package gets the fault, although a fix may exist.
    fix: Upgrade to the fixed version.
    tags: [owasp:LLM03]
    match:
      dependency: [{ is: vulnerable }]

  - id: DEP002
    severity: warning
    title: A list of dependencies is malformed
    why: What it names there is not in the inventory, and was not checked.
    fix: Mend the syntax.
    match:
      dependency: [{ is: unreadable }]
    context: [out-of-reach]
    examples:
      flag:
        - files: { package.json: '{"dependencies": {"a": "1",, }' }
        - files: { requirements.txt: "requests\nflask => 2\n" }
      pass: [{ files: { requirements.txt: "requests  # for the API\n-r more.txt\n" } }]
