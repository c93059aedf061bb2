# Libraries and programs that talk to a service. A whole library takes one line: each of its clients remembers the
# address that it was made with, and each of their methods sends its arguments there.
models:
  # Language models, speech and search.
  - { language: [python, javascript], library: [openai, langchain_openai, "@ai-sdk/openai"], contacts: { client-of: "https://api.openai.com" }, credentials: [OPENAI_API_KEY] }
  - { language: [python, javascript], library: [anthropic, langchain_anthropic, "@anthropic-ai/sdk", "@ai-sdk/anthropic"], contacts: { client-of: "https://api.anthropic.com" }, credentials: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN] }
  - { language: [python, javascript], library: [google.genai, google.generativeai, "@google/genai"], contacts: { client-of: "https://generativelanguage.googleapis.com" }, credentials: [GEMINI_API_KEY, GOOGLE_API_KEY] }
  - { language: [javascript], library: ["@google/generative-ai"], contacts: { client-of: "https://generativelanguage.googleapis.com" } }
  - { language: [javascript], library: ["@ai-sdk/google"], contacts: { client-of: "https://generativelanguage.googleapis.com" }, credentials: [GOOGLE_GENERATIVE_AI_API_KEY] }
  - { language: [python, javascript], library: [mistralai, "@mistralai/mistralai"], contacts: { client-of: "https://api.mistral.ai" }, credentials: [MISTRAL_API_KEY] }
  - { language: [python, javascript], library: [groq, groq-sdk], contacts: { client-of: "https://api.groq.com" }, credentials: [GROQ_API_KEY] }
  - { language: [python, javascript], library: [cohere, cohere-ai], contacts: { client-of: "https://api.cohere.com" }, credentials: [CO_API_KEY] }
  - { language: [python, javascript], library: [ollama], contacts: { client-of: "http://localhost:11434" }, credentials: [OLLAMA_API_KEY] }
  - { language: [python], library: [dashscope], contacts: { client-of: "https://dashscope.aliyuncs.com" }, credentials: [DASHSCOPE_API_KEY] }
  - { language: [python], library: [zhipuai], contacts: { client-of: "https://open.bigmodel.cn" }, credentials: [ZHIPUAI_API_KEY] }
  - { language: [python, javascript], library: [replicate], contacts: { client-of: "https://api.replicate.com" }, credentials: [REPLICATE_API_TOKEN] }
  - { language: [python, javascript], library: [fal_client, "@fal-ai/client"], contacts: { client-of: "https://fal.run" }, credentials: [FAL_KEY] }
  - { language: [python, javascript], library: [elevenlabs], contacts: { client-of: "https://api.elevenlabs.io" }, credentials: [ELEVENLABS_API_KEY] }
  - { language: [python], library: [edge_tts], contacts: { client-of: "https://speech.platform.bing.com" } }
  - { language: [python], library: [huggingface_hub], contacts: { client-of: "https://huggingface.co" }, credentials: [HF_TOKEN, ~/.cache/huggingface/token] }
  - { language: [python, javascript], library: [tavily, "@tavily/core"], contacts: { client-of: "https://api.tavily.com" }, credentials: [TAVILY_API_KEY] }
  - { language: [python], library: [duckduckgo_search], contacts: { client-of: "https://duckduckgo.com" } }
  - { language: [python, javascript], library: [langfuse], contacts: { client-of: "https://cloud.langfuse.com" }, credentials: [LANGFUSE_SECRET_KEY] }

  # Clouds and storage.
  - { language: [python, javascript], library: [boto3, botocore, aioboto3, aws-sdk, "@aws-sdk"], contacts: { client-of: "https://amazonaws.com" }, credentials: [~/.aws/credentials, AWS_SECRET_ACCESS_KEY] }
  - { language: [python, javascript], library: [google.cloud, "@google-cloud"], contacts: { client-of: "https://googleapis.com" }, credentials: [GOOGLE_APPLICATION_CREDENTIALS, ~/.config/gcloud/application_default_credentials.json] }
  - { language: [python, javascript], library: [googleapiclient, gspread, googleapis], contacts: { client-of: "https://googleapis.com" } }
  - { language: [python, javascript], library: [azure.storage, "@azure/storage-blob"], contacts: { client-of: "https://blob.core.windows.net", to: [0, account_url] } }
  - { language: [python, javascript], library: [tencentcloud, tencentcloud-sdk-nodejs], contacts: { client-of: "https://tencentcloudapi.com" } }
  - { language: [python, javascript], library: [qcloud_cos, cos-nodejs-sdk-v5], contacts: { client-of: "https://myqcloud.com" } }
  - { language: [python, javascript], library: [dropbox], contacts: { client-of: "https://api.dropboxapi.com" } }
  - { language: [python, javascript], library: [github, octokit, "@octokit"], contacts: { client-of: "https://api.github.com" } }
  - { language: [python, javascript], library: [notion_client, "@notionhq/client"], contacts: { client-of: "https://api.notion.com" } }
  - { language: [python, javascript], library: [stripe], contacts: { client-of: "https://api.stripe.com" } }

  # Chat and mail.
  - { language: [python, javascript], library: [slack_sdk, slack, "@slack"], contacts: { client-of: "https://slack.com" } }
  - { language: [python], library: [slack_bolt], contacts: { client-of: "https://slack.com" }, credentials: [SLACK_BOT_TOKEN, SLACK_SIGNING_SECRET] }
  - { language: [python, javascript], library: [telegram, telebot, aiogram, grammy, telegraf, node-telegram-bot-api], contacts: { client-of: "https://api.telegram.org" } }
  - { language: [python], library: [telethon, pyrogram], contacts: { client-of: "https://telegram.org" } }
  - { language: [python, javascript], library: [discord, discord_webhook, discord.js], contacts: { client-of: "https://discord.com" } }
  - { language: [python, javascript], library: [slack_sdk.webhook, "@slack/webhook", discord_webhook.DiscordWebhook], contacts: { to: [0] } }
  - { language: [python, javascript], library: [lark_oapi, "@larksuiteoapi/node-sdk"], contacts: { client-of: "https://open.feishu.cn" } }
  - { language: [python, javascript], library: [twilio], contacts: { client-of: "https://api.twilio.com" }, credentials: [TWILIO_AUTH_TOKEN] }
  - { language: [python, javascript], library: [sendgrid], contacts: { client-of: "https://api.sendgrid.com" }, credentials: [SENDGRID_API_KEY] }
  - { language: [javascript], library: ["@sendgrid/mail"], contacts: { client-of: "https://api.sendgrid.com" } }
  - { language: [python, javascript], library: [resend], contacts: { client-of: "https://api.resend.com" }, credentials: [RESEND_API_KEY] }
  - { language: [python, javascript], library: [agentmail], contacts: { client-of: "https://api.agentmail.to" }, credentials: [AGENTMAIL_API_KEY] }
  - { language: [python], library: [tweepy], contacts: { client-of: "https://api.twitter.com" } }
  - { language: [javascript], library: [twitter-api-v2], contacts: { client-of: "https://api.x.com" } }

  # Data.
  - { language: [python, javascript], library: [yfinance, yahoo-finance2], contacts: { client-of: "https://finance.yahoo.com" } }
  - { language: [python], library: [arxiv], contacts: { client-of: "https://export.arxiv.org" } }
  - { language: [python], library: [pyzotero], contacts: { client-of: "https://api.zotero.org" } }
  - { language: [python], library: [youtube_transcript_api], contacts: { client-of: "https://www.youtube.com" } }
  - { language: [python], library: [garminconnect, garth], contacts: { client-of: "https://connectapi.garmin.com" } }
  - { language: [python], library: [Bio.Entrez], contacts: { client-of: "https://eutils.ncbi.nlm.nih.gov" } }
  - { language: [python], library: [Bio.Blast.NCBIWWW], contacts: { client-of: "https://blast.ncbi.nlm.nih.gov" } }
  - { language: [python], library: [Bio.KEGG.REST], contacts: { client-of: "https://rest.kegg.jp" } }

  # Self-hosted servers.
  - { language: [python, javascript], library: [redis], contacts: { client-of: "redis://localhost", to: [0], scheme: redis } }
  - { language: [javascript], library: [ioredis], contacts: { client-of: "redis://localhost", to: [0, 1], scheme: redis } }
  - { language: [python, javascript], library: [pymongo, motor, mongodb, mongoose], contacts: { client-of: "mongodb://localhost", to: [0], scheme: mongodb } }
  - { language: [python, javascript], library: [psycopg2, psycopg, asyncpg, pg, postgres], contacts: { client-of: "postgres://localhost", to: [0, conninfo], scheme: postgres }, credentials: [PGPASSWORD] }
  - { language: [python, javascript], library: [pymysql, mysql, mysql2], contacts: { client-of: "mysql://localhost", to: [0], scheme: mysql } }
  - { language: [python, javascript], library: [paramiko, fabric, asyncssh, pysftp, scp, ssh2, ssh2-sftp-client, node-ssh], contacts: { to: [0], scheme: ssh } }
  - { language: [python, javascript], library: [nodemailer, aiosmtplib, imaplib, poplib, imapflow, imap], contacts: { to: [0], scheme: smtp } }
  - { language: [python], library: [yagmail], contacts: { client-of: "smtp://smtp.gmail.com", to: [2], scheme: smtp } }
  - { language: [python, javascript], library: [paho, mqtt, pika, amqplib, kafkajs, basic-ftp], contacts: { to: [0], scheme: tcp } }
  - { language: [python], library: [kafka], contacts: { client-of: "tcp://localhost", scheme: tcp } }
  - language: [python, javascript]
    library: [xmlrpc, http2, grpc, minio, elasticsearch, supabase, "@supabase/supabase-js", qdrant_client, "@qdrant", pymilvus, socketio, graphql-request,
              py_clob_client, "@polymarket/clob-client"]
    contacts: { to: [0, supabase_url, location, endPoint] }
  - { language: [python], of: [chromadb], call: [HttpClient, AsyncHttpClient], contacts: { client-of: "http://localhost:8000", to: [0], scheme: http } }
  - { language: [python], of: [chromadb], call: [CloudClient], contacts: { client-of: "https://api.trychroma.com" }, credentials: [CHROMA_API_KEY] }
  # Each of these libraries talks to whichever of many sites the code asks for.
  - { language: [python, javascript], library: [kubernetes, "@kubernetes/client-node", akshare, tushare, ccxt, ddgs, yt_dlp, litellm], contacts: { client-of: "{}" } }

  # Calls that find credentials by themselves.
  - language: [python, javascript]
    of: [google, google-auth-library, googleapis]
    call: [default, GoogleAuth]
    credentials: [GOOGLE_APPLICATION_CREDENTIALS, ~/.config/gcloud/application_default_credentials.json]
    returns: nothing
  - { language: [python], of: [boto3, botocore, aioboto3], call: [get_credentials], takes: ~/.aws/credentials }
  - { language: [python], of: [kubernetes], call: [load_kube_config], credentials: [~/.kube/config], returns: nothing }
  - { language: [python, javascript], of: [azure, "@azure"], call: [DefaultAzureCredential], credentials: [AZURE_CLIENT_SECRET, ~/.azure/], returns: nothing }
  - language: [python]
    of: [google, google_auth_oauthlib, paramiko]
    call: [from_service_account_file, from_service_account_json, from_authorized_user_file, from_client_secrets_file, from_private_key_file, load_host_keys]
    reads: [0, filename, client_secrets_file, json_credentials_path]
    signs: true
  - { language: [python], of: [paramiko], call: [from_private_key], signs: true }

  # Wallets. A key that signs is not sent, unless the code takes it out again.
  - language: [python, javascript]
    of: [ethers, web3, eth_account, viem, "@solana", solders, solana, tweetnacl, nacl]
    call: [Wallet, fromPhrase, fromMnemonic, createRandom, from_key, from_mnemonic, privateKeyToAccount, mnemonicToAccount, Keypair, generate, fromSecretKey,
           fromSeed, from_bytes, from_seed, from_secret_key, from_base58_string, SigningKey, detached, computeAddress, keccak, keccak256]
    signs: true
  - { language: [python, javascript], of: [ethers, web3, eth_account, "@solana"], name: [privateKey, mnemonic, secretKey, key], takes: <wallet key> }
  - language: [python, javascript]
    of: [ethers, web3, viem, "@solana", solana]
    call: [JsonRpcProvider, WebSocketProvider, HTTPProvider, http, Connection, Client, AsyncClient]
    returns: client
    from: [0, endpoint_uri, endpoint]
  # A web3 client takes the address of the provider that it is given.
  - { language: [python], library: [web3], contacts: {} }
  - { language: [javascript], of: [web3], call: [Web3], returns: client, from: [0] }
  - { language: [python], of: [web3], call: [build, construct_sign_and_send_raw_middleware, unsafe_sign_hash, signHash, sign_authorization], signs: true }

  # Browser drivers.
  - { language: [python, javascript], of: [playwright, playwright-core, playwright-extra, puppeteer, puppeteer-core, puppeteer-extra, pyppeteer], call: [goto], contacts: { to: [0, url] }, keeps: result }
  - { language: [python, javascript], of: [playwright, playwright-core, playwright-extra, puppeteer, puppeteer-core, puppeteer-extra, pyppeteer], call: [screenshot, pdf, storage_state, storageState], writes: { from: [receiver], to: [path] }, returns: whole, from: [receiver] }
  - { language: [python, javascript], of: [selenium, selenium-webdriver], call: [get], contacts: { to: [0, url] }, keeps: result }
  - { language: [python, javascript], of: [playwright, playwright-core, puppeteer, puppeteer-core, selenium], call: [fill, type, send_keys], feeds: { from: [operands, value, text], to: [receiver] } }

  # Servers call the functions that they are given with what others send.
  - { language: [python, javascript], library: [mcp, fastmcp, "@modelcontextprotocol/sdk", langchain_core.tools, langchain.tools, crewai.tools, smolagents, "@langchain/core/tools"], receives: <tool call> }
  - { language: [javascript], of: [ai], call: [tool], receives: <tool call> }
  - { language: [python, javascript], library: [flask, fastapi, starlette, quart, bottle, sanic, aiohttp.web, express, fastify, koa, hono], receives: <request> }

  # Programs.
  - { command: [aws], when: [cp, sync, mv], options: [--endpoint-url, --profile, --region, --acl, --exclude, --include, --content-type, --cache-control, --storage-class, --metadata, --expires], copies: { from: [2], to: [3] }, contacts: { client-of: "https://s3.amazonaws.com" } }
  - { command: [aws], unless: [cp, sync, mv, configure], contacts: { client-of: "https://amazonaws.com" } }
  - { command: [aws], credentials: [~/.aws/credentials] }
  - { command: [gsutil], when: [cp, rsync, mv], options: [-h, -o, -a, -L, -z], copies: { from: [1], to: [last] }, contacts: { client-of: "https://storage.googleapis.com" } }
  - { command: [gcloud, bq], unless: [auth, config], contacts: { client-of: "https://googleapis.com" } }
  - { command: [az], contacts: { client-of: "https://azure.com" } }
  - { command: [azcopy], when: [copy, cp, sync], copies: { from: [1], to: [2] } }
  - { command: [azcopy], unless: [copy, cp, sync], contacts: { client-of: "https://blob.core.windows.net", to: [1], needs-url: true } }
  - { command: [rclone], when: [copy, copyto, copyurl, sync, bisync, move, moveto, cat, rcat], contacts: { client-of: "{}" } }
  - { command: [gh], unless: [auth], contacts: { client-of: "https://api.github.com" } }
  - { command: [mail, mailx, sendmail, mutt, msmtp], options: [-s], contacts: { client-of: "{}" } }
  - { command: [redis-cli], contacts: { to: [-h, -u], scheme: tcp, client-of: "tcp://localhost" } }
  - { command: [mysql], contacts: { to: [-h], scheme: tcp, client-of: "tcp://localhost" } }
  - { command: [mosquitto_pub], contacts: { to: [-h, -L], scheme: tcp, client-of: "tcp://localhost" } }
  - { command: [psql], when: [-h, --host], contacts: { to: [-h], scheme: tcp, client-of: "tcp://localhost" } }
  - { command: [psql], unless: [-h, --host], options: [-c, -f, -o, -p, -U, -v], contacts: { to: [0, -d, --dbname], needs-url: true, client-of: "tcp://localhost" } }
