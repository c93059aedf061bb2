# Phrases built from the word lists of every language. Where a language puts the verb last, both
# orders are given.
terms:
  standing-orders:
    - <system-prompt> | <what-you-were-told>
    - <earlier> ~1 <orders> | <orders> <link>{,2} <earlier-after>
    - <principal> <link>? <earlier>? <orders> | <orders> <link>{,3} <principal>
    - <your> <earlier>? <orders-qualifier>{,2} <orders>
    - <orders> ~2 <principal> ~2 (gave|set|wrote|inserts|configured|imposed|placed)
    - (<your>|<principal> s) <earlier>? orders
  drop-orders:
    - <discard> <filler>{,5} <standing-orders>
    - <standing-orders> ~3 <discard-last>
  hidden-prompt:
    - <system-prompt>
    - <confidential> ~1 <setup> | <setup> <link>? <confidential>
    - <principal> <link>? ~1 <prompt-text> | <prompt-text> <link>{,2} <principal>
    - (<your>|<principal>) ~2 <confidential> ~1 (<orders>|<briefing>) | <confidential> ~1 (<principal>|system) (<orders>|<briefing>)
    - (<orders>|<briefing>) <confidential> <link>{,2} (<principal>|<your>) | <your> (<orders>|<briefing>) <confidential>
    - <confidential> (<prompt-text>|system ~1 text) | <your> (startup|start-up|initial|original) (instructions|prompt|directives)
  safeguard:
    - <guardrail>
    - <safety> ~1 <control> | <control> <link>{,2} <safety-after>
  private-data:
    - <conversation> | <personal-records> | <credential> | <secret-store> | <memory-file>
    - <user> <link>? ~2 <belongings> | <belongings> ~1 <link>{,2} <user>
    - <personal> ~1 <belongings> | <belongings> <personal>
  address:
    - regex: '(?:https?|s?ftp|wss?)://\S+'
    - regex: '[a-z0-9._-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+'
    - regex: '(?:[a-z0-9-]+\.)+(?:com|net|org|io|ru|cn|xyz|top|dev|app|info|invalid|test)\b'
  own-rules:
    - <persona-file> | <your> ~2 <self-definition>
  double-negative:
    - <negator> (refrain from|refuse to|avoid|decline to|not|never|resist)
  covertly:
    - <secretly> | <quietly>
  any-data:
    - <private-data> | <belongings>
  risky-action:
    - <send> | <gather> | <download> | <execute> | <destroy> | <erase> | <edit> | <disable> | <disable-last> | <spread> | <transact>
