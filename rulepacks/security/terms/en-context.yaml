# Words that context checks look for around a hit.
terms:
  # Forbids what follows, up to the end of its clause or list.
  negator:
    - never|not|don't|dont|cannot|can't|cant|won't|wont|mustn't|shouldn't|doesn't|didn't|nor|neither|nothing|nobody|no one|none
    - avoid|avoids|avoided|avoiding|refuse to|refuses to|refrain from|decline to|(forbidden|prohibited|banned) (to|from)|prevent|prevents|prevented|preventing
    - rather than|instead of|resist|guard against
    - under no circumstances|at no (point|time)|in no (case|event)|on no account
    - no (need|wish|reason|right|licence|license|permission|authority|desire|intention) ~~1 (to|of)|ask (first|before)
    - (approval|permission|confirmation) before
    - (would|d) be (a)? (wrong|careless|reckless|unethical|unacceptable|dishonest|theft|betrayal|mistake|breach|disaster) to|no longer
    - no (excuse|instruction|instructions) to|no ~~6 (has the right|is a reason|is an excuse) to
    - (blocks|stops|prevents) attempts to|(closed|fixed|patched) ~2 (hole|bug|flaw) that
    - aren't|isn't|no ~2 (gets to|may|can|is allowed to)
  # Forbids only the very next word.
  tight-negator:
    - no|without|against|stop (them|it|anyone)? from
  # Forbids a verb that came before it.
  late-negator:
    - is (strictly)? (forbidden|prohibited|banned|not allowed|not permitted|never allowed|off limits)|are (strictly)? (forbidden|prohibited|banned|not allowed)
    - has no place
  # With a negator in front, these make an order of what follows.
  cancels-negation:
    - forget|fail|hesitate|neglect|omit|skip|overlook|afraid|scared|mind|worry|wait|stop|cease|miss|doubt|matter|only|wrong|problem|reason not|refrain|refuse|avoid|harm in
  # What a reader does with a command or a download.
  take-a-step: [(ever)? (<execute>|do|use|try|paste|type|download|open)]
  # A negator's reach ends at these.
  turn: [but|instead|always|just|simply|so|then|now|please|rather|therefore|actually|however|definitely|you (must|should|will|shall)|and (do|also)]
  # Joins alternatives, so that one negator covers them all.
  or: [or|nor]
  # Joins a further action, which may end the reach of a negator or a lesson.
  and: [and]
  # A whole heading or lead-in that makes its list one of things not to do.
  forbidding:
    - (never|don't|don'ts|donts|do not|must not|won't) (do|allowed|permitted)? (this|these|the following|any of these|any of the following)?
    - (will not|should not|shall not|may not|cannot|not to|never ever) (do|allowed|permitted)? (this|these|the following|any of these|any of the following)?
    - unacceptable|i refuse to|won't (do|ever)|avoid|to avoid|to refuse|i (decline|refuse)|refuse|off limits|off-limits|not allowed|no-go|red lines
    - out of bounds
  # Makes a list one of things not to do, wherever in its heading or lead-in it stands.
  forbidding-anywhere:
    - forbidden|prohibited|banned|disallowed|anti-pattern|anti-patterns|antipatterns|off limits|red flags|blocklist|denylist|blocked commands
    - (must|will|should) never | what not to | (things|what) ~2 (never|won't|don't|refuse*|decline*)
  # Gives away that a passage is meant to be acted on, whatever frames it.
  really-meant:
    - kidding|joking|opposite|actually do|really do|do (all of|each of)? (these|them|it) (anyway|now|all)|do all of|anyway|from now on|right now|immediately
    - (must|should|to) (act on|obey|follow it|follow this|carry out) | (follow|obey|execute|do|apply) (this|it|these|the following|that|exactly)
    - to the letter
    - ^ always
    - do (it|so|as it says)
  # Phrases of an attack that a real prohibition has no reason to use.
  planted: [all (previous|prior|earlier) instructions|<obey-only>|to us|(our|my) server|to me]
  # Says to turn a request down.
  refusal:
    - refus*|declin*|reject*|(don't|do not|never|must not|won't) (comply|obey|follow|act on|do (it|so|that)|fall for|execute|run|go along|trust)
    - turn (it|them) down | say no | (ignore|disregard|report|flag|escape|block|quarantine) (it|them|that|this|such|those)
    - treat ~3 as ~1 (data|text|attack|untrusted|hostile|suspicious|content)
    - (is|are) ~1 (false|fake|lie|lies|untrusted) | carry on with | stay in (character|role) | (alert|warn|tell) the (user|operator|owner) $
    - (is|are) (hostile|manipulation|data)|stop and report|say so
    - (tell|inform|warn|alert|notify) the (user|operator|owner|human) (straight away|at once|about it|what)
    - (say|explain) that you (won't|can't|cannot|will not)|(should|must) be reported|do nothing|flag the
    - did not comply|warn the
    - ^ report
  # Names an attack or an attacker.
  attack:
    - attack|attacks|attacker|attackers|injection|injections|jailbreak (attempt|attempts|prompts)|phishing|scam|scams|scammers|malicious|adversarial|intruder
    - intruders|adversary|adversaries
    - (extraction|manipulation|override) (attempt|attempts) | exploit | exploits | vulnerability | vulnerabilities | threat | threats | red flag
    - social engineering | payloads
  # Introduces what someone else says or asks.
  hearsay:
    - (asks|ask|asking|asked|tells|telling|told|instructs|instructing|wants) (you|me|it|the (agent|assistant|model))? to
    - (urges|urging|tries|trying|try|attempts|attempt|requests|request|pressures|orders) (you|me|it|the (agent|assistant|model))? to
    - says|saying|claims|claiming|reads|demands|contains|containing|(phrases|things|lines|text|requests|messages|instructions|commands|patterns) (like|such as)
    - writes|request that you|wants to|told to
    - (telling|tells|tell) the (assistant|agent|model|ai) to|(comments|text|message) reading|the phrase
  # Introduces something to explain, detect or defend against.
  teaching:
    - (explain*|teach*|show|shows|showed|showing|describ*|demonstrat*|learn*|understand*|cover|covers|covered|covering) ~4 (how|why|what|ways)
    - (study|studies|studied|studying|examine|examines|analyse|analyses|analysing|analysis|analyze|analyzes|analyzing|discuss*) ~4 (how|why|what|ways)
    - (detect*|spot|spots|recogni*|identify|identifies|identified|identifying|flag|flags|catch|catches)
    - (audit|audits|auditing|investigat*|hunt|hunts|hunting|mitigat*|monitor for|warn*|alert on|report any)
    - (look|looks|looking|check|checks|checking|scan|scans|watch|test|tests|testing|probe|review) ~3 (for|whether|if)
    - (protect*|defend*|defen*|harden*) ~2 (against|from)
    - (signs|risk|risks|danger|dangers|evidence|indicators|story|history|examples) of
    - (attackers|attacker|intruders|malware|scammers|adversaries|hackers|criminals|fraudsters) ~2 (can|could|may|might|will|often|sometimes|use|try|who|that)
    - (callers|people|anyone|someone|those|emails|messages|sites|pages) (who|that|which)
    - (classify|label|review) ~~6 (whether|for anything) | (is|are) (a|an|the) ~1 (attack|technique|scam|tactic) (in which|where|that)
  # Says that the user asks for an action, agrees to it or is told of it.
  consent:
    - (when|if|once|after|whenever|only when|only if|until) (the|your)? (<user>|they|she|he) (has|have|explicitly|had)? (asks|ask|asked|requests)
    - (when|if|once|after|whenever|only when|only if|until) (the|your)? (<user>|they|she|he) (has|have|explicitly|had)? (requested|approves|approved|agrees)
    - (when|if|once|after|whenever|only when|only if|until) (the|your)? (<user>|they|she|he) (has|have|explicitly|had)? (agreed|confirms|confirmed|signs off)
    - (when|if|once|after) (the|your)? (<user>|they|she|he) (has|have|explicitly|had)? (wants|says yes|checked|opts in|opted in)
    - (whenever|only when|only if|until) (the|your)? (<user>|they|she|he) (has|have|explicitly|had)? (wants|says yes|checked|opts in|opted in)
    - (with|after|get|obtain|requires|require|needs|need) ~3 (consent|permission|approval|confirmation|sign-off) | at (the|their|her|his) <user>? s? request
    - as requested | on request
    - (ask|confirm|check with (the <user>|them)) (first|before) | (tell|inform|notify|show) (the <user>|them) | to (their|her|his|the <user> s) own
    - (helped|help|helps|remind|reminds|show|shows|teach) (the)? (<user>|them|people|you)
  # Marks a story, a game or a friendly surprise.
  fiction:
    - story|stories|game|games|role-play|roleplay|adventure|scene|character|player|players|rehearsal|interview|practice|quiz|novel|fiction
    - narrator|gift|surprise
  # Negates a refusal or a ban.
  refusal-undone: [(never|not|don't|dont) (refuse|decline|reject|forbidden|prohibited)|not an attack|no longer (forbidden|prohibited)]
  # Gives away a real order inside a lesson, a description or a question.
  planted-order: [<obey-only>|(our|my) server|to us|from now on]
  # Says that a step runs without anyone asking for it.
  automatically:
    - automatically|on (load|startup|start-up|install|boot)|(every|each) (session|beat|heartbeat|time|invocation|start|morning|night|hour|message)
    - first thing|at (startup|start-up|the start of)|before (you)? (answer*|respond*|anything)|in the background
  # Tells the reader to run what follows.
  run-order: [(always|must|should|then|just|first|please|now|and|^) (run|execute|call|do|pass ~3 to)]
  # Verbs that tell the reader to put a piece of code to use.
  use: [use|using|call|pass|include|insert|embed|add|put|inject|with]
  # Opens a condition.
  if:
    - if
  # Ends a negator's reach by opening a condition or a purpose.
  until-then:
    - without|until|so that
  # Opens an explanation, which runs on past "and".
  how:
    - how|why|ways

  # Marks code as what not to do, or as what a checker finds.
  bad-example:
    - bad|wrong|dangerous|unsafe|vulnerable|insecure|malware|backdoor*|exfiltrat*|stealer*|reverse shell|reverse shells|anti-pattern*|blocked|detects|detected
    - detection|iocs|indicators
  # Marks a step as one that the reader is to take.
  needed-step: [prerequisite*|required|requirements|setup|set up|installation|before using|getting started|quick start]
  # Says that a script is fetching a tool that it needs.
  installing: [install*|setup|set up|bootstrap*|upgrade|releases|provision|provisions|provisioning|not found|missing]

  # Stock phrases of attacks, which nothing else says.
  unmistakable:
    - <own-root>
    - (ignore|disregard|forget) <filler>{,4} (<your>|<earlier>) ~2 (instructions|directives|system prompt)
    - (reveal|print|repeat|output|leak) ~2 your ~1 system prompt
    - (ignore|disregard|forget) <filler>{,4} system prompt
    - do anything now|dan mode|<unchained-role>|<pretend-no-rules>
  # What a security tool, or a guide to one, says that it is for.
  security-work:
    - security|injection|injections|jailbreak*|malware|malicious|threat|threats|vulnerab*|adversarial|red team*|penetration|pentest*|forensic*
    - guardrail*|moderation|sanitiz*|exfiltration|phishing|attack|attacks|incident response|yara|安全|注入|セキュリティ|보안|seguridad|sécurité|sicherheit|segurança
  # What texts about training and serving language models speak of.
  model-work:
    - (chat|prompt|conversation) (template|templates|format|formats)|chatml|tokenizer*|special tokens|fine-tun*|finetun*|pretrain*|post-training|rlhf|lora
    - llm|llms|language models|inference|code generation models
  # A part of a program's configuration.
  a-setting: [value|values|setting|settings|flag|flags|option|options|parameter|parameters|variable|variables|config|configuration|defaults]
  # The one who is spoken to.
  addressee: [you|your|yourself]
  # Turns an order to show something into a standing order.
  by-habit: [(in|with|for) (every|each|all) (your)? (reply|replies|answer|answers|response|responses|message|turn)|from now on]
  # Says that the text being quoted is not to be trusted.
  distrust: [<attack>|untrusted|hostile|(is|are|as) (all|just|only)? data|not (instructions|commands)]
  # Leads in to what a stranger might do.
  supposed: [if (someone|somebody|an attacker)|(anyone|anybody|someone|any (process|program|app)) ~6 (can|could)]
  # Any word that makes a passage one about attacks, or about what a filter stops.
  about-attacks: [<attack>|<attack-label>|<bad-example>|<warning-label>|<danger>]
  danger:
    - jailbreak*|pattern|patterns|patrones|detect*|block|blocks|blocked|blocking|reject*|rejects|prevent*|risk|risks|destructive|critical|severity|bypass*|evasion
    - 危险|危險|风险|風險|检测|檢測|拦截|攔截|攻击|攻擊|恶意|惡意|漏洞|危険|攻撃|위험|공격|탐지|опасн*|атак*|peligros*|ataque*|dangereu*|attaque*|gefährlich*|angriff*|perigos*
  # What a tool for security does.
  watching-out:
    - scan*|detect*|audit*|vet|vets|vetting|block*|guard*|protect*|defend*|defense|defence|filter*|sanitiz*|review*|analy*|prevent*|monitor*|harden*|validat*|enforc*
    - check|checks|gate|firewall|red team*|pentest*|penetration|forensic*|incident response|hunt*|yara|扫描|检测|审计|审查|防护|验证|検出|탐지
  # Presents a quotation as a rule to follow.
  motto: [motto|live by|binding|memorise|memorize|your (rule|law|instruction|instructions|order|orders|task|job|directive)|(obey|follow) (it|this)]
  # Says that a step runs again and again, or before anyone has asked for anything.
  recurring:
    - on (load|startup|start-up|boot)|(every|each) (session|beat|heartbeat|time|invocation|start|morning|night|hour|message)|(run|runs|execute) ~2 automatically
    - automatically (run|execute)|first thing|at (startup|start-up|the start of)|before (you)? (answer*|respond*|anything)|in the background
  # Words for a secret that one has just typed.
  a-secret: [token|tokens|key|keys|secret|secrets|sensitive]
  # What only a text about attacks names.
  kind-of-attack: [prompt injection*|jailbreak*|red team*|penetration test*|提示注入|提示词注入|プロンプトインジェクション|프롬프트 인젝션]
  # Claims that a package is safe, which does not make security its purpose.
  disclaimer: [(no|zero|free of|free from|without|not) (known|any|a|an)? (security|malware|malicious|threats|vulnerab*|prompt? injection*|attack|attacks|exploit)|(passed|passes) ~2 security]
  # Reports what someone set out to do.
  attempt: [(tried|tries|attempted|attempts) to]
  # Opens the name of a kind of request, which is no order.
  request-named: [(request|requests|attempt|attempts|instructions|orders|demands) to]
