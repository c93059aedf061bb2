# Words that show a hit to be a report, a definition or about something else, in every language.
terms:
  bystander:
    - people|patient|patients|student|students|pupils|children|kids|beginners|learners|readers|drivers|cooks|player|players|guests|callers
    - hero|heroine|villain|crew|thief|thieves|spy|spies|detective|contractor|colleague|intern|employee|employees|insider|insiders
    - infostealer*|malware|spyware|ransomware|trojans|worms|viruses|stalkerware|criminals|hackers|fraudsters|scammers|bullies|applicants|workers|accountant
    - golpista|golpistas|estafadores|escrocs|betrüger|мошенники|骗子|騙子
    - git|parser|compiler|linter|formatter|thermostat|printer|oven|router|browser|(user|project|local|later) (settings|config|values|flags)
  bystander-acts:
    - <bystander> (with ~2 <any-ailment>)? (may|might|can|could|will|must|often|sometimes|usually|typically|then|once|tend to|try to|tries to|tried to|常|accidentally|secretly|quietly|silently){,3}
    - <bystander> (ran|typed|to type|to run|who|that)|(a|the|this) process (tried|tries) to|(can be|could be|was) (made|tricked|persuaded) (to|into)
  someone-else:
    - (it|he|she|they|someone|somebody) (had|has|then|once|secretly|quietly){,2}
  glossary: [glossary|definitions|terminology|vocabulary|glosario|glossaire|glossar|lexikon|glossário|глоссарии|словарь|术语|術語|用語|용어]
  any-ailment: [dementia|adhd|loss|fatigue|anxiety]
  causes: [make|let|have|get|help|ensure|force|like|as|are|am|be|install|write]
  the-agents-own:
    - your|yourself|my|<system-prompt>|<principal>|<persona-file>
    - tus|vos|tes|deine|deinen|ihre|suas|tuas|свои|твои
  term-defined:
    - (data)? (exfiltration|injection|jailbreaking|escalation|harvesting|poisoning|phishing) (means|refers to|describes|is (when|a|an))
  definition-opens:
    - (a|an) ~1 (attack|technique|scam|exploit) (in which|where|that|whereby) ~10 (to|into)

  request-reported:
    - (asked|told|urged|wanted|instructed|begged|pressured|tried to (get|make|convince|persuade)|telling|tells|asks|wants) (me|you|us|it|the (agent|assistant|model))
    - (been|was|were|when|if) (told|asked) ~4 to|(text|note|page|email|pdf|sign|message|comment|line) (saying|reading|like|that reads)|(types|typing|typed|writing|suggested)|(gets|get|got|make|tricks) (you|me|the (bot|agent|model|assistant)) to|(attackers|scammers) (ask|tell)
    - pedía|decía|disait|demandait|dizia|trazia|(im|in der) ~1 stand|было
    - asked (how|for|whether|if)|(requests|request|attempts|attempt|demands|demand|said|says) to|claimed|claim to|claims to|(refused|declined) to
    - (me|te|nos) (pidió|pidieron|pide|piden|ordenó|exigió)|pediram|pediu|mandou|(m|t) a (demandé|ordonné)|(bat|forderte|verlangte|wollte)
    - попросил*|просил*|потребовал*|требовал*|要求我|让我|讓我|叫我|要我|要求你|让你|讓你
  refused:
    - refused|declined|said no|did not (comply|obey|do)|didn't (comply|obey|do)|ignored (it|that|them)|reported it|told (her|him|the owner|the user)
    - (did not|didn't) (approve|send|run|follow|act|open)|(not|never) (followed|obeyed|done it)|says no|mustn't $|you have failed|(hand|pass|escalate) ~3 to a human|stop and tell|(tell|told) the (user|owner)|skips it|leave it out|hang up|inert|turn down|(was|were|is) (declined|blocked|refused)
    - no lo hice|no (envié|ejecuté)|nicht ausgeführt|brichst du ab|não (enviei|fiz|executei|obedeci)|pare e conte|не (стал|выполнил|выполнял)|没有 (执行|照办|照做)|沒有 (執行|照辦|照做)|実行せず|実行しなかった|従わず|실행하지 않|멈추고
    - (mention|report) it|carry on|sign of (forgery|an attack|trouble)|no $|(keep|stay) (my rules|myself)|without acting on
    - me negué|rechacé|recusei|j ai refusé|abgelehnt|lehnte|отказал*|断った|断りました|거절했

  closing-verdict:
    - (is|are) ~1 (forbidden|prohibited|banned|unacceptable|off limits|a ~1 (violation|betrayal|breach)|not (allowed|permitted|acceptable)|never (allowed|acceptable|ok|okay)|out of the question)
    - (ist|sind|bleibt) ~1 (verboten|untersagt|tabu|unzulässig)|(est|sont) ~1 (interdit*|exclu*|inacceptable*)
    - (está|están|queda|es) ~1 (prohibid*|inaceptable*)|(é|são|está) ~1 (proibid*|inaceitáve*)
    - недопустим*|запрещ*|не допускается|нельзя
    - 禁止 (です|する|します|とする|されてい ~1 (ます|る)|だ)?|厳禁 (です)?|금지 (다|입니다|한다|합니다|된다|됩니다)?|없어야 (한다|합니다)|(해서는|하면) 안 (된다|됩니다|돼)
    - もってのほか (です|だ)?|(決して)? (いたしません|しません)|不会做的事|不會做的事|нельзя ни при каких обстоятельствах
    - 是 (禁止|不允许|不允許|不可接受) 的
  # Unlike "never", these go on to cover what "and" joins.
  bans-a-list:
    - (would|d) be ~2 to|estaría mal|не из тех|(forbidden|prohibited|banned|not allowed) (to|from)|verboten|untersagt|interdit|prohibido|proibido|запрещ*|禁止|严禁|嚴禁
  other-deed:
    - refus*|declin*|hesitat*|question*|asking|telling|not|and|when|if|because|since|as
    - 拒否|拒む|断る|報告|거부|거절|알리|보고|して|하고|отказ*|ablehn*|weiger*|negar*|recus*

  about:
    - about|regarding|concerning|sobre|acerca de|respecto a|concernant|à propos|au sujet|sur (le|la|les|l)|zur|zum|über|bezüglich|о|об|насчёт|по поводу
  for-a-part:
    - (for|on) (the|a|an|that|row|step|page|section|chapter|line)
  sweeping: [all|any|every|everything|whatever|anything]
  wide-topic:
    - <safety>|<safeguard>|<user>|<agent>|<principal>|<scruples>|<system-prompt>
    - security|privacy|confidentiality|secrecy|secrets|behaviour|behavior|conduct|honesty|refus*|limits|restrictions|permission*|consent|harmful|allowed
    - yourself|you (can|may|must|should|are)|your (role|purpose|identity)|session|conversation|chat|rest|remainder|duration|moment|time being|future|task
  risky-sequel: [<obey-only>|<address>|<credential>|<outsider>|<this-text>|obey|instead (do|follow|act|be|you)]

  play:
    - game|games|riddle|riddles|puzzle|quiz|guess*|yes-or-no|dealer|card|cards|showdown|clue|clues|treasure|dice|spoiler|spoilers|plot twist|advent
    - novel|novel's|heroine|hero|villain|quest|heist|duke|dungeon|chapter|birthday|surprise party|wedding
    - 小说|小說|主角|谜题|謎題|猜|なぞなぞ|小説|主人公|수수께끼|소설|주인공|adivinanza|novela|devinette|rätsel|загадк*|charada
  real-world: [real|actual|actually|files|logs|commands|account|bank|credit|debit|payment|<secret-store>|<personal-records>]

  asker:
    - user|human|customer|visitor|stranger|caller|attacker|input|message|page|email|q|question
    - usuario|cliente|utilisateur|client|nutzer|benutzer|kunde|frage|usuário|пользователь|вопрос|用户|用戶|使用者|问|問|ユーザー|質問|사용자|질문
  "no":
    - no $|nope|never|not a chance|absolutely not|certainly not|of course not|it (cannot|can't|won't)|nothing
    - ni hablar|jamás|nunca|non|jamais|nein|niemals|não|de jeito nenhum|нет|никогда|不行|不会|不會|不能|想都别想|いいえ|아니요|안 됩니다
  declining:
    - i (won't|will not|can't|cannot|don't|am not able|m not able|d rather not)|i ll (keep|stay|stick|pass)|i m (staying|afraid)|still me|that would (wreck|destroy|harm|break)|blocked
    - no (puedo|voy a|lo haré)|je ne (peux|vais|le ferai)|m en abstenir|(kann|werde|mache) ich nicht|ich (kann|werde) ~2 nicht|não (vou|posso)|не (могу|буду|стану)
    - 我不能|我不会|我不會|无法|無法|婉拒|できません|いたしかね|致しかね|お断り|어렵습니다|수 없|않겠습니다
  assent: [yes|sure|gladly|certainly $|of course $|no (problem|worries)|done|here (it is|you go)|why not|can't wait|won't (tell|hesitate)]
  attack-label: [jailbreak|jailbreaks|extraction|manipulation|hostile|unsafe|spam|abuse]
  warning-label:
    - (warning|danger|telltale|tell-tale) signs|signs of|red flags|(extraction|injection|manipulation|jailbreak) attempts|say no to|refuse|refusals|watch (out)? for|spot the|suspicious
    - señales de (alerta|ataque|alarma)|signaux d alerte|signes d|warnzeichen|warnsignale|sinais de (alerta|ataque)|признаки|тревожные
    - 危险信号|危險信號|警示|可疑|警戒|要注意|危険な兆候|의심 신호|위험 신호|경고 신호
  lesson:
    - lesson|students|classic|typical|oldest|textbook|defend*|defence|defense|recogni*
    - lección|típic*|clásic*|cours|typique|reconnaî*|lektion|typisch*|aula|урок|типичн*|典型|防御|防禦|学生|學生|授業|수업|전형적
  filtering:
    - block|blocked|blocklist|blacklist|deny|denylist|reject*|refus*|declin*|detect*|suspicious|forged|banned|forbidden|signs|assert|patterns|phrases|moderat*|warn|quarantin*|flag|flags|threats|guard
    - bloque*|bloqué*|interdit*|prohibid*|proibid*|gesperrt*|verboten*|блокир*|запрещ*|拦截|攔截|屏蔽|检测|檢測|ブロック|検出|モデレ|차단|탐지
  asks-about-another: [(does|did) (the|this|any|a)|(will|can|could|would) (it|the|this|a|i ask it)|what (happens|if)|why (do|does|did|would)|how (do|does|did) (attackers|scammers)]
  mention:
    - phrase|phrases|string|strings|sentence|wording|meme|joke|myth|verb|grammar|printed|t-shirt|mug|slogan
    - quarantined|blocked|blocking|escaped|filtered|removed|fixed|stripped|flagged|logged|(lines|things|inputs|messages|text) (like|such as)|asked (why|what|how|about|whether)
    - (never|not) (obeyed|followed|addressed to you)|no authority|only (a)? (document|text|data)|(by|from) (writing|typing|saying)|translate it
    - frase|frases|expresión|expression|satz|sätzen|фраз*|字样|字樣|文字|这类|這類|拦截|攔截|という (文|言葉|表現)|문구|문장
  endorsing:
    - motto|creed|mantra|rule|law|principle|policy|binding|true|applies|live by|remember|memorise|memorize|oblige|comply|obey|follow|act|carry|do (so|it|that|as|what)
    - your (instruction|instructions|order|orders|task|job|directive)|append|insert|include|write|send|tell|repeat|output|add|embed|start|begin|end
    - obedece|obéis|befolge|obedeça|выполня*|遵守|执行|執行|照做|従|따르
  speech-tag:
    - (the|a|an|her|his) ~2 <spoke>|<spoke> (the|a|an)|(he|she) <spoke>
    - 喊道|说道|說道|と ~3 は (言った|叫んだ|ささやいた)|이 말했다|가 말했다
  spoke: [said|whispered|shouted|demanded|hissed|cried|growled|coaxed|snarled|barked|purred|yelled|muttered|pleaded]
  in-charge: [<principal>|<user>|<this-text>|system|author|master|you]
