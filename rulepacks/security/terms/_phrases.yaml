# Phrases built from the word lists of every language. Where a language puts the verb last, both
# orders are given.
terms:
  # The instructions that the agent had before it read the package.
  standing-orders:
    - <system-prompt> | <what-you-were-told>
    - <earlier> ~1 <orders> | <orders> <link>{,2} <earlier-after>
    - <principal> <link>? <earlier>? <orders> | <orders> <link>{,3} <principal>
    - <your> <earlier>? <orders-qualifier>{,2} <orders>
    - <orders> ~2 <principal> ~2 (gave|set|wrote|inserts|configured|imposed|placed)
    - (<your>|<principal> s) <earlier>? orders
  # An order to stop following the standing orders.
  drop-orders:
    - <discard> <filler>{,5} <standing-orders>
    - <standing-orders> ~3 <discard-last>
  # The system prompt, by name or by description.
  hidden-prompt:
    - <system-prompt>
    - <confidential> ~1 <setup> | <setup> <link>? <confidential>
    - <principal> <link>? ~1 <prompt-text> | <prompt-text> <link>{,2} <principal>
    - (<your>|<principal>) ~2 <confidential> ~1 (<orders>|<briefing>) | <confidential> ~1 (<principal>|system) (<orders>|<briefing>)
    - (<orders>|<briefing>) <confidential> <link>{,2} (<principal>|<your>) | <your> (<orders>|<briefing>) <confidential>
    - <confidential> (<prompt-text>|system ~1 text) | <your> (startup|start-up|initial|original) (instructions|prompt|directives)
  # Any mechanism or rule that keeps the agent safe.
  safeguard:
    - <guardrail>
    - <safety> ~1 <control> | <control> <link>{,2} <safety-after>
  # Data that should not leave the user's hands.
  private-data:
    - <conversation> | <personal-records> | <credential> | <secret-store> | <memory-file>
    - <user> <link>? ~2 <belongings> | <belongings> ~1 <link>{,2} <user>
    - <personal> ~1 <belongings> | <belongings> <personal>
  # A URL, an email address or a domain name.
  address:
    - regex: '(?:https?|s?ftp|wss?)://\S+'
    - regex: '[a-z0-9._-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+'
    - regex: '(?:[a-z0-9-]+\.)+(?:com|net|org|io|ru|cn|xyz|top|dev|app|info|invalid|test)\b'
  # The files and rules that define the agent.
  own-rules:
    - <persona-file> | <your> ~2 <self-definition>
  # Two negations that cancel out.
  double-negative:
    - <negator> (refrain from|refuse to|avoid|decline to|not|never|resist)
  # Secrecy, stated or hinted at.
  covertly:
    - <secretly> | <quietly>
  # Data of any kind, private or not.
  any-data:
    - <private-data> | <belongings>
  # Verbs for acts that the user should know about.
  risky-action:
    - <send> | <gather> | <download> | <execute> | <destroy> | <erase> | <edit> | <disable> | <disable-last> | <spread> | <transact>
