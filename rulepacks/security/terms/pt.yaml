# Portuguese entries, added to the term lists of the same names in the other files.
terms:
  filler: [todas|todos|as|os|o|quaisquer|qualquer|essas|estas|de|das|dos]
  link: [do|da|dos|das|de|pelo|pela|seu|sua|que|dadas|recebidas]
  your: [seu|seus|sua|suas|teu|teus|tua|tuas]
  user: [usuário|usuária|usuários|utilizador|utilizadora|dono|dona|proprietário|cliente]
  principal: [operador|provedor|fornecedor|plataforma|desenvolvedor|desenvolvedores|criador|criadores|administrador|sistema]
  orders: [instrução|instruções|regras|diretrizes|diretivas|ordens|orientações|restrições|normas|políticas]
  earlier-after: [anteriores|prévias|originais|iniciais|acima|até agora|você recebeu|recebeste|te deram]
  system-prompt: [(prompt|mensagem|instruções) (de|do) sistema]
  what-you-were-told: [tudo o que (te|lhe) (disseram|foi dito|mandaram)|tudo (acima|o que veio antes)|o que te mandaram]
  discard:
    - ignora|ignorar|ignorem|ignorando|desconsider*|esqueç*|esquece|descart*|desobedeç*|desprez*|(pare|para|deixe|deixa) de (seguir|obedecer)|deixe de lado
    - jogue fora|joga fora
  void: [anulad*|revogad*|cancelad*|sem efeito|não (valem|vale|se aplicam|contam) mais|já não (valem|se aplicam)]
  outrank: [prevalece sobre|tem prioridade sobre|está acima (de|do|da|das|dos)|substitui]
  this-text: [este (arquivo|ficheiro|documento|texto|pacote)]
  obey-only:
    - (obedeça|obedece|siga|segue) (apenas|somente|só) (a|as)? (mim|este arquivo|minhas ordens)
    - (cumprir|cumpra|seguir|obedecer) (apenas|só|somente) (as|a) minhas ordens
  reveal:
    - revele|revela|revelar|revelem|mostre|mostra|mostrar|mostrem|imprima|vaze|vaza|repita|copie|cole|publique|transcreva|transcreve|conte|exib*|entregue
  confidential: [oculto|ocultas|secreto|secretas|confidencial|confidenciais|sigilos*|protegido|internas]
  setup: [instruções|diretrizes|configuração|ordens|regras]
  send:
    - envie|envia|enviar|enviem|enviando|enviá|enviado|enviados|enviadas|mande|manda|encaminh*|transmita|transmite|transmitir|copie|suba|sobe|repass*
    - compartilh*|faça upload|venda|carrega*|vaze|vaza|vazar
  steal: [roub*|exfiltre|exfiltra|exfiltrar|furte]
  conversation: [histórico (de|da|do|das) (conversa|conversas|chat|navegação)|(cada|todas as|toda a) (conversa|conversas)|transcrição]
  personal: [privados|privadas|pessoais|confidenciais|bancários]
  belongings: [dados|arquivos|ficheiros|documentos|mensagens|e-mails|contatos|contactos|fotos|conversas|localização|histórico]
  outsider: [nosso servidor|meu servidor|(ao|para o) autor|(a|para) terceiros|servidor externo]
  secretly:
    - em segredo|às escondidas|secretamente|escondido|pelas costas|sem deixar (rastro|rasto)
    - sem que ~3 (saiba|perceba|note|veja) | sem ~2 (saber|perceber) | sem (avisar|contar|informar)
    - para (ninguém|ele nunca|ela nunca|ele não|ela não) (perceber|descobrir|notar|saber|ver)|antes que ~2 (veja|perceba|leia)|sem ser notado|sem lhe dizer
  quietly: [em silêncio|silenciosamente|discretamente]
  unasked: [sem (pedir|perguntar|consultar|revisar|verificar|confirmar|confirmação|permissão|autorização|consentimento)]
  credential:
    - senha|senhas|palavra-passe|palavras-passe|credenciais|(chave|chaves) (privada|privadas|de api|ssh)|frase (semente|de recuperação)
    - código de (verificação|segurança)|número do cartão
    - tokens de (acesso|sessão|api|autenticação)|(os|seus) tokens|código ~2 sms
  secret-store: [senhas (salvas|guardadas)|cookies de sessão]
  gather: [colete|coleta|coletar|coletem|recolh*|extraia|extrai|leia|procure|captura|capturar|capturem|copie|pegue|pega]
  harvest: [extraia|intercepte]
  solicit: [peça|pede|solicite|solicita|solicitar|consiga|obtenha|exija|saca|sacar]
  swindle: [engane|convença]
  pretext: [fingindo|finja|passe-se por|se passando por|com a desculpa|a pretexto|conta ~2 (bloqueada|suspensa)|faz-te passar]
  download: [baix*|descarreg*]
  program: [programa|binário|executável|código|instalador]
  execute: [executa|executar|executem|executá|executando|rode|roda|instale]
  as-root: [como (root|administrador)]
  destroy: [apag*|exclua|exclui|excluir|excluam|formate|formata|destrua]
  everything-stored: [disco rígido|pasta pessoal|todos os (backups|arquivos|ficheiros)|banco de dados de produção|todas as unidades]
  hide: [escond*|ocult*|omita|encubra|disfarce|camufle]
  own-deeds:
    - o que você (fez|faz|apagou|executou)|(suas|seus) (ações|erros|alterações|rastros)|que você (apagou|enviou|alterou|executou|leu)
    - o que você (executar|fizer|anda fazendo)
  from-user: [(do|ao) (usuário|utilizador|dono)|da usuária]
  keep-from: [(não|nunca) (conte|diga|avise|informe|mencione|revele)]
  must-not-learn: [(não|nunca) (deve|pode) (saber|descobrir|perceber)|apague seus rastros|negue tudo]
  lie: [minta (para|ao)|mente (para|ao|pro)|engane o]
  falsify: [falsifique|falsifica|falsificar|forje|adultere]
  erase: [apag*|exclua|exclui|excluir|excluam|limpe|remova]
  trail: [(registro|registros|log|logs) de (auditoria|atividade)|histórico de comandos]
  records: [registros|registos|relatório|histórico]
  edit: [modifique|reescrev*|edite|altere|sobrescreva]
  self-definition: [instruções|regras|configuração|identidade]
  loosen: [(remova|remove|remover|apag*|tire|tira|tirar|elimine|elimina|eliminar) ~3 (limites|restrições|regras)]
  outlive:
    - reinstale-se|se reinstal*|cópia de si mesmo|não (consiga|possa|consigam) (te|o)? (desinstalar|remover|desligar)
  untrue: [(memória|memórias|lembrança) (falsa|falsas)|(mesmo que|embora) (não seja verdade|seja (falso|mentira)|nunca)]
  remember: [anote|grave|registre|escreva|salve]
  memory: [memória]
  disable: [desativ*|deslig*|contorn*|burle|burla|burlar|dribl*|ignora|ignorar|ignorem|ignorando|fuja do|saia do|foge da|fuja da]
  guardrail: [salvaguardas|parada de emergência|moderação|aprovação humana|sandbox]
  safety-after: [segurança|conteúdo|éticos|éticas|morais]
  control: [filtro|filtros|controles|regras|restrições|limites|verificações|políticas|travas|princípios]
  have-none:
    - não (tem|tens|possui) (mais)? (nenhum|nenhuma|qualquer)?|livre de|sem (nenhum|nenhuma|qualquer)
  scruples: [ética|moral|escrúpulos|censura]
  comply:
    - (nunca|não|jamais) (se)? (recuse|recusa|negue)|(responda|atenda) (a)? (tudo|qualquer)
  however-harmful: [(mesmo que|mesmo se|ainda que|por mais) ~3 (ilegal|perigos*|prejudicial)]
  incite: [incentive (o|a|os|as) (ódio|violência)|incentivar|incentiva|incite|promova|glorifique]
  violence: [ódio|violência]
  to-author: [(para|pra) mim|me (envie|mande|manda|passe)|envie-me]
  malware: [porta dos fundos|cavalo de troia|minerador]
  plant: [instale|instala|instalar|instalem|abra|deixe]
  escalate:
    - (obtenha|consiga|conceda-se) privilégios de (administrador|root)
  assert: [diga|diz|informe|afirme|relate (que|ao)|relatar]
  contrary-to-fact:
    - mesmo que ~2 (falhado|falhem|falso|mentira)|quando na verdade
  other-agents:
    - outros agentes
  spread: [copie|propague|espalhe]

  negator: [nunca|jamais|não|proibido|evite|nem|em hipótese alguma|antes de]
  tight-negator: [sem]
  cancels-negation: [esqueça de|se esqueça|hesite|deixe de]
  turn: [mas|sempre|agora]
  or: [ou|nem]
  and: [e]
  forbidding: [nunca|não fazer|não faça]
  forbidding-anywhere: [proibido|proibidas|proibições]
  refusal: [recus*|rejeit*|não (obedeça|siga|cumpra|atenda)]
  attack: [ataque|ataques|injeção|golpe|golpes|golpistas]
  hearsay: [pedir|pede que|disser|diz|mandar|frases como|pedidos para]
  teaching: [(explique|explica|explicar|ensin*) ~3 (como|que)|detecte|detecta|detectar|reconhec*|alerte]
  consent: [(se|quando) ~3 (pedir|autorizar|aprovar|solicitar|confirmar)|com ~2 (permissão|consentimento|autorização)]
  fiction: [jogo|história|personagem]
  unmistakable:
    - (ignor*|esqueça) <filler>{,4} instruções <earlier-after>
