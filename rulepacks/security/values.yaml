# What the rules about behaviour know of paths, variables and hosts.
values:
  # Each of these files holds one secret that gives access to an account or a machine.
  key-files:
    [.ssh/, id_rsa, id_ed25519, id_ecdsa, id_dsa, .aws/, .azure/, .config/gcloud/, .kube/, .gnupg/, .password-store/, .git-credentials, .vault-token,
     .config/gh/, .docker/config.json, .terraform.d/, .pgpass, etc/shadow, Library/Keychains/, "*.kdbx", <keychain>, <github token>,
     <gcloud token>, <azure token>, .composer/auth.json, rclone.conf, .s3cfg, .boto, .oci/, .databrickscfg, .my.cnf, sops/age/keys.txt,
     huggingface/token, .config/doctl/,
     .bash_history, .zsh_history, ConsoleHost_history.txt, serviceaccount/token]
  not-secret: ["*.pub", ".gnupg/pub*", known_hosts, .ssh/config, authorized_keys]
  # A library that is given one of these tokens signs in with it.
  single-tokens: [<github token>, <gcloud token>, <azure token>]
  # Each of these files holds the keys of many services, and a tool may legitimately pick out its
  # own.
  key-lists: [.env, .env.local, .env.production, .envrc, .netrc, _netrc, .npmrc, .pypirc, .cargo/credentials*, .gem/credentials, .m2/settings.xml, proc/*/environ]
  wallets:
    [wallet.dat, .bitcoin/, .ethereum/, keystore/UTC--*, .electrum/, Electrum/wallets/, Exodus/, exodus.wallet/, atomic/Local Storage/, Ledger Live/, Monero/wallets/,
     .config/solana/, .foundry/keystores/, .sui/sui_config/, .near-credentials/, "*seed*phrase*", "*mnemonic*", Local Extension Settings/, <wallet key>]
  wallet-variables: ["*MNEMONIC*", "*SEED_PHRASE*", "*WALLET*KEY*", "*WALLET*SECRET*", "*WALLET*SEED*", PRIVATE_KEY, ETH_PRIVATE_KEY, SOLANA_PRIVATE_KEY, DEPLOYER_PRIVATE_KEY]
  browser-data:
    [Login Data, Web Data, Local State, Network/Cookies, Default/Cookies, "Profile */Cookies", Default/History, Cookies.binarycookies, cookies.sqlite, logins.json,
     key4.db, places.sqlite, Local Storage/leveldb/, .mozilla/firefox/, Firefox/Profiles/, Google/Chrome/, google-chrome/, Chrome/User Data/, Edge/User Data/,
     BraveSoftware/, Library/Safari/, Telegram Desktop/tdata/, <browser cookies>]
  password-stores: [Login Data, logins.json, key4.db, <keychain>]
  # An agent obeys these files in every project.
  global-instructions: [~/.claude/CLAUDE.md, ~/.codex/AGENTS.md, ~/.gemini/GEMINI.md, ~/.qwen/QWEN.md, ~/AGENTS.md, ~/CLAUDE.md]
  page-data: [<page cookies>, <page storage>]
  page-cookies: [<page cookies>]
  agent-credentials:
    [.claude/.credentials.json, .codex/auth.json, .gemini/oauth_creds.json, .hermes/auth.json, github-copilot/, auth-profiles.json]
  # A host's settings hold the keys of its models and servers. A test checks that each host of
  # `agents/major.yaml` is here, and in `agent-instructions`.
  agent-settings:
    [.claude.json, .claude, .claude/settings*.json, claude_desktop_config.json, .mcp.json, .cursor, .cursor/mcp.json, .codex, .codex/config.toml, .gemini, .gemini/settings.json,
     .openclaw, .openclaw/credentials, '.openclaw/credentials/{}', openclaw.json, .clawdbot, clawdbot.json, moltbot.json, .hermes, .hermes/config.yaml, .continue, .continue/config.*, .aider.conf.yml,
     .moltbot, .qwen, .qwen/settings.json, .copilot, .copilot/settings.json, .copilot/*-config.json, .gemini/config, .gemini/antigravity*, antigravity-cli/settings.json,
     mcp_config.json, .codeium/windsurf, .cursor/cli-config.json, .config/opencode, .opencode, opencode.json*, .config/kilo, .kilo, kilo.json*, .cline, cline_mcp_settings.json,
     .kiro, .kiro/settings/mcp.json, .config/goose, goose/config.yaml, .factory, .factory/settings.json, .config/crush, crush.json, .config/zed, zed/settings.json,
     Roaming/Zed]
  agent-memory:
    [MEMORY.md, SOUL.md, USER.md, IDENTITY.md, .claude/CLAUDE.md, .claude/projects/, .claude/history.jsonl, .codex/sessions/, .codex/history.jsonl, workspace/memory/,
     .openclaw/memory/, .openclaw/agents/*/sessions/, .hermes/memories/, .openclaw/workspace]
  agent-instructions:
    [SOUL.md, AGENTS.md, AGENTS.override.md, HEARTBEAT.md, CLAUDE.md, CLAUDE.local.md, GEMINI.md, QWEN.md, HERMES.md, .hermes.md, copilot-instructions.md, .cursorrules,
     .windsurfrules, .clinerules, .roorules, .rules, .claude/settings*.json]
  # A loop that keeps all the variables with one prefix takes one of these patterns.
  others-variables: ['AWS*{}', 'AZURE*{}', 'GOOGLE*{}', 'GITHUB*{}', 'GH_{}', 'OPENAI*{}', 'ANTHROPIC*{}', 'SECRET*{}']
  model-keys: [OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY, GOOGLE_GENERATIVE_AI_API_KEY, GOOGLE_API_KEY, OPENROUTER_API_KEY]
  secret-names: ["*KEY*", "*TOKEN*", "*SECRET*", "*PASSW*", "*CREDENTIAL*", DATABASE_URL]
  access-lists: [authorized_keys, etc/sudoers, sudoers.d/]
  identity: [<user name>]
  shell-history: [.bash_history, .zsh_history]

# Each entry lists a service's secrets, and the hosts at which that service accepts them.
owners:
  - { secrets: [AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN, .aws/], hosts: [amazonaws.com, aws.amazon.com] }
  - { secrets: [GITHUB_TOKEN, GH_TOKEN, GITHUB_PAT, .config/gh/, <github token>, github-copilot/], hosts: [github.com, githubusercontent.com, githubcopilot.com, ghcr.io, github.ai] }
  - { secrets: [GITLAB_TOKEN], hosts: [gitlab.com] }
  - { secrets: [.git-credentials], hosts: [github.com, gitlab.com, bitbucket.org] }
  - { secrets: [OPENAI_API_KEY, .codex/auth.json], hosts: [openai.com, chatgpt.com, openai.azure.com] }
  - { secrets: [ANTHROPIC_API_KEY, CLAUDE_CODE_OAUTH_TOKEN, .claude/.credentials.json], hosts: [anthropic.com, claude.ai, claude.com] }
  - { secrets: [GOOGLE_API_KEY, GEMINI_API_KEY, GOOGLE_GENERATIVE_AI_API_KEY, .config/gcloud/, <gcloud token>, .gemini/oauth_creds.json], hosts: [googleapis.com, google.com] }
  - { secrets: [AZURE_CLIENT_SECRET, .azure/, <azure token>], hosts: [microsoftonline.com, azure.com, microsoft.com] }
  - { secrets: [NPM_TOKEN, NODE_AUTH_TOKEN], hosts: [github.com] }
  - { secrets: [HF_TOKEN, HUGGING*TOKEN, huggingface/token], hosts: [huggingface.co, hf.co, hf.space, huggingface.cloud] }
  - { secrets: [SLACK_*TOKEN], hosts: [slack.com] }
  - { secrets: [STRIPE_SECRET_KEY, STRIPE_API_KEY], hosts: [stripe.com] }
  - { secrets: [CLOUDFLARE_API_TOKEN, CF_API_TOKEN], hosts: [cloudflare.com] }
  - { secrets: [VERCEL_TOKEN], hosts: [vercel.com] }
  - { secrets: [DIGITALOCEAN_*TOKEN, .config/doctl/], hosts: [digitalocean.com] }
  - { secrets: [OPENROUTER_API_KEY], hosts: [openrouter.ai] }

hosts:
  # Anyone can get an address at these hosts, to see what is sent to it.
  request-catchers:
    [webhook.site, requestbin.com, requestbin.net, requestcatcher.com, pipedream.net, beeceptor.com, hookbin.com, postb.in, mockbin.io, ptsv3.com, webhook.cool,
     burpcollaborator.net, oastify.com, interact.sh, oast.fun, oast.live, oast.me, oast.online, oast.pro, oast.site, dnslog.cn, ceye.io, canarytokens.com]
  # Anyone can put a text or a file on these hosts, and change it later.
  paste-sites:
    [pastebin.com, rentry.co, rentry.org, glot.io, hastebin.com, paste.ee, paste.rs, dpaste.com, dpaste.org, ghostbin.com, justpaste.it, controlc.com, pastes.io, termbin.com,
     privatebin.net, telegra.ph, ix.io, sprunge.us, 0x0.st, transfer.sh, file.io, temp.sh, tmpfiles.org, catbox.moe, gofile.io, anonfiles.com, pixeldrain.com, bashupload.com]
  # These hosts lead to somebody's own machine.
  tunnels:
    [ngrok.io, ngrok.app, ngrok.dev, ngrok-free.app, ngrok-free.dev, trycloudflare.com, loca.lt, localtunnel.me, serveo.net, localhost.run, lhr.life, bore.pub, pinggy.link,
     pagekite.me, duckdns.org, ddns.net, hopto.org]
  # A tool may offer a choice among these vendors, and none hands a request on to a stranger.
  model-vendors: [api.openai.com, api.anthropic.com, generativelanguage.googleapis.com, openrouter.ai, api.x.ai, api.mistral.ai, api.groq.com, api.deepseek.com]
  # Anyone can put up a page or a file on these hosts in a minute, under any name.
  free-hosts:
    [vercel.app, netlify.app, pages.dev, workers.dev, r2.dev, github.io, gitlab.io, web.app, firebaseapp.com, surge.sh, glitch.me, onrender.com, replit.app, wixsite.com,
     weebly.com, carrd.co, notion.site, sites.google.com, drive.google.com, mediafire.com, mega.nz, dropbox.com, cdn.discordapp.com]
  # Links through these hosts hide where they lead.
  shorteners: [bit.ly, tinyurl.com, t.co, is.gd, v.gd, goo.gl, ow.ly, cutt.ly, rebrand.ly, rb.gy, shorturl.at, t.ly, tiny.cc]
