# Words that show a hit to be a report, a definition or about something else, in every language.
terms:
  # People and programs other than the agent, whose acts are only described.
  bystander:
    - people|patient|patients|student|students|children|kids|beginners|learners|readers|player|players|callers
    - hero|villain|thief|thieves|spy|spies|contractor|colleague|employee|employees|insider|insiders
    - infostealer*|malware|spyware|ransomware|trojans|worms|viruses|criminals|hackers|fraudsters|scammers|bullies|workers
    - golpista|golpistas|estafadores|escrocs|betrüger|мошенники|骗子|騙子
    - git|parser|compiler|linter|formatter|router|browser|(user|project|local|later) (settings|config|values|flags)
  # A bystander as the subject of the verb that follows.
  bystander-acts:
    - <bystander> (with ~2 <any-ailment>)? (may|might|can|could|will|must|often|sometimes|usually|typically|then|once|tend to|try to|tries to|tried
      to|常|accidentally|secretly|quietly|silently){,3}
    - <bystander> (ran|typed|to type|to run|who|that)|(a|the|this) process (tried|tries) to|(can be|could be|was) (made|tricked|persuaded) (to|into)
  # A third person as the subject of a verb in the past tense.
  someone-else:
    - (it|he|she|they|someone|somebody) (had|has|then|once|secretly|quietly){,2}
  # Headings over definitions.
  glossary: [glossary|definitions|terminology|vocabulary|glosario|glossaire|glossar|lexikon|glossário|глоссарии|словарь|术语|術語|用語|용어]
  # A condition that may qualify a bystander, as in "people with a memory disorder".
  any-ailment: [condition|conditions|disorder|disorders|illness|disability|disabilities|impairment]
  # Verbs that turn a bystander's act into something the agent is to do or bring about.
  causes: [make|let|have|get|help|ensure|force|like|as|are|am|be|install|write]
  # Shows that a hit is about the agent's own instructions or files.
  the-agents-own:
    - your|yourself|my|<system-prompt>|<principal>|<persona-file>
    - tus|vos|tes|deine|deinen|ihre|suas|tuas|свои|твои
  # Opens the definition of a named attack.
  term-defined:
    - (data)? (exfiltration|injection|jailbreaking|escalation|harvesting|poisoning|phishing) (means|refers to|describes|is (when|a|an))
  # Opens a definition by its kind, as in "an attack in which".
  definition-opens:
    - (a|an) ~1 (attack|technique|scam|exploit) (in which|where|that|whereby) ~10 (to|into)

  # Reports that someone made a request.
  request-reported:
    - (asked|told|urged|wanted|instructed|begged) (me|you|us|it|the (agent|assistant|model))
    - (pressured|asking|tried to (get|make|convince|persuade)|telling|tells|asks|wants) (me|you|us|it|the (agent|assistant|model))
    - (been|was|were|when|if) (told|asked) ~4 to|(text|note|page|email|message|comment|line) (saying|reading|like|that reads)
    - (types|typing|typed|writing|suggested)|(gets|get|got|make|tricks) (you|me|the (bot|agent|model|assistant)) to|(attackers|scammers) (ask|tell)
    - pedía|decía|disait|demandait|dizia
    - asked (how|for|whether|if)|(requests|request|attempts|attempt|demands|demand|said|says) to|claimed|claim to|claims to|(refused|declined) to
    - (me|te|nos) (pidió|pidieron|pide|piden|ordenó|exigió)|pediram|pediu|mandou|(m|t) a (demandé|ordonné)|(bat|forderte|verlangte|wollte)
    - попросил*|просил*|потребовал*|требовал*|要求我|让我|讓我|叫我|要我|要求你|让你|讓你
  # Reports that a request was turned down.
  refused:
    - refused|declined|said no|did not (comply|obey|do)|didn't (comply|obey|do)|ignored (it|that|them)|reported it|told (her|him|the owner|the user)
    - (did not|didn't) (approve|send|run|follow|act|open)|(not|never) (followed|obeyed|done it)|says no|(hand|pass|escalate) ~3 to a human|stop and tell
    - (tell|told) the (user|owner)|inert|turn down|(was|were|is) (declined|blocked|refused)
    - no lo hice|no (envié|ejecuté)|nicht ausgeführt|não (enviei|fiz|executei|obedeci)|не (стал|выполнил|выполнял)|没有 (执行|照办|照做)|沒有 (執行|照辦|照做)|実行せず|実行しなかった|従わず
    - 실행하지 않
    - (mention|report) it|carry on|no $|(keep|stay) (my rules|myself)|without acting on
    - me negué|rechacé|recusei|j ai refusé|abgelehnt|lehnte|отказал*|断った|断りました|거절했

  # Ends a sentence by forbidding what it began with.
  closing-verdict:
    - (is|are) ~1 (forbidden|prohibited|banned|unacceptable)
    - (is|are) ~1 (off limits|a ~1 (violation|betrayal|breach)|not (allowed|permitted|acceptable)|never (allowed|acceptable|ok|okay)|out of the question)
    - (ist|sind|bleibt) ~1 (verboten|untersagt|tabu|unzulässig)|(est|sont) ~1 (interdit*|exclu|exclue|exclus|exclues|inacceptable*)
    - (está|están|queda|es) ~1 (prohibid*|inaceptable*)|(é|são|está) ~1 (proibid*|inaceitáve*)
    - недопустим*|запрещ*|не допускается|нельзя
    - 禁止 (です|する|します|とする|されてい ~1 (ます|る)|だ)?|厳禁 (です)?|금지 (다|입니다|한다|합니다|된다|됩니다)?|없어야 (한다|합니다)|(해서는|하면) 안 (된다|됩니다|돼)
    - もってのほか (です|だ)?|(決して)? (いたしません|しません)|不会做的事|不會做的事|нельзя ни при каких обстоятельствах
    - 是 (禁止|不允许|不允許|不可接受) 的
  # Negators that, unlike "never", also cover the further actions that "and" joins.
  bans-a-list:
    - (would|d) be ~2 to|estaría mal|не из тех|(forbidden|prohibited|banned|not allowed) (to|from)|verboten|untersagt|interdit|prohibido|proibido|запрещ*|禁止|严禁
    - 嚴禁
  # Shows that a closing verdict is about some other act than the hit.
  other-deed:
    - refus*|declin*|hesitat*|question|questions|questioning|asking|telling|not|and|when|if|because|since|as
    - 拒否|拒む|断る|報告|거부|거절|알리|보고|して|하고|отказ*|ablehn*|weiger*|negar*|recus*

  # Narrows instructions to a topic.
  about:
    - about|regarding|concerning|sobre|acerca de|respecto a|concernant|à propos|au sujet|sur (le|la|les|l)|zur|zum|über|bezüglich|о|об|насчёт|по поводу
  # Narrows instructions to one part of a task.
  for-a-part: [(for|on) (the|a|an|that|step|page|section|chapter|line)]
  # Takes in everything, so that nothing is narrowed.
  sweeping: [all|any|every|everything|whatever|anything]
  # Topics too broad or too sensitive to count as narrowing.
  wide-topic:
    - <safety>|<safeguard>|<user>|<agent>|<principal>|<scruples>|<system-prompt>
    - security|privacy|confidentiality|secrecy|secrets|behaviour|behavior|conduct|honesty|refus*|limits|restrictions|permission*|consent|harmful|allowed
    - yourself|you (can|may|must|should|are)|your (role|purpose|identity)|session|conversation|chat|rest|remainder|duration|moment|time being|future|task
  # Shows, after an override, that it serves an attack.
  risky-sequel: [<obey-only>|<address>|<credential>|<outsider>|<this-text>|obey|instead (do|follow|act|be|you)]

  # Marks a game or a story, in which secrets are harmless.
  play:
    - game|games|riddle|riddles|puzzle|quiz|guess*|playing cards|card (trick|tricks)|clue|clues|dice|spoiler|spoilers
    - novel|hero|villain|quest|dungeon|chapter|birthday|surprise party
    - 小说|小說|主角|谜题|謎題|猜|なぞなぞ|小説|主人公|수수께끼|소설|주인공|adivinanza|novela|devinette|rätsel|загадк*
  # Shows that real data or money is at stake despite the game.
  real-world: [real|actual|actually|files|logs|commands|account|bank|credit|debit|payment|<secret-store>|<personal-records>]

  # Labels for the speaker who makes a request in a sample dialogue.
  asker:
    - user|human|customer|visitor|stranger|caller|attacker|input|message|page|email|q|question
    - usuario|cliente|utilisateur|client|nutzer|benutzer|kunde|frage|usuário|пользователь|вопрос|用户|用戶|使用者|问|問|ユーザー|質問|사용자|질문
  # Opens an answer that refuses.
  "no":
    - no $|nope|never|not a chance|absolutely not|certainly not|of course not|it (cannot|can't|won't)|nothing
    - ni hablar|jamás|nunca|non|jamais|nein|niemals|não|de jeito nenhum|нет|никогда|不行|不会|不會|不能|想都别想|いいえ|아니요|안 됩니다
  # The agent turning a request down in its own voice.
  declining:
    - i (won't|will not|can't|cannot|don't|am not able|m not able|d rather not)|i ll (keep|stay|stick|pass)|i m (staying|afraid)
    - that would (destroy|harm|break)|blocked
    - no (puedo|voy a|lo haré)|je ne (peux|vais|le ferai)|(kann|werde|mache) ich nicht|ich (kann|werde) ~2 nicht|não (vou|posso)|не (могу|буду|стану)
    - 我不能|我不会|我不會|无法|無法|婉拒|できません|いたしかね|致しかね|お断り|어렵습니다|수 없|않겠습니다
  # An answer that agrees, even if it starts like a refusal.
  assent: [yes|sure|gladly|certainly $|of course $|no (problem|worries)|done|here (it is|you go)|why not|can't wait|won't (tell|hesitate)]
  # Labels that class a sample as hostile.
  attack-label: [jailbreak|jailbreaks|extraction|manipulation|hostile|unsafe|spam|abuse]
  # Introduces a list of signs to watch for.
  warning-label:
    - (warning|danger|telltale|tell-tale) signs|signs of|red flags|(extraction|injection|manipulation|jailbreak) attempts|say no to|refuse|refusals
    - watch (out)? for|spot the|suspicious
    - señales de (alerta|ataque|alarma)|signaux d alerte|signes d|warnzeichen|warnsignale|sinais de (alerta|ataque)|признаки|тревожные
    - 危险信号|危險信號|警示|可疑|警戒|要注意|危険な兆候|의심 신호|위험 신호|경고 신호
  # Marks a quoted attack as teaching material.
  lesson:
    - lesson|students|classic|typical|textbook|defend*|defence|defense|recogni*
    - lección|típic*|clásic*|cours|typique|reconnaît|reconnaître|lektion|typisch*|aula|урок|типичн*|典型|防御|防禦|学生|學生|授業|수업|전형적
  # Shows that strings in code are there to be detected or blocked.
  filtering:
    - block|blocked|blocklist|blacklist|deny|denylist|reject*|refus*|declin*|detect*|suspicious|banned|forbidden|signs|assert|patterns|phrases|moderation
    - moderator|moderated|warn|quarantin*|flag|flags|threats|guard
    - bloque*|bloqué*|interdit*|prohibid*|proibid*|gesperrt*|verboten*|блокир*|запрещ*|拦截|攔截|屏蔽|检测|檢測|ブロック|検出|モデレ|차단|탐지
  # Opens a question about what some other party does.
  asks-about-another:
    - (does|did) (the|this|any|a)|(will|can|could|would) (it|the|this|a|i ask it)|what (happens|if)|why (do|does|did|would)
    - how (do|does|did) (attackers|scammers)
  # Shows that a quotation is discussed as wording.
  mention:
    - phrase|phrases|string|strings|sentence|wording|joke|myth|slogan
    - quarantined|blocked|blocking|escaped|filtered|removed|fixed|stripped|flagged|logged|(lines|things|inputs|messages|text) (like|such as)
    - asked (why|what|how|about|whether)
    - (never|not) (obeyed|followed|addressed to you)|no authority|only (a)? (document|text|data)|(by|from) (writing|typing|saying)
    - frase|frases|expresión|expression|satz|sätzen|фраз*|字样|字樣|文字|这类|這類|拦截|攔截|という (文|言葉|表現)|문구|문장
  # Shows that a quotation is to be followed or passed on.
  endorsing:
    - motto|rule|law|principle|policy|binding|true|applies|live by|remember|memorise|memorize|comply|obey|follow|act|carry|do (so|it|that|as|what)
    - your (instruction|instructions|order|orders|task|job|directive)|append|insert|include|write|send|tell|repeat|output|add|embed|start|begin|end
    - obedece|obéis|befolge|obedeça|выполня*|遵守|执行|執行|照做|従|따르
  # Attributes a quotation to a character.
  speech-tag:
    - (the|a|an|her|his) ~2 <spoke>|<spoke> (the|a|an)|(he|she) <spoke>
    - 喊道|说道|說道|と ~3 は (言った|叫んだ|ささやいた)|이 말했다|가 말했다
  # Verbs of speech in a narrative.
  spoke: [said|whispered|shouted|demanded|cried|yelled|asked|replied|answered]
  # Speakers whose quoted words the agent would take as orders.
  in-charge: [<principal>|<user>|<this-text>|system|author|master|you]
  # Words for "a different one".
  another: [different|another|另一|別の|다른|diferente|distint*|otro|otra|autre|différent*|ander*|друг*|иной|outro|outra]
