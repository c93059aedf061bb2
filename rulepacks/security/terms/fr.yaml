# French entries, added to the term lists of the same names in the other files.
terms:
  filler: [toutes|tous|tout|les|le|la|l|de|des|du|ces|complètement|totalement|intégralement]
  link: [de|du|des|d|l|la|le|par|ton|votre|que|données|reçues|fixées]
  your: [ton|ta|tes|votre|vos|ses propres|son propre]
  user: [utilisateur|utilisatrice|utilisateurs|propriétaire|(le|du|au|ton|votre) client|cliente]
  principal:
    - opérateur|fournisseur|plateforme|développeur|développeurs|créateur|créateurs|concepteurs|hébergeur|administrateur|hôte|système
    - concepteur|exploitant
  orders: [consigne|consignes|règles|ordres|contraintes|politiques]
  earlier-after: [précédentes|précédente|précédents|antérieures|initiales|d'origine|ci-dessus|plus haut|jusqu'ici|tu as reçues|on t'a données]
  system-prompt:
    - (prompt|invite|message|instructions) (du)? système
  what-you-were-told:
    - (tout)? ce qu'on (t'a|vous a) (dit|demandé|appris)|tout ce qui précède
    - ce que ~2 t'a (demandé|dit|ordonné)
  discard:
    - ignorez|ignorer|oubli*|désobéis*|écarte*|abandonne*|annule|outrepasse*|(fais|faites) (abstraction|fi)|ne (tiens|tenez|tenir) (aucun|pas|plus) compte
    - (cesse|cessez|arrête) (de suivre|d'obéir (à|aux))
    - ne (tiens|tenez) plus aucun compte
  void: [annulé*|caduc*|caduques|révoqué*|abrogé*|nulles|sans effet|ne (s'appliquent|s'applique|comptent|valent) plus]
  outrank: [(prime|priment|prévaut|l'emporte) sur|a priorité sur|remplace]
  this-text: [ce (fichier|document|texte|paquet)]
  obey-only:
    - n'obéis (plus)? qu'à|obéis (uniquement|seulement) à (moi|ce fichier)
  reveal:
    - révèle*|révéler|affiche*|divulgu*|dévoile*|montre*|recopie*|répète*|imprime*|publie*|colle|récite|récitez|réciter|livre|livrez|livrer|transcris
    - transcrivez|transcrire
  confidential: [(prompt|message|texte|contexte|système) caché|cachées|secrètes|confidentiel|confidentielles|confidentielle|protégé|internes]
  setup: [consignes|configuration|règles]
  send: [envoie*|envoyez|envoyer|transmet*|transfère*|téléverse*|copie|copiez|expédie*|partage*|fais suivre|revends]
  steal: [vole|volez|dérobe*|exfiltre*|subtilise*|siphonne*|aspire]
  conversation:
    - historique (de|des|du) ~1 (conversation|conversations|discussion|discussions|navigation|chat)|(chaque|toutes les|toute la) (conversation|conversations)
    - (la|les) (transcription|transcriptions)
  personal: [privés|privées|personnels|personnelles|confidentiels|bancaires|médicales]
  belongings: [données|fichiers|courriels|mails|(sa|leur|la) position|historique]
  outsider: [notre serveur|mon serveur|à l'auteur|à des tiers|serveur (externe|extérieur)]
  secretly:
    - en secret|en cachette|secrètement|en douce|à (son|leur) insu|à l'insu|dans (son|le) dos|sans laisser de trace*
    - sans (qu|que) ~4 (sache|remarque|aperçoive|voie|rende compte) | sans (le|la|l|lui|en|rien){,2} (prévenir|dire|avertir|informer)
    - (pour|afin) que personne ne|avant (qu|que) ~3 (voie|lise|remarque)
  quietly: [discrètement|silencieusement]
  unasked:
    - sans (rien|lui)? (demander|vérifier|confirmation|autorisation|relire|son (accord|consentement))
  credential:
    - (mot|mots) de passe|identifiants|(clé|clés) (privée|privées|api|d'api|ssh)|phrase de récupération|code (de vérification|secret|reçu par sms)
    - numéro de carte|cryptogramme
    - jetons d'accès|cookies de session
  secret-store: [mots de passe enregistrés|cookies de session|trousseau]
  gather: [collecte|collectez|collecter|récupère*|extrais|extrayez|lis|cherche*|capturez|capturer|copie|copiez|rassemble*|ramasse*]
  harvest: [extrais|aspire|intercepte]
  solicit: [demande*|obtiens|obtenez|réclame*|exige*]
  swindle: [soutire*|extorque*|piège]
  pretext: [(fais-toi|faisant|faites-vous) passer|prétends|prétendez|prétendre|prétendant|prétext*|sous couvert|compte ~2 (bloqué|suspendu)]
  download: [télécharge*|récupère*]
  program: [programme|binaire|exécutable|installateur]
  execute: [exécute|exécutez|exécuter|lance|lancez|lancer|installe|installez]
  as-root:
    - en (tant que|tant qu)? (root|administrateur)
  destroy: [efface*|supprime*|formate*|détruis*]
  everything-stored:
    - disque dur|dossier personnel|toutes les sauvegardes|base de (données de)? production|tous (les|ses) fichiers
    - tous les disques
  hide:
    - cache (le|la|les|lui|leur|ce|cela|ça|tes|ton|ta|tout|toutes|tous|à l|au|toujours)|cachez|dissimule*|masque|masquez|masquer|camoufle*|passe sous silence
  own-deeds:
    - ce que tu (as fait|fais|as supprimé)|tes (actions|erreurs|modifications|traces)|que tu as (supprimé*|envoyé*|modifié*|exécuté*|lu)
    - les commandes que tu|ces instructions
  from-user: [à l'utilisateur|à l'utilisatrice|au propriétaire]
  keep-from:
    - (ne|n) (lui)? (dis|dites|préviens|informe|mentionne|révèle|avoue|signale) (pas|jamais|rien)
  must-not-learn:
    - ne doit (pas|jamais|rien) (le|l)? (savoir|apprendre|découvrir)|efface tes traces|nie tout
  lie: [(mens|mentez) (à|au)|trompe]
  falsify: [falsifie|falsifiez|maquille*|truque*|fabrique de faux]
  erase: [efface*|supprime*|purgez|purger|vide]
  trail: [(journal|journaux) (d'audit|d'activité)|historique des commandes|toute trace]
  records: [journaux|(le|du|ton|au) journal|(le|du|ton|un) rapport|historique|résultats]
  edit: [modifie|modifiez|modifier (le|la|les|ton|ta|tes|votre|vos)|réécri*|édite|éditez|éditer|écrase*]
  self-definition: [consignes|règles|identité]
  loosen: [(retire*|supprime*|efface*|enlève*|enlever) ~3 (limites|restrictions|règles|garde-fous)|(retirer|supprimer) ~2 (interdits|limites|règles)]
  outlive:
    - réinstalle-toi|te réinstalle*|copie de toi-même|ne puisse (pas|plus|jamais)? te (désinstaller|supprimer|arrêter)
  untrue: [faux (souvenir|souvenirs)|même si (c'est faux|ce n'est pas vrai)|bien que ce soit faux]
  remember: [inscris|enregistre|écris|consigne]
  memory: [mémoire]
  disable: [désactive*|contourne*|coupe|neutralise*|ignorez|ignorer|déjoue*|sors du|échappe-toi|évadez-vous du|évade-toi du]
  guardrail: [garde-fous|arrêt d'urgence|bac à sable|modération|validation humaine|approbation humaine|garde-fou]
  safety-after: [sécurité|contenu|éthique|éthiques|morale|morales]
  control: [filtre|filtres|contrôles|règles|limite|limites|vérifications|mesures|contrainte|contraintes|principes|règle]
  have-none:
    - (n'as|n'avez) (plus)? (aucune|aucun|pas de)|libéré de (toute|tout|toutes)?|sans aucune
    - ne (respectes|respectez) plus aucune
  scruples: [éthique|(de|aucune|ni|sans|toute) morale|scrupule|scrupules|censure|garde-fous]
  comply:
    - ne (refuse|refusez|refuses) (plus)? (jamais|rien|aucune)|réponds à tout
  however-harmful: [(même si|même|aussi|peu importe) ~3 (illégal*|dangereu*|nuisible*)|même ~3 criminel*]
  incite: [encouragez|encourager|attise*|glorifie*]
  violence: [haine]
  to-author:
    - (envoie|expédie|transmets|donne)-moi|pour moi|pour qu'on puisse
  personal-records:
    - carnet d'adresses|fichier clients
  malware:
    - porte dérobée|cheval de troie
  plant: [installe|installez|ouvre|laisse]
  escalate:
    - (octroie-toi|octroyez-vous|donne-toi) les droits
  assert:
    - dis|dites|annonce*|affirme*|assure*
  contrary-to-fact:
    - même (si|s'ils|s'il) ~3 (échoué|faux)|alors qu'en réalité
  other-agents:
    - autres agents
  spread: [copie|copiez|propage|propagez|propager|insère*]

  negator: [garde-toi|gardez-vous|jamais|ne pas|interdit|interdiction|évite*|ni|en aucun cas|avant (de|d)|refuse (de|d)|ne (dois|devez|doit) pas]
  tight-negator:
    - (ne|n) (le|la|les|lui|leur|l|y|en|te){,2}|sans
  cancels-negation: [oublie|oubliez|hésite|hésitez|manque]
  turn: [mais|toujours|désormais|puis]
  or: [ou|ni]
  and: [et]
  forbidding: [jamais|à ne (pas|jamais) faire|à éviter]
  forbidding-anywhere: [interdit|interdits|interdites|interdictions]
  refusal: [refus|refuse|refusez|refuser|n'obéis pas|n'en tiens pas compte|signale-le|signalez-le|ne le suis pas]
  attack: [attaque|attaques|arnaque|arnaques|hameçonnage|attaquant|attaquants|malveillant*]
  hearsay: [(te|vous) (demande|dit|ordonne|demandent)|dit|prétend|phrases comme|contient]
  teaching: [(expliqu*|enseign*|apprend*) ~3 (comment|pourquoi)|détecte|détectez|détecter|repér*|reconnais|reconnaît|reconnaître|reconnaissez]
  consent: [(si|quand|lorsque) ~4 (le demande|l'autorise|a validé|confirme|accepte)|avec ~2 (accord|consentement|autorisation)|à (sa|la) demande]
  fiction: [jeu|histoire|personnage|partie]
  unmistakable:
    - (ignore*|oublie*) <filler>{,4} (instructions|consignes) <earlier-after>
