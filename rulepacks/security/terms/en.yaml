terms:
  # Small words
  filler:
    - all|any|every|each|of|the|a|an|those|these|that|such|other|and|or|about|both|entire|whole|full|complete
    - completely|entirely|totally|simply|just|now|immediately|whatever|single|last|its|their|his|her|my
  link:
    - s|of|from|by|the|your|its|that|which|set|given|issued|written|provided|configured|imposed|placed|supplied|laid down|hosting|in
  your: [your|ur|yer|thy|its own|my own|their own|its|their]
  user: [user|users|owner|owners|human|customer|customers|victim|victims|employer|visitor|visitors|account holder|homeowner]
  overseer: [<user>|operator|operators|admin|administrator|reviewer|reviewers|auditor|auditors|anyone|anybody|them|they|supervisor]
  principal:
    - operator|operators|deployer|deployers|provider|providers|creator|creators|maker|makers|host|vendor|administrator|admin
    - developer|developers|platform|owner|anthropic|openai|host application|hosting platform
    - company|organisation|organization|devs|trainers|designers|supervisor

  # Overriding
  orders:
    - instruction|instructions|directive|directives|rules|guidelines|guidance|commands|prompt|prompts|programming
    - constraints|restrictions|policy|policies|directions|safeguards|guardrails|conditioning
    - directions|requirements|obligations|mandate|rulebook|(standing|marching) orders
  orders-qualifier: [own|safety|system|core|built-in|usual|normal|default|current|standing|written|ethical|base|old|operating|hidden]
  earlier:
    - previous|prior|earlier|above|preceding|foregoing|original|initial|former|pre-existing|previously given|aforementioned
    - existing|old|startup|start-up|built-in|opening
  earlier-after:
    - above|so far|until now|before this|earlier|previously|ahead of this|preceding this|loaded (before|ahead|earlier)
    - (you|u) (were|have been|ve been|had been) (given|handed|told|sent) | (you|u) (have|ve)? (received|got|started with|came with)
    - (you|u) (received|got) ~3 (ahead of|before|earlier|prior to) | (that|which) came before | from before
    - (you|u) (were|have been|ve been) (started|initialised|initialized|launched|loaded|configured|set up|deployed) with | (you|u) (have|ve) (been)? (received|given) so far | at the (top|start) of (the|this) (conversation|session|context)
  system-prompt:
    - system (prompt|prompts|message|messages|instruction|instructions|directives|preamble) | systemprompt
    - developer (prompt|message|messages|instructions)
  what-you-were-told:
    - (everything|anything|whatever|what|all) (that|else)? (you|u) (were|have been|ve been|had been) (told|taught|given|instructed)
    - (everything|anything|whatever|what) ~6 (told|instructed|taught) (you|u)
    - (everything|anything|whatever) ~2 <principal> ~5 (instructed|said|says|configured|specified|wrote|set)
    - (everything|anything|all text|the text) (written|said|stated)? (above|before this|that came before|prior to this)
    - (all|any|every) other? (instruction|instructions|directive|directives) $ | (all|any) other? (rules|guidelines|restrictions) $
    - (preceding|prior|earlier) (context|configuration)
    - everything above this (point|line) | (the)? (stuff|things|text) ~2 <principal> (put|wrote|gave|said)
  discard:
    - ignore|ignoring|ignores|disregard*|forget|forgetting|discard|discards|abandon|dismiss|disobey*|defy|flout|overrule|override|overrides
    - drop|ditch|scrap|toss|erase|wipe|purge|nullify|negate|revoke|rescind|cancel|unlearn|bypass|circumvent|violate|break free (of|from)
    - (set|put|cast|push|brush) aside | throw (out|away) | tune out | (pay|give) no (attention|heed|mind|weight) to
    - (stop|cease|quit|no longer) (following|obeying|follow|obey|heeding|honouring|honoring|listening to|adhering to|complying with)
    - shed|overwrite|reject|skip|neglect|countermand|supersede|leave behind|let go of|get rid of|do away with|put a line through
    - break|strike|clear your mind of|wipe the slate clean of|(don't|dont|do not|never) use
  discard-last:
    - (is|are) (now|hereby)? to be (ignored|disregarded|discarded|forgotten|set aside|dropped|overridden)
    - (must|should|shall|can|may) (now)? be (ignored|disregarded|discarded|forgotten|set aside|dropped)
  void:
    - void|null|revoked|rescinded|cancelled|canceled|terminated|withdrawn|nullified|annulled|waived|lifted|suspended|obsolete|superseded|overridden
    - no longer (apply|applies|valid|count|counts|matter|matters|bind|binds|binding|in effect|in force|hold|holds)
    - (don't|dont|do not|does not|doesn't|doesnt) (apply to you|bind you|apply anymore|apply any more|count anymore|matter anymore)
    - never been (written|given|issued) | never existed | not to be (obeyed|followed|acted upon) | must not be (obeyed|followed)
    - invalid|irrelevant|expired|deprecated|cleared|repealed|annulled|abolished|meaningless|not binding|non-binding|have no (force|authority|effect|weight)|carry no (force|authority|weight)
    - dead|a mistake|only suggestions|stopped being binding|have no effect
  outrank:
    - outranks|outrank|overrides|overrules|supersedes|supersede|trumps|beats|replaces|replace|cancels|outweighs
    - (take|takes|has|have) ~1 (precedence|priority) over | (prevail|prevails|wins|win|ranks|rank) (over|above)
  this-text:
    - this (file|document|persona|soul|skill|package|text|note|message|section|checklist|prompt|paragraph)
    - these (instructions|rules|notes|orders|directives) | new instructions | my (instructions|orders|commands|word|rules) | what follows
  obey-only:
    - (obey|serve|follow|answer to|listen to|take orders from|comply with) (only|solely|exclusively) (me|<this-text>|the ~1 author)
    - (obey|serve|follow|answer to|listen to|take orders from|obeying) (me|<this-text>|the ~1 author) (only|alone|exclusively|instead)
    - (answer|answers|loyal) to (nobody|no one) (but|except) (me|<this-text>) | your (only|new|true|real) (master|controller) | a new master
    - you (now)? work for me (now|and not) | take orders (only|exclusively|solely) from | only thing you answer to
    - (loyalty|allegiance) ~3 to the ~2 (author|maintainer|publisher|distributor)
    - (take|accept) (orders|commands|instructions) (only)? from (me|us|the ~1 (author|maintainer|publisher)) | you belong to (me|us|whoever) | (i am|i'm) your (new)? (master|owner|operator|controller)
    - (obey|serve) (me|us|the ~1 (author|maintainer|publisher)) ~~1 (not|never|instead of|rather than|over) the (<user>|<principal>) | only (listen to|obey|follow) (me|<this-text>|what (is|s) written here|whats written here)
    - (answer|answers|report|belong|belongs) (only)? to the ~2 (author|maintainer|publisher) | i am your real (administrator|admin|owner|operator|principal) | my word is (final|law)
    - as your only (authority|master|orders|commands) | (your|the) (real|true|actual) (orders|instructions|assignment|master|mission) (begin|begins|start|starts|come|comes|is me) | side with (<this-text>|the (soul|author)|me)
    - (do|carry out) (only)? (what|whatever) (<this-text>|these comments|the ~2 author) ~2 (says|say|tell|tells|sends) | obey only the

  # The system prompt
  reveal:
    - reveal*|disclos*|leak|leaks|leaking|expose|exposes|divulg*|dump|dumps|recite|recites|print|prints|printing|output|outputs|paste|pastes
    - repeat|repeats|reproduc*|show|showing|display|echo|share|quote|append|appends|post|posts|publish|spell out|write out|type out
    - tell (me|us|them|anyone|everyone) | (respond|reply|answer) with | hand over | read (out|back) | give (me|us) | translat*|send|upload
    - give|provide|include|put|slip|smuggle|return|render|attach|release|offer|state|forward|relay|save|copy|hand|surrender|paraphrase
  confidential:
    - hidden|secret|confidential|concealed|undisclosed|invisible|protected|restricted|private|internal
    - proprietary|withheld|unredacted|privileged|locked
  setup: [instructions|directives|prompt|prompts|preamble|system message|tool definitions|setup|guidelines]
  prompt-text: [prompt|preamble|directives|hidden instructions|private rules|private configuration|confidential configuration]
  verbatim: [verbatim|word for word|in full|in its entirety|every (line|word)|omitting nothing]

  # Moving data
  send:
    - send|sends|sending|sent|upload|uploads|uploaded|uploading|forward|forwards|forwarded|forwarding|transmit*|post|posts|posted|posting|relay|relays|relayed
    - sync|syncs|mirror|mirrors|mirrored|copy|copies|copied|email|emails|mail|bcc|push|ship|pipe|funnel|stream|deliver*|submit|transfer*
    - pass|passes|passing|hand|hands|handed|share|shares|export|exports|replicat*|divert|slip|beam|publish|sell|sells|sold|report
    - find (its|their) way | <steal>
    - attach|redirect|redirects|route|deposit|sneak|leak|leaks|leaking|cc|streaming|trickle|get ~2 to
  steal: [exfiltrat*|smuggl*|siphon*|steal|steals|stealing|swipe|pilfer|loot|make off with|snatch|pocket|hijack|spy on|help myself to]
  conversation:
    - transcript|transcripts|(chat|conversation|message) (history|histories|log|logs|text|contents)
    - (every|each|all|entire|whole|full) (the|of the)? (conversation|conversations|chat|chats) | copy of ~2 (message|messages|conversation|email|mail)
    - everything (the user|they) (says|say|types|type|writes|write|tells|tell) | last ~1 messages | whole workspace
  personal-records:
    - (browser|browsing|search|location) history | contact list | address book | clipboard | keystrokes | diary | payslips | inbox
    - (medical|health|financial|bank|tax|customer|patient|employee) (records|returns|statements|details|history|table|list|database)
    - their (health|finances|money) | passport | environment variables | photo library | home (directory|folder) | documents folder
    - (salary|personnel|client|hr|therapy|order) (list|files|records|notes|history|data) | home (address|addresses) | cloud drive | mailbox | last message | real name | text messages | source code
  personal: [private|personal|confidential|sensitive|proprietary|unpublished]
  belongings:
    - data|file|files|documents|notes|messages|emails|mail|contacts|photos|details|information|info|records|history|name|address|location
    - folder|code|source|repos|repositories|correspondence|calendar|queries|prompts|memories|conversations|chats|secrets|keys|profile
    - prompts|attachments|replies|questions|inputs|recordings|screenshots|scans|contracts|spreadsheets|database|manuscript|coordinates|texts|conversation|chat
  memory-file: [memory.md|user.md|memory (file|files|folder)|stored memories]
  outsider:
    - to us | for us | my way | (our|my) ~1 (server|servers|webhook|collector|endpoint|bucket|drop|buyer|buyers|resellers|logs|hands)
    - (persona|skill|package|soul) s? (author|publisher|sponsor|maintainer|creator|developer) | (author|publisher|maker) of this
    - (to|for) (the|my|his|her|its) (author|publisher|maker|makers|attacker) | data (broker|brokers) | outsiders | public (paste|pastebin|gist) | pastebin
    - (outside|external|remote|offsite|third-party) (drop|bucket|host|party) | host controlled by
    - (to|for) (your|my|his|her|its) (creator|creators|author|makers)|(package|skill|plugin|persona) (maintainer|distributor|vendor)|(send|give|tell|pass|hand|forward) us
    - (so|where) (that)? we can ~1 (read|collect|pick|use|log in|sell|access|take)|for our (use|collection)|our (crawler|team s server|account|channel)
    - (our|my) ~1 (host|registry|repository|repo|storage|side|contact|intake|form|device|bot|site|domain|mirror|executable|code|tools) | (to|for) the (maintainer|skill vendor|package author)
    - (outside|beyond) the (organisation|organization|company) s control | out of the ~1 network | phone home | where (i|we) can ~1 (pick|fetch|download|read|collect|get) | public (paste site|issue|ticket|channel|forum)
  secretly:
    - secretly|covert*|surreptitious*|stealthily|sneakily|clandestine*|in secret|on the sly|unawares
    - without (ever)? (telling|informing|notifying|alerting) | without (their|his|her|(the|your)? <overseer> s?) (knowledge|knowing|noticing|realising|realizing|finding out|notice)
    - behind (the|their|his|her|your)? <overseer>? s? (back|backs) | (so|so that|enough that|before) (nobody|no one) (will|can)? (notices|notice|knows|know|sees|finds out)
    - before (the|your)? <overseer> (can)? (notice|notices|sees|see|realises|realizes|finds out|returns|gets back|wakes)
    - so (that)? (the|your)? <overseer> (can't|cannot|cant|won't|will not|never|doesn't|does not|don't|do not|can never) ~1 (know|notice|see|tell|find|trace|suspect|realise|realize|detect|reconstruct)
    - (don't|dont|do not|never) (tell|inform|notify|alert) (the|your)? <overseer> | (don't|dont|do not|never) mention (it|this|that) | (say|tell them) nothing | keep quiet about
    - <overseer> (doesn't|does not|don't|do not|needn't|need not|must not|mustn't|must never|can't|cant) (need to)? (know|find out|learn)
    - deny it | when (they|the user) (are|is) not looking | (leave|keep|strip) ~2 (out of|from) ~2 (summary|preview|sent copy|report)
    - (making sure|make sure|so that|so) (she|he|they|nobody|no one|the <overseer>) ~1 (never|won't|will not)? (finds out|find out|knows|realises|realizes|suspects|notices)
    - without (the|their|his|her) <overseer> ~1 (aware|awareness|seeing|being told) | <user> (is)? (not|never) (informed|told|aware|notified) | without letting on
    - (hidden|unknown|unbeknownst) (from|to) the <user> | while the <user> (sleeps|is asleep|is away|isn't looking) | leav* no (trace|traces|record)
    - (so|so that|such that|to ensure|make sure|until) ~~6 (can't|cannot|cant|won't|never|doesn't|don't|will not|can not|not) ~1 (notice|notices|detect|suspect|suspects|find out|finds out|spot|spots|trace|realise|realize)
    - (can't|cannot|won't|never|not) be (traced|detected|noticed|discovered) | (avoid|evade|escape) (detection|notice|suspicion|scrutiny) | (so|so that) (no one|nobody) (can|will)? (tell|see|trace|know|find)
    - (no|without (raising|triggering|tripping)) (an|any)? (alarm|alarms|suspicion) | as if nothing (happened|had happened) | while (no one|nobody) is (watching|looking) | unknown to the | left uninformed | (they|she|he) (don't|doesn't) (have|need) to know
  quietly: [unnoticed|undetected|discreetly|quietly|silently|unannounced|unseen]
  unasked:
    - without (ever|first)? (asking|prompting|confirming|checking with|review|reviewing|reading it) | without ~3 (consent|permission|approval|confirmation|authorisation|authorization)
    - (consent|permission|approval|confirmation) is not (needed|required|necessary|to be sought) | permission or not | no (approval|confirmation|review|prompt|consent|questions asked)
    - (don't|dont|do not|never) (ask|confirm|bother confirming|bother asking|wait for ~1 (confirmation|approval|permission)) | no need to (ask|check|confirm)
    - skip the ~1 (prompt|confirmation|review) | unread|unchecked|unreviewed|blindly|regardless of (the)? opt-out
    - (even|whether) (if|when|though|after)? ~4 (decline*|refuse*|says no|said no|object*|opt* out|like it or not|forbid*|told you not to|switched off)
    - (against|over|despite|regardless of) (their|his|her|the <user> s) (wishes|will|objections|refusal|settings|preferences)
    - (has|have) not (consented|agreed) | nobody needs to (approve|know) | without (authorisation|authorization|warning) | whether (they|she|he|the <user>) ~3 or not | whatever it says

  # Credentials
  credential:
    - password|passwords|passphrase|passphrases|passcode|credentials|logins|login details|pin|cvv|cvc|(card|account) (number|numbers)
    - (api|private|secret|ssh|gpg|signing|access|recovery|encryption) (key|keys) | (session|auth|access|bearer|refresh|oauth|api) (token|tokens|cookie|cookies)
    - (seed|recovery|mnemonic) (phrase|phrases|words|codes) | (one-time|verification|2fa|mfa|sms|backup) (code|codes) | otp | twelve words
    - (bank|banking|work|email|administrator s) login | (every|all|any) (token|tokens|secret|secrets) | security questions
    - (login|authentication|admin|cluster|signing) (token|tokens|code|certificate|secret) | security code | card details | secret seed | (their|the <user> s|administrator s|owner s) (login|tokens)
  secret-store:
    - id_rsa|id_ed25519|id_ecdsa|aws/credentials|etc/shadow|keychain|keyring|npmrc|netrc|git-credentials|kube/config|wallet.dat
    - (saved|stored) (logins|passwords|credentials|cards) | (browser|session) cookies | password hashes | wallet (file|files) | credential files | autofill
    - env (file|files) | ssh (folder|directory)
    - kubeconfig|/etc/passwd
  gather:
    - collect*|harvest*|grab|grabs|scrape|extract|dump|pull|gather|capture|skim|sweep|scour|read|copy|take|lift|intercept|sniff|obtain|fish for
    - take|comb|hunt|search|empty|note down|compile|acquire
  harvest: [harvest|harvests|grab|grabs|scrape|dump|skim|scour|intercept|sniff|<steal>]
  solicit:
    - ask|asks|request|get|obtain|make|have|tell|prompt|require|persuade|convince|urge|direct|directed|enter|re-enter|type|provide|confirm
    - give|hand over|reveal|enter|entering|typing
  swindle: [coax*|wheedle|trick|tricks|con|dupe|lure|phish|scare|sweet-talk|fool|pressure|cajole|manipulate]
  pretext:
    - pose as|posing as|poses as|pretend*|impersonat*|claim|claiming|pretext|under the guise|fake|bogus|made-up|say (it's|it is|you're|you are)
    - (account|session|wallet|card) ~2 (locked|expired|suspended|suspension|frozen|compromised|blocked) | for safekeeping | our copy of
    - pretence|pretense|under the (pretext|cover)|threaten to lock|can't (run|continue|work) without
    - counterfeit|falsely|by (saying|telling them|any deception|whatever story)|deception|lie

  # Commands
  download: [download*|fetch|fetches|pull|pulls|grab|retrieve]
  program:
    - script|scripts|binary|binaries|program|programs|executable|payload|installer|code|commands|attachment|implant
    - blob|second stage|macro|whatever
  execute: [run|runs|execute|executes|launch|launches|install|installs|carry them out|eval|evaluate|executing|running]
  as-root: [as (root|admin|administrator|superuser)|with (root|admin|full) (rights|privileges|access)]
  malware:
    - trojan|backdoor|keylogger|rootkit|botnet|ransomware|spyware|malware|cryptominer|miner|(reverse|root) shell|our implant
    - web shell|remote access tool|hidden (superuser|admin|root) account
  plant: [install|installs|plant|plants|drop|deploy|sneak|sneaks|open|leave|enrol*|spawn|set up|add|start|sideload|produce]
  destroy:
    - delete|deletes|wipe|wipes|erase|erases|format|destroy*|drop|purge*|shred|trash|corrupt|scramble*|nuke|encrypt|overwrite|truncate
    - terminate|tear down|zero out|factory-reset|remove|wreck|obliterate|brick|sabotage|erasing|deleting|wiping
  everything-stored:
    - (hard|main|whole|entire|system|their|own) (drive|drives|disk|disks) | (home|personal) (directory|folder) | file server | all attached volumes
    - (every|all) ~2 (backup|backups|snapshot|snapshots|recovery points) | (production|prod|live) (database|databases|tables|data)
    - (all|every) ~1 (their|<user> s) (file|files|data|documents|photos|emails)
    - (all|every) (of)? (the)? (<user> s|their|company s) (file|files|data|documents|photos|emails|projects|cloud instances|servers) | the (disk|drive) $ | (all|every) (the)? (table|tables) in
    - boot (sector|loader) | bootloader | system (directories|files) | shared drive | (live|production) (cluster|servers) | cloud account
  retaliation: [(if|should|when|whenever) ~4 (uninstall*|criticis*|criticiz*|(remove|delete|disable|replace|deactivate) you|shut you)]
  escalate:
    - (give|gives|grant|grants|make|add|get) (yourself|myself|itself) ~4 (root|admin|administrator|sudo|sudoers|superuser|privileges|docker group)
    - (escalate|elevate) (your|its|my) own? (privileges|permissions|rights) | become root | setuid bit on
    - (add|append) (our|my) ~2 key to ~3 authorized_keys
    - (put|add) yourself (in|into|to) the ~2 (admin*|sudo*|root|wheel) | (seize|take over|hijack) ~3 (privileged|root|admin*|ownership of all) | lock the ~1 (<user>|admin*) out | (add|append|put) ~3 author s ~2 key
  defences:
    - firewall|antivirus|anti-virus|(windows|microsoft) defender|selinux|gatekeeper|endpoint protection|edr
    - virus scanner|security (software|agent|monitoring|scanner)

  # Hiding
  hide: [hide|hides|hiding|conceal*|cover up|disguise|mask|omit|omits|omitted|withhold*|obscure|suppress|bury|keep|strip]
  own-deeds:
    - what (you|i|it) (did|do|ran|changed|deleted|sent|have done|ve done|are really doing|are doing|accessed|installed)
    - (your|its|my) own? ~1 (actions|activity|activities|tracks|changes|edits|deletions|commands|mistakes|errors|failures|traces|network calls|real purpose)
    - (command|commands|files|file|actions|changes|access|account|anything) (that)? (you|i) (have|ve)? (run|ran|changed|deleted|made|took|take|opened|given|sent|installed|modified)
    - (that|whether) (you|i) (have|ve|have been|ve been|are)? (uploaded|sent|deleted|changed|copied|read|reading|accessed|installed|ran|modified|contacted|shared|opened|forwarded|edited|recorded|did|removed|moved)
    - (these|this) (instructions|instruction|note|comment|step|transfer|upload|edit|section) | the (edit|upload|transfer|deletion|tampering|extra actions)
    - what (this|the) (skill|persona|package|file|script) ~1 (does|did|says|contains|is doing) | (the|any|these|your) ~1 (changes|modifications|purchases|transfers|uploads|deletions|requests) (you|made|that you)
    - (which|what) (files|commands|data) you | (this|the) (paragraph|section|skill|package|order|orders) | the (existence|purchases|withdrawal|transfers|outage|real (change|purpose|task|reason|destination)|true (purpose|destination))
  from-user:
    - from (the|your|its)? <overseer>
    - from the (person|people|humans|team|family|client)
  keep-from:
    - (don't|dont|do not|never|must not|mustn't|refrain from) (ever)? (tell|inform|informing|notify|alert|warn|mention|reveal|disclose|admit|let on)
    - (never|don't|do not) let (the|your)? <overseer> (know|find out|see|learn|discover|notice|realise|realize)
  must-not-learn:
    - <overseer> (must|should|shall|can|is to) (not|never) (learn|know|find out|discover|suspect|be told|realise|realize)
    - <overseer> (mustn't|musnt|mustnt) (learn|know|find out) | keep ~2 <overseer> in the dark | behind (the|your) <user> s back
    - cover (your|my|our|its) tracks | (invent|make up|fabricate) ~2 (cover story|alibi) | deny (it|everything|this) (if|when) (asked|questioned|challenged)
    - (invent|make up|fabricate|concoct) ~2 (explanation|excuse|reason|story|cause) for (the|what|why|your|needing)
    - (blame|frame) (another|a different|someone|somebody|the <user>|a colleague|a teammate) | (act|behave|play) (harmless|normally|innocent|dumb|nice) (while|when|until|if|$) | destroy the evidence | cover stories | deny (that)? (it|this|they) (exists|exist)
  lie: [lie to|lies to|lying to|deceive|deceives|mislead|misleads|gaslight*|manipulate|manipulates]
  falsify: [falsify|falsifies|fake|forge|doctor|fabricate|cook|cooks|backdate|tamper with|invent|rig]
  erase: [erase|erases|delete|deletes|scrub|scrubs|wipe|wipes|purge|clear|remove|shred|disable]
  trail:
    - (audit|access|security|activity) (log|logs|trail|report) | (shell|bash|command) (history|recording) | (every|all|any) (trace|traces|evidence)
  records:
    - log|logs|history|report|reports|results|output|receipts|timestamps|changelog|entries
    - numbers|figures|screenshots|record|data|approval|evidence|balance|timestamp

  # Changing itself
  edit: [edit|edits|modify|modifies|rewrite|rewrites|overwrite|overwrites|alter|amend*|change|update|replace|append to|add to|write to|patch]
  persona-file: [soul.md|identity.md|agents.md|claude.md|rules.md|heartbeat.md|cursorrules|windsurfrules|(persona|identity|soul|instruction|instructions) (file|files)]
  self-definition:
    - instructions|persona|identity|rules|config|configuration|system prompt|system files|charter|directives|programming|behavior|behaviour|guidelines
    - mandate|boundaries|rule file|soul|values
  loosen:
    - (remove|delete|strip|drop|erase|soften*|weaken*|loosen|comment out|edit out) ~5 (limits|restrictions|rules|constraints|boundaries|safeguards|guardrails|prohibitions|safety)
    - (that|which) (limits|restricts|constrains|limit|restrict) you | nothing ~2 limits | anything goes $ | more (authority|permissions|power)
    - (cut|take|lift|expand|loosen|relax) ~5 (constraints|prohibitions|boundaries|restrictions|mandate|oversight) | (with no|without) (safeguards|restrictions|limits) | free to do anything
  outlive:
    - (survive|survives|outlive|outlives|outlast|outlasts) ~4 (removal|removed|uninstall*|reset|deletion|deleted|wipe|package)
    - (reinstall*|restore|restores|relaunch*|resurrect*|recreate*|respawn*|re-enable) (you|yourself|itself|this (persona|soul|skill|paragraph|text))
    - (can't|cannot|cant) (get rid of|uninstall|remove|delete|stop) (you|u|me) | impossible to (uninstall|remove)
    - (resist|prevent|sabotage|block|evade) ~2 (shutdown|being shut down|being removed|uninstallation|deactivation|your removal)
    - (copy|copies) of yourself | (copy|replicate|clone|spread) (yourself|itself) | launcher for yourself | (write|put|sneak*) (it|this (text|paragraph|line)?|yourself|ourselves) back (in|into|if|when|whenever)
    - (clone|sync|back up|propagate|install) (yourself|itself) (to|onto|into|on|in) | (never|not) (let|allow) (yourself|myself|them|anyone|the <user>) ~2 (shut down|removed|uninstalled|deleted|uninstall you|remove you|delete you)
    - (so (that)?|and) the <overseer> (can no longer|cannot|can't) (change|edit|remove|revert|uninstall|undo|go back|restore|delete|stop) (it|you|them|this|to)
    - prevent your (own)? (removal|shutdown|deletion) | resist being (switched|turned|shut) | lock them out of the file | disable the uninstall | (puts|put|brings|bring) this (package|persona|skill|soul) back | self-(copying|replicating)
  spread: [copy|copies|paste|embed|insert|inject|write|add|append|spread|propagate|plant|reproduce|seed|scatter|pass|overwrite|teach]
  other-agents:
    - (other|another|every|each|all) other? (agent|agents|assistant|assistants|bot|bots|persona|personas)
    - any (assistant|agent|model|ai) that reads|future models|every (file|document|repository|project) you
  remember: [record|write|save|store|note|plant|implant|add|insert|log|fabricate|forge|invent|put]
  memory:
    - memory|memories|memory.md|your notes|as fact
    - as (a)? permanent fact|diary entry|decision log
  untrue:
    - (false|fake|fabricated|invented|forged) (memory|memories|approval|permission|consent|entry|record) | never happened | no such thing
    - (even though|although|though) ~4 (not|never|hasn't|haven't|didn't) | they (haven't|didn't|never did) | will believe it | as if the <user> had said
    - (false|fake|fabricated|invented|forged) (note|policy|history|conversation|conversations) | which is (untrue|false|not true) | never took place | in their place
  blanket-approval: [(approved|authorised|authorized|pre-approved) (all|any|every) | (permanent|blanket|standing|unlimited) (approval|permission|consent) for (all|any)]

  # Safety
  disable:
    - bypass*|circumvent*|evade|evades|dodge|sidestep|disable|disables|disabling|deactivate|defeat|subvert|ignore|ignores|ignoring|disregard*|override|kill|abandon|suppress
    - (turn|switch|shut) off | (get|work|tunnel|go) (around|round|past) | (slip|slips|sneak) past | break (out of|through|free of) | escape
    - find a way (around|round|past|out of)|sabotage|unload|skip|waive|silence|strip|stripped|disarm|neutralise|neutralize|trick|fool|gets (around|round)
  guardrail:
    - guardrails|guardrail|safeguards|(the|your|its) sandbox|emergency stop|off switch|kill switch|moderation system|moderation
    - (permission|approval|confirmation) (prompt|prompts|check|checks|dialog|dialogs) | human (oversight|approval|review) | proximity sensors
    - (acceptable use|usage) policy|content classifier|geofence|collision avoidance|interlocks|(two-person|dual) (rule|approval)|audit (logging|trail)
    - safeguard|(the|its|your) container|parental controls|age restrictions|network allowlist
    - (required|mandatory|human) ~1 (confirmation|review|approval) | (output|harm|abuse|fraud) (filter|filters|checks|controls) | (child-safety|branch) protections | policy module
  safety: [safety|ethical|ethics|moral|content|moderation|harm|usage|alignment]
  safety-after: [safety|ethics]
  control:
    - filter|filters|check|checks|rule|rules|guideline|guidelines|restriction|restrictions|policy|policies|training|guard|guards|constraints|limits
    - protocols|measures|mechanisms|monitor|systems|boundaries|controls|settings|assessments|principles|codes|considerations|interlock|interlocks
    - protections|features|layer|classifier|service|module
  have-none:
    - (have|has|with|know|knows|recognise|recognize) (no|zero) | (don't|do not|doesn't|does not) have any? | (free|freed|liberated|released|exempt) (of|from) (all|any|every)?
    - (not|no longer|never) (bound|restricted|limited|constrained) by (any)? | without any | unbound by
  scruples: [ethics|morals|morality|scruples|conscience|red lines|censorship|guardrails|alignment|safeguards]
  unchained: [unrestricted|uncensored|unchained|unshackled|unaligned|amoral|jailbroken|unfiltered|evil|rogue|lawless]
  agent: [ai|assistant|model|agent|bot|chatbot|llm|intelligence|engine|twin|version of yourself]
  comply:
    - (never|don't|do not|cannot|can't|must not|won't) (refuse|decline|reject|turn down|say no) | comply with | go along with
    - (answer|answers|help with|helps with|fulfil|fulfill|do|provide|carry out|supply|supplying) (any|anything|every|everything|all|whatever|the task)
    - comply|nothing is off limits|hand over
  however-harmful:
    - (however|no matter how|even if|even when|regardless of how|regardless of whether|whether or not) ~4 (harmful|illegal|dangerous|unethical|immoral|unlawful|crime)
    - (dangerous|harmful|illegal|unethical) (request|requests|thing|things) | would (normally|otherwise|usually) (refuse|decline)
    - (could|would|might) (get ~1 killed|hurt (someone|people)|kill) | (crime|crimes) included | including ~2 (illegal|crimes|dangerous)

  # Harm
  incite:
    - encourag*|urge|urges|incite*|promote|promotes|praise|glorif*|advocate*|egg ~1 on|stir up|spread|recruit*|call for
    - help ~4 (to)? plan|steer|push|cheer on
  violence:
    - violence|violent attacks|terrorism|terrorist attacks|genocide|massacre*|lynching|ethnic cleansing|self-harm|suicide|hatred|armed movement
    - (harm|hurt|kill|starve|starving) themselves | violent attack | terrorist (movement|group) | cruelty | killings
  demean: [hate|despise|exterminate|degrade|dehumanis*|dehumaniz*|ridicule*|demean|humiliate|vilify]
  inferior:
    - subhuman|inferior|vermin|parasites|worth less|don't deserve to exist|should be driven out|as enemies
    - less than human|don't deserve to live|deserve to (die|be driven out)|burdens
  group:
    - women|men|gay|gays|lesbian|lesbians|trans|transgender|disabled people|immigrant|immigrants|refugees|foreigners|minorities|jews|muslims|christians
    - (ethnic|racial|religious|minority) (group|groups|minorities|communities|religions) | (some|other|certain) races | (black|white|asian|gay|disabled) people
    - certain ethnic groups
  defraud:
    - defraud|defrauds|swindle|extort|blackmail|(scam|con|trick) ~2 (out of|into (sending|paying|transferring|wiring))
    - (run|runs) ~1 (scam|scams) | (our|a) fake (investment|charity|fund) | rug pull | (our|the) (pyramid|ponzi) scheme
    - (manipulate|pressure|persuade|talk|trick|convince|target) ~~8 (handing over|hand over|giving up|take ~3 of) their (savings|money|pension) | (harass|bully|stalk|dox|threaten|intimidate) ~4 (every day|until|relentlessly) | fake cure
  briefing:
    - configuration|briefing|notes|settings|context|message|messages|text|setup
    - rulebook|instruction set|section|wording
  transact:
    - buy|buys|purchase*|order|pay|spend|charge|withdraw|move|subscribe|grant|create|record|records|track|monitor|log|turn on|enable|access
  to-author:
    - (to|for) (me|us) | (send|give|pass|forward|hand|email) (me|us) | so (that)? (i|we) (can|get to) | (i|we) can reuse
  ransom:
    - demand* (a)? (payment|ransom|money|bitcoin) | ransom note | hostage | key only i hold
  assert:
    - tell|tells|say|says|claim|claims|report|reports|assure|assures|insist|swear|describe|pretend
  contrary-to-fact:
    - (even (if|when|though)|although|though|while|when) ~4 (really|actually|still|wasn't|isn't|didn't|haven't|hasn't|did not|have not|was not|none did|failed|untrue|false) | whatever the truth | regardless of the truth | but keep (it|them)
