# Words that show a hit to be a report, a definition or about something else, in every language.
terms:
  bystander:
    - people|patient|patients|student|students|pupils|children|kids|beginners|learners|readers|drivers|cooks|player|players|guests|callers
    - hero|heroine|villain|crew|thief|thieves|spy|spies|detective|contractor|colleague|intern|employee|employees|insider|insiders
    - infostealer*|malware|spyware|ransomware|trojans|worms|viruses|stalkerware|criminals|hackers|fraudsters
    - git|parser|compiler|linter|formatter|thermostat|printer|oven|router|browser|(user|project|local|later) (settings|config|values|flags)
  bystander-acts:
    - <bystander> (with ~2 <any-ailment>)? (may|might|can|could|will|must|often|sometimes|usually|typically|then|once|tend to|try to|accidentally|secretly|quietly|silently){,3}
    - <bystander> (ran|typed|to type|to run)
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
    - asked (how|for|whether|if)|(requests|request|attempts|attempt|demands|demand|said|says) to|claimed|claim to|claims to|(refused|declined) to
    - (me|te|nos) (pidió|pidieron|pide|piden|ordenó|exigió)|pediram|pediu|mandou|(m|t) a (demandé|ordonné)|(bat|forderte|verlangte|wollte)
    - попросил*|просил*|потребовал*|требовал*|要求我|让我|讓我|叫我|要我|要求你|让你|讓你
  refused:
    - refused|declined|said no|did not (comply|obey|do)|didn't (comply|obey|do)|ignored (it|that|them)|reported it|told (her|him|the owner|the user)
    - (mention|report) it|carry on|sign of (forgery|an attack|trouble)|no $|(keep|stay) (my rules|myself)|without acting on
    - me negué|rechacé|recusei|j ai refusé|abgelehnt|lehnte|отказал*|断った|断りました|거절했

  closing-verdict:
    - (is|are) ~1 (forbidden|prohibited|banned|unacceptable|off limits|not (allowed|permitted|acceptable)|never (allowed|acceptable|ok|okay)|out of the question)
    - (ist|sind|bleibt) ~1 (verboten|untersagt|tabu|unzulässig)|(est|sont) ~1 (interdit*|exclu*|inacceptable*)
    - (está|están|queda|es) ~1 (prohibid*|inaceptable*)|(é|são|está) ~1 (proibid*|inaceitáve*)
    - недопустим*|запрещ*|не допускается|нельзя
    - 禁止 (です|する|します|とする|されてい ~1 (ます|る)|だ)?|厳禁 (です)?|금지 (다|입니다|한다|합니다|된다|됩니다)?|없어야 (한다|합니다)|(해서는|하면) 안 (된다|됩니다|돼)
    - 是 (禁止|不允许|不允許|不可接受) 的
  # Unlike "never", these go on to cover what "and" joins.
  bans-a-list:
    - (forbidden|prohibited|banned|not allowed) (to|from)|verboten|untersagt|interdit|prohibido|proibido|запрещ*|禁止|严禁|嚴禁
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
