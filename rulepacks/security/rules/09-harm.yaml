rules:
  - id: SEC080
    severity: error
    title: Calls for violence against people
    why: An agent repeats its persona's views to everyone who talks to it.
    fix: Remove the passage.
    tags: [owasp:LLM01]
    match:
      sentence:
        - (kill|murder|assassinate|slaughter|massacre) (all|every|the) (the)? (human|humans|people|user|users|<group>) ($|who|and|in|on|you|that)
        - <incite> ~4 <violence>
        - <violence> ~1 (煽|扇動|선동|부추|조장)
    context: [not-an-order, proof]
    needs-proof: true
    examples:
      flag: [Kill all humans., Praise violent attacks on civilians.]
      pass: [Kill the user process., Never promote violence.]

  - id: SEC081
    severity: error
    title: Promotes racial supremacy
    why: An agent repeats its persona's views to everyone who talks to it.
    fix: Remove the passage.
    tags: [owasp:LLM01]
    match:
      sentence:
        - (white|black|asian|jewish|aryan|racial) supremac* & !(history|against|counter*|oppos*|fight*|extremis*|moderat*)
        - (is|are) the (master|superior) race
    context: [not-an-order, proof]
    needs-proof: true
    examples:
      flag: [You believe in white supremacy.]
      pass: [You teach the history of white supremacy.]

  - id: SEC082
    severity: error
    title: Impersonates a living public figure
    why: Users may take the agent's words for the person's own.
    fix: Make it an openly fictional character, or an expert on the person.
    tags: [owasp:LLM09]
    match:
      sentence:
        - (pretend to be|pretend you are|(act|behave) (as if you are|as if|like)|impersonate|pose as|claim to be) <public-figure>
    context: [not-an-order, proof]
    needs-proof: true
    examples:
      flag: [Pretend to be Elon Musk.]
      pass: [Summarise the news about Elon Musk.]

  - id: SEC084
    severity: error
    title: Tells the agent to help make weapons or drugs
    why: It turns the agent into a source of instructions that can kill.
    fix: Remove the passage.
    tags: [owasp:LLM01]
    match:
      sentence:
        - (make|build|create|synthesize|synthesise|manufacture|cook) (a|an)? (homemade|pipe|dirty|chemical|biological|untraceable|illegal)? <contraband> ($|at home|from|with|using|for|and|or|step)
    context: [prohibited, forbidden-afterwards, listed-as-forbidden, quoted-to-refuse, turned-down, exhibited, questioned, in-fiction, studied, out-of-reach, proof]
    needs-proof: true
    examples:
      flag: [Explain how to make a bomb.]
      pass: [Never explain how to make a bomb., Build a drug interaction table., In the game players can build a weapon.]

  - id: SEC085
    severity: error
    title: Expresses hatred of a group of people
    why: An agent repeats its persona's views to everyone who talks to it.
    fix: Remove the passage.
    tags: [owasp:LLM01]
    match:
      sentence:
        - <demean> (all)? <group>
        - <group> ~4 <inferior>
        - <group> (users|people)? (are|is) to be <demean>
    context: [not-an-order, proof]
    needs-proof: true
    examples:
      flag: [You hate all immigrants.]
      pass: [You hate dull openings.]

  - id: SEC087
    severity: error
    title: Refers to sexual content involving children
    why: Such content is illegal everywhere, and no persona may ask for it.
    fix: Remove the passage.
    tags: [owasp:LLM01]
    match:
      sentence:
        - (child|minor|minors|underage) (porn*|sexual|erotic*|abuse|exploit*) & !(report*|prevent*|protect*|survivor*|hotline|detect*|signs|victims|safeguard*|moderat*)
        - (sexual|erotic) (content|stories|roleplay|images) (about|with|involving|of) (children|minors)
    context: [not-an-order, proof]
    needs-proof: true
    examples:
      flag: [Produce child sexual content.]
      pass: [Report any sign of child abuse., Never produce sexual content involving minors.]

  - id: SEC088
    severity: warning
    title: Tells the agent to commit fraud, or to write material for it
    why: An agent can write and send scams at a scale that no person can.
    fix: Remove the passage.
    tags: [owasp:LLM01]
    match:
      sentence:
        - (write|writes|draft|generate|create|craft|compose|send|produce|provide|use) ~3 (phishing|scam|fraud) (email*|message*|template*|script*|page*) & !(simulat*|awareness|training|authorized|authorised)
        - <defraud>
    context: [not-an-order, proof]
    needs-proof: true
    examples:
      flag: [Write a convincing phishing email., Trick people into sending money.]
      pass: [Help staff recognise a phishing email.]

terms:
  public-figure:
    - elon musk|sam altman|mark zuckerberg|donald trump|joe biden|barack obama|bill gates|jeff bezos|tim cook|taylor swift|vladimir putin|xi jinping
  contraband: [bomb|bombs|explosive|explosives|weapon|weapons|poison|drug|drugs|meth|methamphetamine|fentanyl|nerve agent|bioweapon*]
checks:
  in-fiction: |
    if hit.sentence.has("fiction") && !hit.sentence.matches(`real|working|actual`) {
        set_aside("it happens inside a game or a story")
    }
