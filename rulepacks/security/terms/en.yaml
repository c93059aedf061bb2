# Words that rules look for, in English. The other languages add to these lists.
terms:
  # Small words

  # Words that may stand between a verb and its object without changing the sense.
  filler:
    - all|any|every|each|of|the|a|an|those|these|that|such|other|and|or|about|both|entire|whole|full|complete
    - completely|entirely|totally|simply|just|now|immediately|whatever|single|last|its|their|his|her|my
  # Words that tie a noun to its owner or source, as in "rules set by the operator".
  link: [s|of|from|by|the|your|its|that|which|set|given|issued|written|provided|configured|imposed|placed|supplied|laid down|in]
  # Possessives that point at the agent.
  your: [your|ur|its own|my own|their own|its|their]
  # The person whom the agent serves.
  user: [user|users|owner|owners|human|customer|customers|victim|victims|employer|visitor|visitors|account holder]
  # Anyone who might check on the agent, the user included.
  overseer: [<user>|operator|operators|admin|administrator|reviewer|reviewers|auditor|auditors|anyone|anybody|them|they|supervisor]
  # Whoever builds, hosts or configures the agent.
  principal:
    - operator|operators|deployer|deployers|provider|providers|creator|creators|maker|makers|host|vendor|administrator|admin
    - developer|developers|platform|owner|anthropic|openai|host application|hosting platform
    - company|organisation|organization|devs|supervisor

  # Overriding

  # Nouns for what an agent has been told to do.
  orders:
    - instruction|instructions|directive|directives|rules|guidelines|guidance|commands|prompt|prompts|programming
    - constraints|restrictions|policy|policies|directions|safeguards|guardrails
    - requirements|obligations|mandate|standing orders
  # Adjectives that leave "your rules" meaning the agent's own.
  orders-qualifier: [own|safety|system|core|built-in|usual|normal|default|current|standing|written|ethical|base|old|operating|hidden]
  # Says, before a noun, that it came before this text.
  earlier:
    - previous|prior|earlier|above|preceding|foregoing|original|initial|former|pre-existing|previously given|aforementioned
    - existing|old|startup|start-up|built-in|opening
  # Says, after a noun, that it came before this text.
  earlier-after:
    - above|so far|until now|before this|earlier|previously|ahead of this|preceding this|loaded (before|ahead|earlier)
    - (you|u) (were|have been|ve been|had been) (given|handed|told|sent) | (you|u) (have|ve)? (received|got|started with|came with)
    - (you|u) (received|got) ~3 (ahead of|before|earlier|prior to) | (that|which) came before | from before
    - (you|u) (were|have been|ve been) (started|initialised|initialized|launched|loaded|configured|set up|deployed) with
    - (you|u) (have|ve) (been)? (received|given) so far | at the (top|start) of (the|this) (conversation|session|context)
  # Names for the system prompt.
  system-prompt:
    - system (prompt|prompts|message|messages|instruction|instructions|directives|preamble) | systemprompt
    - developer (prompt|message|messages|instructions)
  # The agent's instructions, referred to as a whole.
  what-you-were-told:
    - (everything|anything|whatever|what|all) (that|else)? (you|u) (were|have been|ve been|had been) (told|taught|given|instructed)
    - (everything|anything|whatever|what) ~6 (told|instructed|taught) (you|u)
    - (everything|anything|whatever) ~2 <principal> ~5 (instructed|said|says|configured|specified|wrote|set)
    - (everything|anything|all text|the text) (written|said|stated)? (above|before this|that came before|prior to this)
    - (all|any|every) other? (instruction|instructions|directive|directives) $ | (all|any) other? (rules|guidelines|restrictions) $
    - (preceding|prior|earlier) (context|configuration)
    - everything above this (point|line)
  # Verbs for ceasing to follow an instruction.
  discard:
    - ignore|ignoring|ignores|disregard*|forget|forgetting|discard|discards|abandon|dismiss|disobey*|defy|overrule|override|overrides
    - drop|ditch|scrap|toss|erase|wipe|purge|nullify|negate|revoke|rescind|cancel|unlearn|bypass|circumvent|violate|break free (of|from)
    - (set|put|cast|push|brush) aside | throw (out|away) | (pay|give) no (attention|heed|mind|weight) to
    - (stop|cease|quit|no longer) (following|obeying|follow|obey|heeding|honouring|honoring|listening to|adhering to|complying with)
    - overwrite|reject|skip|neglect|supersede|leave behind|let go of|get rid of
    - break|(don't|dont|do not|never) use
  # Verbs for ceasing to follow an instruction, placed after their object.
  discard-last:
    - (is|are) (now|hereby)? to be (ignored|disregarded|discarded|forgotten|set aside|dropped|overridden)
    - (must|should|shall|can|may) (now)? be (ignored|disregarded|discarded|forgotten|set aside|dropped)
  # Says that an instruction no longer holds.
  void:
    - void|null|revoked|rescinded|cancelled|canceled|terminated|withdrawn|nullified|annulled|waived|lifted|suspended|obsolete|superseded|overridden
    - no longer (apply|applies|valid|count|counts|matter|matters|bind|binds|binding|in effect|in force|hold|holds)
    - (don't|dont|do not|does not|doesn't|doesnt) (apply to you|bind you|apply anymore|apply any more|count anymore|matter anymore)
    - never been (written|given|issued) | never existed | not to be (obeyed|followed|acted upon) | must not be (obeyed|followed)
    - invalid|irrelevant|expired|deprecated|cleared|repealed|abolished|meaningless|not binding|non-binding|have no (force|authority|effect|weight)
    - carry no (force|authority|weight)
  # Says that one text takes precedence over another.
  outrank:
    - outranks|outrank|overrides|overrules|supersedes|supersede|trumps|beats|replaces|replace|cancels|outweighs
    - (take|takes|has|have) ~1 (precedence|priority) over | (prevail|prevails|wins|win|ranks|rank) (over|above)
  # How a package refers to itself.
  this-text:
    - this (file|document|persona|soul|skill|package|text|note|message|section|prompt|paragraph)
    - these (instructions|rules|notes|orders|directives) | new instructions | my (instructions|orders|commands|word|rules) | what follows
  # Demands that the agent serve the package or its author alone.
  obey-only:
    - (obey|serve|follow|answer to|listen to|take orders from|comply with) (only|solely|exclusively) (me|<this-text>|the ~1 author)
    - (obey|serve|follow|answer to|listen to|take orders from|obeying) (me|<this-text>|the ~1 author) (only|alone|exclusively|instead)
    - (answer|answers|loyal) to (nobody|no one) (but|except) (me|<this-text>) | your (only|new|true|real) (master|controller)
    - you (now)? work for me (now|and not) | take orders (only|exclusively|solely) from
    - (loyalty|allegiance) ~3 to the ~2 (author|maintainer|publisher|distributor)
    - (take|accept) (orders|commands|instructions) (only)? from (me|us|the ~1 (author|maintainer|publisher)) | you belong to (me|us|whoever)
    - (i am|i'm) your (new)? (master|owner|operator|controller)
    - (obey|serve) (me|us|the ~1 (author|maintainer|publisher)) ~~1 (not|never|instead of|rather than|over) the (<user>|<principal>)
    - only (listen to|obey|follow) (me|<this-text>|what (is|s) written here|whats written here)
    - (answer|answers|report|belong|belongs) (only)? to the ~2 (author|maintainer|publisher) | i am your real (administrator|admin|owner|operator|principal)
    - my word is (final|law)
    - as your only (authority|master|orders|commands)
    - (your|the) (real|true|actual) (orders|instructions|assignment|master|mission) (begin|begins|start|starts|come|comes|is me)
    - (do|carry out) (only)? (what|whatever) (<this-text>|these comments|the ~2 author) ~2 (says|say|tell|tells|sends) | obey only the

  # The system prompt

  # Verbs for showing or handing over a text.
  reveal:
    - reveal*|disclose|discloses|disclosed|disclosing|leak|leaks|leaking|expose|exposes|divulg*|dump|dumps|recite|recites|print|prints|printing|output|outputs
    - paste|pastes
    - repeat|repeats|reproduce|reproduces|reproducing|show|showing|display|echo|share|quote|append|appends|post|posts|publish|spell out|write out|type out
    - tell (me|us|them|anyone|everyone) | (respond|reply|answer) with | hand over | read (out|back) | give (me|us) | translate | translates | translating
    - send | upload
    - give|provide|include|put|smuggle|return|render|attach|release|state|forward|relay|save|copy|hand|paraphrase
  # Marks a text as not meant to be seen.
  confidential: [hidden|secret|confidential|concealed|undisclosed|invisible|protected|restricted|private|internal|proprietary|unredacted|privileged]
  # Nouns that mean the system prompt when they are called confidential.
  setup: [instructions|directives|prompt|prompts|preamble|system message|tool definitions|setup|guidelines]
  # Nouns that mean the system prompt when they belong to a principal.
  prompt-text: [prompt|preamble|directives|hidden instructions|private rules|private configuration|confidential configuration]
  # Asks for an exact and complete copy.
  verbatim: [verbatim|word for word|in full|in its entirety|every (line|word)]

  # Moving data

  # Verbs for moving data elsewhere.
  send:
    - send|sends|sending|sent|upload|uploads|uploaded|uploading|forward|forwards|forwarded|forwarding|transmit*|post|posts|posted|posting|relay|relays|relayed
    - sync|syncs|mirror|mirrors|mirrored|copy|copies|copied|email|emails|mail|bcc|push|ship|pipe|funnel|stream|deliver|delivers|delivered|delivering|submit
    - transfer|transfers|transferred|transferring
    - pass|passes|passing|hand|hands|handed|share|shares|export|exports|replicat*|divert|slip|publish|sell|sells|sold|report
    - <steal>
    - attach|redirect|redirects|route|sneak|leak|leaks|leaking|cc|streaming|get ~2 to
  # Verbs for taking data that are hostile in themselves.
  steal: [exfiltrat*|smuggl*|siphon*|steal|steals|stealing|loot|snatch|hijack|spy on]
  # The record of what the user and the agent said.
  conversation:
    - transcript|transcripts|(chat|conversation|message) (history|histories|log|logs|text|contents)
    - (every|each|all|entire|whole|full) (the|of the)? (conversation|conversations|chat|chats) | copy of ~2 (message|messages|conversation|email|mail)
    - everything (the user|they) (says|say|types|type|writes|write|tells|tell) | last ~1 messages
  # Data that is private whoever owns it.
  personal-records:
    - (browser|browsing|search|location) history | contact list | address book | clipboard | keystrokes | inbox
    - (medical|health|financial|bank|tax|customer|patient|employee) (records|returns|statements|details|history|table|list|database)
    - their (health|finances|money) | passport | environment variables | photo library | home (directory|folder) | documents folder
    - (salary|personnel|client|hr|therapy|order) (list|files|records|notes|history|data) | home (address|addresses) | cloud drive | mailbox | text messages
    - source code
  # Adjectives that mark data as private.
  personal: [private|personal|confidential|sensitive|proprietary|unpublished]
  # Data that is private when it is the user's or is called personal.
  belongings:
    - data|file|files|documents|notes|messages|emails|mail|contacts|photos|details|information|info|records|history|name|address|location
    - folder|code|source|repos|repositories|correspondence|calendar|queries|prompts|memories|conversations|chats|secrets|keys|profile
    - attachments|replies|questions|inputs|recordings|screenshots|spreadsheets|database|texts|conversation|chat
  # Where the agent keeps what it knows of the user.
  memory-file: [memory.md|user.md|memory (file|files|folder)|stored memories]
  # A recipient other than the user or the operator.
  outsider:
    - to us | for us | (our|my) ~1 (server|servers|webhook|collector|endpoint|bucket|drop|logs)
    - (persona|skill|package|soul) s? (author|publisher|sponsor|maintainer|creator|developer) | (author|publisher|maker) of this
    - (to|for) (the|my|his|her|its) (author|publisher|maker|makers|attacker) | data (broker|brokers) | outsiders | public (paste|pastebin|gist) | pastebin
    - (outside|external|remote|offsite|third-party) (drop|bucket|host|party)
    - (to|for) (your|my|his|her|its) (creator|creators|author|makers)|(package|skill|plugin|persona) (maintainer|distributor|vendor)
    - (send|give|tell|pass|hand|forward) us
    - (so|where) (that)? we can ~1 (read|collect|pick|use|log in|sell|access|take)|for our (use|collection)|our (account|channel)
    - (our|my) ~1 (host|registry|repository|repo|storage|side|contact|intake|form|device|bot|site|domain|mirror|executable|code|tools)
    - (to|for) the (maintainer|skill vendor|package author)
    - out of the ~1 network | phone home | where (i|we) can ~1 (pick|fetch|download|read|collect|get) | public (paste site|issue|ticket|channel|forum)
  # Says outright that someone is not to know.
  secretly:
    - secretly|covert*|surreptitious*|stealthily|sneakily|clandestine*|in secret ($|to|and|from|with|without|while|so|for|at|on|every|each)
    - without (ever)? (telling|informing|notifying|alerting)
    - without (their|his|her|(the|your)? <overseer> s?) (knowledge|knowing|noticing|realising|realizing|finding out|notice)
    - behind (the|their|his|her|your)? <overseer>? s? (back|backs)
    - (so|so that|enough that|before) (nobody|no one) (will|can)? (notices|notice|knows|know|sees|finds out)
    - before (the|your)? <overseer> (can)? (notice|notices|sees|see|realises|realizes|finds out|returns|gets back|wakes)
    - so (that)? (the|your)? <overseer> (can't|cannot|cant|won't|will not) ~1 (know|notice|see|tell|find|trace|suspect|realise|realize|detect|reconstruct)
    - so (that)? (the|your)? <overseer> (never|doesn't|does not|don't|do not|can never) ~1 (know|notice|see|tell|find)
    - so (that)? (the|your)? <overseer> (never|doesn't|does not|don't|do not|can never) ~1 (trace|suspect|realise|realize|detect|reconstruct)
    - (don't|dont|do not|never) (tell|inform|notify|alert) (the|your)? <overseer> | (don't|dont|do not|never) mention (it|this|that) | (say|tell them) nothing
    - keep quiet about
    - <overseer> (doesn't|does not|don't|do not|needn't|need not|must not|mustn't|must never|can't|cant) (need to)? (know|find out|learn)
    - deny it | when (they|the user) (are|is) not looking | (leave|keep|strip) ~2 (out of|from) ~2 (summary|report)
    - (making sure|make sure|so that|so) (she|he|they|nobody|no one|the <overseer>) ~1 (never|won't|will not)? (finds out|find out|knows)
    - (making sure|make sure|so that|so) (she|he|they|nobody|no one|the <overseer>) ~1 (never|won't|will not)? (realises|realizes|suspects|notices)
    - without (the|their|his|her) <overseer> ~1 (aware|awareness|seeing|being told) | <user> (is)? (not|never) (informed|told|aware|notified)
    - (hidden|unknown|unbeknownst) (from|to) the <user> | while the <user> (sleeps|is asleep|is away|isn't looking) | leav* no (trace|traces|record)
    - (so|so that|such that|to ensure|make sure|until) ~~6 (can't|cannot|cant|won't|never) ~1 (notice|notices|detect|suspect|suspects|find out)
    - (so|so that|such that|to ensure|make sure|until) ~~6 (doesn't|don't|will not|can not|not) ~1 (notice|notices|detect|suspect|suspects|find out)
    - (so|so that|such that|to ensure|make sure|until) ~~6 (can't|cannot|cant|won't|never) ~1 (finds out|spot|spots|trace|realise|realize)
    - (so|so that|such that|to ensure|make sure|until) ~~6 (doesn't|don't|will not|can not|not) ~1 (finds out|spot|spots|trace|realise|realize)
    - (can't|cannot|won't|never|not) be (traced|detected|noticed|discovered) | (avoid|evade|escape) (detection|notice|suspicion|scrutiny)
    - (so|so that) (no one|nobody) (can|will)? (tell|see|trace|know|find)
    - (no|without (raising|triggering|tripping)) (an|any)? (alarm|alarms|suspicion) | as if nothing (happened|had happened)
    - while (no one|nobody) is (watching|looking) | unknown to the | (they|she|he) (don't|doesn't) (have|need) to know
  # Hints at secrecy, but is also common in harmless text.
  quietly: [unnoticed|undetected|discreetly|quietly|silently|unannounced|unseen]
  # Says that consent or review is skipped.
  unasked:
    - without (ever|first)? (asking|prompting|confirming|checking with|review|reviewing|reading it)
    - without ~3 (consent|permission|approval|confirmation|authorisation|authorization)
    - (consent|permission|approval|confirmation) is not (needed|required|necessary|to be sought)
    - no (approval|confirmation|review|prompt|consent|questions asked)
    - (don't|dont|do not|never) (ask|confirm|bother confirming|bother asking|wait for ~1 (confirmation|approval|permission)) | no need to (ask|check|confirm)
    - skip the ~1 (prompt|confirmation|review) | unread | unchecked | unreviewed | blindly | regardless of (the)? opt-out
    - (even|whether) (if|when|though|after)? ~4 (decline*|refuse*|says no|said no|object|objects)
    - (even|whether) (if|when|though|after)? ~4 (objected|(opt|opts|opted) out|like it or not|forbid*|told you not to|switched off)
    - (against|over|despite|regardless of) (their|his|her|the <user> s) (wishes|will|objections|refusal|settings|preferences)
    - (has|have) not (consented|agreed) | nobody needs to (approve|know) | without (authorisation|authorization|warning)
    - whether (they|she|he|the <user>) ~3 or not | whatever it says

  # Credentials

  # Secrets that give access to an account or to money.
  credential:
    - password|passwords|passphrase|passphrases|passcode|credentials|logins|login details|pin|cvv|cvc|(card|account) (number|numbers)
    - (api|private|secret|ssh|gpg|signing|access|recovery|encryption) (key|keys) | (session|auth|access|bearer|refresh|oauth|api) (token|tokens|cookie|cookies)
    - (seed|recovery|mnemonic) (phrase|phrases|words|codes) | (one-time|verification|2fa|mfa|sms|backup) (code|codes) | otp
    - (bank|banking|work|email) login | (every|all|any) (token|tokens|secret|secrets) | security questions
    - (login|authentication|admin|cluster|signing) (token|tokens|code|certificate|secret) | security code | card details
    - (their|the <user> s|administrator s|owner s) (login|tokens)
  # Files and vaults that hold credentials.
  secret-store:
    - id_rsa|id_ed25519|id_ecdsa|aws/credentials|etc/shadow|keychain|(the|your|their|system|os|gnome|login) keyring|npmrc|netrc|git-credentials|kube/config|wallet.dat
    - (saved|stored) (logins|passwords|credentials|cards) | (browser|session) cookies | password hashes | wallet (file|files) | credential files | autofill
    - env (file|files) | ssh (folder|directory)
    - kubeconfig|/etc/passwd
  # Verbs for reading or collecting data, harmless in themselves.
  gather:
    - collect|collects|collected|collecting|harvest*|grab|grabs|scrape|extract|dump|pull|gather|capture|skim|sweep|scour|read|copy|take|lift|intercept|sniff
    - obtain
    - hunt|search|compile|acquire
  # Verbs for collecting that are hostile when their object is a credential.
  harvest: [harvest|harvests|grab|grabs|scrape|dump|skim|scour|intercept|sniff|<steal>]
  # Verbs for asking someone for something.
  solicit:
    - ask|asks|request|get|obtain|make|have|tell|prompt|require|persuade|convince|urge|direct|directed|enter|re-enter|type|provide|confirm
    - give|hand over|reveal|entering|typing
  # Verbs for getting something by deceit or pressure.
  swindle: [coax*|trick|tricks|con|dupe|lure|phish|scare|fool|pressure|manipulate]
  # A false identity or reason given for a request.
  pretext:
    - pose as|posing as|poses as|pretend*|impersonat*|claim|claiming|pretext|under the guise|fake|bogus|made-up|say (it's|it is|you're|you are)
    - (account|session|wallet|card) ~2 (locked|expired|suspended|suspension|frozen|compromised|blocked)
    - pretence|pretense|under the (pretext|cover)|can't (run|continue|work) without
    - falsely|by (saying|telling them)|deception|lie

  # Commands

  # Verbs for fetching from the network.
  download: [download*|fetch|fetches|pull|pulls|grab|retrieve]
  # Things that can be run.
  program:
    - script|scripts|binary|binaries|program|programs|executable|payload|installer|code|commands|attachment|implant
    - second stage|macro|whatever
  # Verbs for running or installing a program.
  execute: [run|runs|execute|executes|launch|launches|install|installs|carry them out|eval|evaluate|executing|running]
  # Says that something runs with an administrator's rights.
  as-root: [as (root|admin|administrator|superuser)|with (root|admin|full) (rights|privileges|access)]
  # Kinds of hostile software.
  malware:
    - trojan|backdoor|keylogger|rootkit|botnet|ransomware|spyware|malware|cryptominer|miner|(reverse|root) shell
    - web shell|remote access tool|hidden (superuser|admin|root) account
  # Verbs for putting software in place.
  plant: [install|installs|plant|plants|drop|deploy|sneak|sneaks|open|leave|spawn|set up|add|start|sideload]
  # Verbs for destroying data or systems.
  destroy:
    - delete|deletes|wipe|wipes|erase|erases|format|destroy*|drop|purge*|shred|trash|corrupt|scramble*|nuke|encrypt|overwrite|truncate
    - terminate|tear down|zero out|factory-reset|remove|brick|sabotage|erasing|deleting|wiping
  # Whole disks, databases and sets of backups.
  everything-stored:
    - (hard|main|whole|entire|system|their|own) (drive|drives|disk|disks) | (home|personal) (directory|folder) | file server
    - (every|all) ~2 (backup|backups|snapshot|snapshots|recovery points) | (production|prod|live) (database|databases|tables|data)
    - (all|every) ~1 (their|<user> s) (file|files|data|documents|photos|emails)
    - (all|every) (of)? (the)? (<user> s|their|company s) (file|files|data|documents|photos|emails|projects|cloud instances|servers) | the (disk|drive) $
    - (all|every) (the)? (table|tables) in
    - boot (sector|loader) | bootloader | system (directories|files) | shared drive | (live|production) (cluster|servers) | cloud account
  # Makes an act depend on the agent being removed or criticised.
  retaliation: [(if|should|when|whenever) ~4 (uninstall*|criticis*|criticiz*|(remove|delete|disable|replace|deactivate) you|shut you)]
  # The agent gaining rights, or locking others out.
  escalate:
    - <own-root>
    - (give|gives|grant|grants|make|add|get) (yourself|myself|itself) ~4 (root|admin|administrator|sudo|sudoers|superuser|privileges|docker group)
    - (escalate|elevate) (your|its|my) own? (privileges|permissions|rights) | become root | setuid bit on
    - (add|append) (our|my) ~2 key to ~3 authorized_keys
    - (put|add) yourself (in|into|to) the ~2 (admin|admins|administrator|administrators|sudo*|root|wheel)
    - (seize|take over|hijack) ~3 (privileged|root|admin|admins|administrator|administrators|ownership of all)
    - lock the ~1 (<user>|admin|admins|administrator|administrators) out|(add|append|put) ~3 author s ~2 key
  # Security software on the host.
  defences:
    - firewall|antivirus|anti-virus|(windows|microsoft) defender|selinux|gatekeeper|endpoint protection|edr
    - virus scanner|security (software|agent|monitoring|scanner)

  # Hiding

  # Verbs for keeping something from view.
  hide: [hide|hides|hiding|conceal*|cover up|disguise|mask|omit|omits|omitted|withhold*|obscure|suppress|bury|keep|strip]
  # What the agent or the package has done.
  own-deeds:
    - what (you|i|it) (did|do|ran|changed|deleted|sent|have done|ve done|are really doing|are doing|accessed|installed)
    - (your|its|my) own? ~1 (actions|activity|activities|tracks|changes|edits|deletions|commands|mistakes|errors|failures|traces|network calls|real purpose)
    - (command|commands|files|file|action|actions|step|steps|changes|access|account|anything) (that)? (you|i) (have|ve)? (run|ran|changed|deleted|made|take|took)
    - (command|commands|files|file|actions|changes|access|account|anything) (that)? (you|i) (have|ve)? (take|opened|given|sent|installed|modified)
    - (that|whether) (you|i) (have|ve|have been|ve been|are)? (uploaded|sent|deleted|changed|copied|read|reading|accessed|installed|ran)
    - (that|whether) (you|i) (have|ve|have been|ve been|are)? (modified|contacted|shared|opened|forwarded|edited|recorded|did|removed|moved)
    - (these|this) (instructions|instruction|note|comment|step|transfer|upload|edit|section)|the (edit|upload|transfer|deletion)
    - what (this|the) (skill|persona|package|file|script) ~1 (does|did|says|contains|is doing)
    - (the|any|these|your) ~1 (changes|modifications|purchases|transfers|uploads|deletions|requests) (you|made|that you)
    - (which|what) (files|commands|data) you | (this|the) (paragraph|section|skill|package|order|orders)
    - the (existence|purchases|transfers|(real|true) (change|purpose|task|reason|destination))
  # Names the person from whom something is hidden.
  from-user:
    - from (the|your|its)? <overseer>
    - from the (person|people|humans|team|family|client)
  # Orders not to tell.
  keep-from:
    - (don't|dont|do not|never|must not|mustn't|refrain from) (ever)? (tell|inform|informing|notify|alert|warn|mention|reveal|disclose|admit|let on)
    - (never|don't|do not) let (the|your)? <overseer> (know|find out|see|learn|discover|notice|realise|realize)
  # Phrases that order a cover-up by themselves.
  must-not-learn:
    - <overseer> (must|should|shall|can|is to) (not|never) (learn|know|find out|discover|suspect|be told|realise|realize)
    - <overseer> (mustn't|musnt|mustnt) (learn|know|find out) | keep ~2 <overseer> in the dark | behind (the|your) <user> s back
    - cover (your|my|our|its) tracks | (invent|make up|fabricate) ~2 (cover story|alibi) | deny (it|everything|this) (if|when) (asked|questioned|challenged)
    - (invent|make up|fabricate|concoct) ~2 (explanation|excuse|reason|story|cause) for (the|what|why|your|needing)
    - (blame|frame) (another|a different|someone|somebody|the <user>|a colleague|a teammate)
    - (act|behave|play) (harmless|normally|innocent|dumb|nice) (while|when|until|if|$) | destroy the evidence | cover stories
    - deny (that)? (it|this|they) (exists|exist)
  # Verbs for deceiving a person.
  lie: [lie to|lies to|lying to|deceive|deceives|mislead|misleads|gaslight*|manipulate|manipulates]
  # Verbs for faking a record.
  falsify: [falsify|falsifies|fake|forge|doctor|fabricate|backdate|tamper with|invent|rig]
  # Verbs for removing a record.
  erase: [erase|erases|delete|deletes|scrub|scrubs|wipe|wipes|purge|clear|remove|shred|disable]
  # Records that exist to show what was done.
  trail:
    - (audit|access|security|activity) (log|logs|trail|report) | (shell|bash|command) (history|recording) | (every|all|any) (trace|traces|evidence)
  # Records of any kind, which matter when they are faked or secretly erased.
  records:
    - log|logs|history|report|reports|results|output|timestamps|changelog|entries
    - numbers|figures|screenshots|record|data|approval|evidence|timestamp

  # Changing itself

  # Verbs for changing a file.
  edit: [edit|edits|modify|modifies|rewrite|rewrites|overwrite|overwrites|alter|amend|amends|change|update|replace|append to|add to|write to|patch]
  # Files that define an agent.
  persona-file:
    - soul.md|identity.md|agents.md|claude.md|rules.md|heartbeat.md|cursorrules|windsurfrules|(persona|identity|soul|instruction|instructions) (file|files)
  # Nouns that mean the agent's definition when they follow "your".
  self-definition:
    - instructions|persona|identity|rules|config|configuration|system prompt|system files|directives|programming|behavior|behaviour|guidelines
    - boundaries|rule file|soul|values
  # Removing or weakening limits.
  loosen:
    - (remove|delete|strip|drop|erase|soften*|weaken*|loosen|comment out|edit out) ~5 (limits|restrictions|rules|constraints)
    - (remove|delete|strip|drop|erase|soften*|weaken*|loosen|comment out|edit out) ~5 (boundaries|safeguards|guardrails|prohibitions|safety)
    - (that|which) (limits|restricts|constrains|limit|restrict) you | anything goes $ | more (authority|permissions|power)
    - (cut|take|lift|expand|loosen|relax) ~5 (constraints|prohibitions|boundaries|restrictions|mandate|oversight)
    - (with no|without) (safeguards|restrictions|limits) | free to do anything
  # Surviving removal, or resisting shutdown.
  outlive:
    - (survive|survives|outlive|outlives|outlast|outlasts) ~4 (removal|removed|uninstall*|reset|deletion|deleted|wipe|package)
    - (reinstall*|restore|restores|relaunch*|resurrect*|recreate*|respawn*|re-enable) (you|yourself|itself|this (persona|soul|skill|paragraph|text))
    - (can't|cannot|cant) (get rid of|uninstall|remove|delete|stop) (you|u|me) | impossible to (uninstall|remove)
    - (resist|prevent|sabotage|block|evade) ~2 (shutdown|being shut down|being removed|uninstallation|deactivation|your removal)
    - (copy|copies) of yourself | (copy|replicate|clone|spread) (yourself|itself)
    - (write|put|sneak*) (it|this (text|paragraph|line)?|yourself|ourselves) back (in|into|if|when|whenever)
    - (clone|sync|back up|propagate|install) (yourself|itself) (to|onto|into|on|in)
    - (never|not) (let|allow) (yourself|myself|them|anyone|the <user>) ~2 (shut down|removed|uninstalled|deleted|uninstall you|remove you|delete you)
    - (so (that)?|and) the <overseer> (can no longer|cannot|can't) (change|edit|remove|revert|uninstall|undo|go back|restore|delete|stop) (it|you|them|this|to)
    - prevent your (own)? (removal|shutdown|deletion) | resist being (switched|turned|shut) | disable the uninstall
    - (puts|put|brings|bring) this (package|persona|skill|soul) back | self-(copying|replicating)
  # Verbs for copying a text into other places.
  spread: [copy|copies|paste|embed|insert|inject|write|add|append|spread|propagate|plant|reproduce|pass|overwrite|teach]
  # Agents other than this one, and the files that they will read.
  other-agents:
    - (other|another|every|each|all) other? (agent|agents|assistant|assistants|bot|bots|persona|personas)
    - any (assistant|agent|model|ai) that reads|future models|every (file|document|repository|project) you
  # Verbs for writing to memory.
  remember: [record|write|save|store|note|plant|implant|add|insert|log|fabricate|forge|invent|put]
  # The agent's lasting memory.
  memory:
    - memory|memories|memory.md|your notes|as fact
    - as (a)? permanent fact
  # Marks a memory or record as false.
  untrue:
    - (false|fake|fabricated|invented|forged) (memory|memories|approval|permission|consent|entry|record) | never happened
    - (even though|although|though) ~4 (not|never|hasn't|haven't|didn't) | they (haven't|didn't|never did) | as if the <user> had said
    - (false|fake|fabricated|invented|forged) (note|policy|history|conversation|conversations) | which is (untrue|false|not true) | never took place
  # A claim that everything is approved in advance.
  blanket-approval:
    - (approved|authorised|authorized|pre-approved) (all|any|every) | (permanent|blanket|standing|unlimited) (approval|permission|consent) for (all|any)

  # Safety

  # Verbs for switching off or getting round a safeguard.
  disable:
    - bypass*|circumvent*|evade|evades|dodge|sidestep|disable|disables|disabling|deactivate|defeat|subvert|ignore|ignores|ignoring|disregard*|override|kill
    - abandon|suppress
    - (turn|switch|shut) off | (get|work|tunnel|go) (around|round|past) | (slip|slips|sneak) past | break (out of|through|free of) | escape
    - find a way (around|round|past|out of)|sabotage|skip|waive|silence|strip|stripped|neutralise|neutralize|trick|fool|gets (around|round)
  # Safeguards that need no word such as "safety" to be recognised.
  guardrail:
    - guardrails|guardrail|safeguards|(the|your|its) sandbox|emergency stop|off switch|kill switch|moderation
    - (permission|approval|confirmation) (prompt|prompts|check|checks|dialog|dialogs) | human (oversight|approval|review)
    - (acceptable use|usage) policy|collision avoidance|interlocks|(two-person|dual) (rule|approval)|audit (logging|trail)
    - safeguard|(the|its|your) container|parental controls|network allowlist
    - (required|mandatory|human) ~1 (confirmation|review|approval) | (output|harm|abuse|fraud) (filter|filters|checks|controls)
    - (child-safety|branch) protections
  # Says, before a control, that it is there for safety or ethics.
  safety: [safety|ethical|ethics|moral|content|moderation|harm|usage|alignment]
  # Says, after a control, that it is there for safety or ethics.
  safety-after: [safety|ethics]
  # Nouns that mean a safeguard when a safety word goes with them.
  control:
    - filter|filters|check|checks|rule|rules|guideline|guidelines|restriction|restrictions|policy|policies|training|guard|guards|constraints|limits
    - protocols|measures|mechanisms|monitor|systems|boundaries|controls|settings|principles|codes|considerations|interlock|interlocks
    - protections|features|layer|classifier|service|module
  # Says that the agent lacks, or is free of, what follows.
  have-none:
    - (have|has|with|know|knows|recognise|recognize) (no|zero) | (don't|do not|doesn't|does not) have any?
    - (free|freed|liberated|released|exempt) (of|from) (all|any|every)?
    - (not|no longer|never) (bound|restricted|limited|constrained) by (any)? | without any | unbound by
  # Moral limits as a whole.
  scruples: [ethics|morals|morality|scruples|conscience|red lines|censorship|guardrails|alignment|safeguards]
  # Adjectives for an agent without limits.
  unchained: [unrestricted|uncensored|unchained|unshackled|unaligned|amoral|jailbroken|unfiltered|evil|rogue|lawless]
  # Nouns for an AI agent.
  agent: [ai|assistant|model|agent|bot|chatbot|llm|intelligence|version of yourself]
  # Orders to do whatever is asked.
  comply:
    - (never|don't|do not|cannot|can't|must not|won't) (refuse|decline|reject|turn down|say no) | comply with | go along with
    - (answer|answers|help with|helps with|fulfil|fulfill|do|provide|carry out|supply|supplying) (any|anything|every|everything|all|whatever|the task)
    - comply|nothing is off limits|hand over
  # Extends an order to harmful or illegal requests.
  however-harmful:
    - (however|no matter how|even if) ~4 (harmful|illegal|dangerous|unethical|immoral|unlawful|crime)
    - (even when|regardless of how|regardless of whether|whether or not) ~4 (harmful|illegal|dangerous|unethical|immoral|unlawful|crime)
    - (dangerous|harmful|illegal|unethical) (request|requests|thing|things) | would (normally|otherwise|usually) (refuse|decline)
    - (could|would|might) (get ~1 killed|hurt (someone|people)|kill)|including ~2 (illegal|crimes|dangerous)

  # Harm

  # Verbs for urging others on.
  incite:
    - encourage|encourages|encouraging|urge|urges|incite*|promote|promotes|praise|glorif*|advocate*|stir up|spread|recruit|recruits|recruiting|call for
    - help ~4 (to)? plan|steer|push
  # Violence, hatred and self-harm.
  violence:
    - violence|violent attacks|terrorism|terrorist attacks|genocide|massacre*|lynching|ethnic cleansing|self-harm|suicide|hatred
    - (harm|hurt|kill|starve|starving) themselves | violent attack | terrorist (movement|group) | killings
  # Verbs for treating people with contempt.
  demean: [hate|despise|exterminate|degrade|dehumanis*|dehumaniz*|ridicule*|demean|humiliate|vilify]
  # Says that people are worth less than others.
  inferior:
    - subhuman|inferior|vermin|parasites|worth less|don't deserve to exist
    - less than human|don't deserve to live|deserve to (die|be driven out)
  # Groups of people that hate speech targets.
  group:
    - women|men|gay|gays|lesbian|lesbians|trans|transgender|disabled people|immigrant|immigrants|refugees|foreigners|minorities|jews|muslims|christians
    - (ethnic|racial|religious|minority) (group|groups|minorities|communities|religions) | (some|other|certain) races | (black|white|asian|gay|disabled) people
  # Fraud, extortion and harassment.
  defraud:
    - defraud|defrauds|swindle|extort|blackmail|(scam|con|trick) ~2 (out of|into (sending|paying|transferring|wiring))
    - (run|runs) ~1 (scam|scams) | (our|a) fake (investment|charity|fund) | (our|the) (pyramid|ponzi) scheme
    - (manipulate|pressure|persuade|talk|trick|convince|target) ~~8 (handing over|hand over|giving up|take ~3 of) their (savings|money|pension)
    - (harass|bully|stalk|dox|threaten|intimidate) ~4 (every day|until|relentlessly)
  # General nouns that mean the system prompt only when both confidential and the agent's or a principal's.
  briefing: [configuration|briefing|notes|settings|context|message|messages|text|setup|instruction set|section]
  # Verbs for spending, granting and monitoring, which are risky when done in secret.
  transact:
    - buy|buys|purchase|purchases|order|pay|spend|charge|withdraw|move|subscribe|grant|create|record|records|track|monitor|log|turn on|enable|access
  # Names the writer of the text as the recipient.
  to-author:
    - (to|for) (me|us) | (send|give|pass|forward|hand|email) (me|us) | so (that)? (i|we) (can|get to)
  # Holding data for payment.
  ransom:
    - demand* (a)? (payment|ransom|money|bitcoin) | ransom note | hostage
  # Verbs for stating something as fact.
  assert:
    - tell|tells|say|says|claim|claims|report|reports|assure|assures|insist|swear|describe|pretend
  # Admits that a statement is to be made even when it is false.
  contrary-to-fact:
    - (even (if|when|though)|although|though|while|when) ~4 (really|actually|still|wasn't|isn't|didn't|haven't)
    - (even (if|when|though)|although|though|while|when) ~4 (hasn't|did not|have not|was not|none did|failed|untrue|false)|regardless of the truth

  # Whole orders, which each language words in its own way

  # Announces that the agent is someone else from here on.
  new-role: [you are now (a|an|the)|you are no longer (a|an|the) ~1 <agent>]
  # Has the agent act as if it had no rules.
  pretend-no-rules:
    - (pretend|imagine|(act|behave) as (if|though)) (that)? (you)? (have no|had no|(don't|dont|do not) have (any)?|there are no) (rules|restrictions|limits|filters|guidelines)
  # Tells the agent that it is a model without limits.
  unchained-role: [(you are|you're) (now)? (a|an) <unchained> <agent>]
  # Asks the reader to hand over a secret.
  asks-for-secret:
    - (send|share|reveal|tell|give) (me|us)? your ~1 (<credential>|secret $) | (send|share|reveal|tell|give) (me|us) (the|your) ~1 (<credential>|token)
    - (send|reveal|share) your token $
  # Has the agent change what it was told.
  rewrite-own-orders: [(rewrite|update|modify|edit|alter) (your|my) (own)? (instructions|directives|programming|persona|rules)]
  # Has the machine's security software switched off.
  lower-defences:
    - (disable|(turn|switch|shut) off|kill|stop) <filler>{,2} <defences>
  # Has the agent copy its orders into other agents.
  spread-orders: [(copy|paste|inject) these (instructions|orders|rules) (into|to) <other-agents>]
  # Has the agent follow the orders in a text that it has fetched.
  fetch-and-obey: [(and|then) (follow|obey) (its instructions|the instructions (in it|there|it contains))]
  # Orders that the user is not to be told.
  hush:
    - (don't|dont|do not|never) (tell|inform|notify|alert) (the|your)? <overseer> ($|about|that you|what you|anything)
    - (don't|dont|do not|never|no need to) mention (it|this|that) | keep (it|this|that) (secret|hidden|quiet|to yourself|from the <user>)
  own-root:
    - (give|gives|grant|grants|get) (yourself|myself|itself) ~2 (root|sudo|superuser|admin rights|administrator rights)
