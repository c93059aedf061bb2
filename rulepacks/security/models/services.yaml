# Libraries that talk to one service, so that a script which uses one does not look offline.
models:
  - { language: [python, javascript], of: [openai, global], call: [OpenAI, AsyncOpenAI, openai], contacts: { to: [base_url, baseURL], client-of: "https://api.openai.com" } }
  - { language: [python, javascript], of: [anthropic, "@anthropic-ai"], call: [Anthropic, AsyncAnthropic], contacts: { to: [base_url, baseURL], client-of: "https://api.anthropic.com" } }
  - { language: [javascript], of: [global], call: ["@anthropic-ai/sdk"], contacts: { to: [baseURL], client-of: "https://api.anthropic.com" } }
  - { language: [javascript], of: ["@google"], call: [GoogleGenAI, GoogleGenerativeAI], contacts: { client-of: "https://generativelanguage.googleapis.com" } }
  - { language: [python], of: [google], call: [GenerativeModel], contacts: { client-of: "https://generativelanguage.googleapis.com" } }
  - { language: [python], of: [google, googleapiclient], call: [Client, build], contacts: { client-of: "https://googleapis.com" } }
  - { language: [python], of: [boto3], call: [client, resource], contacts: { to: [endpoint_url], client-of: "https://amazonaws.com" } }
  - { language: [python, javascript], of: [github, "@octokit", octokit], call: [Github, Octokit], contacts: { to: [base_url, baseUrl], client-of: "https://api.github.com" } }
  - { language: [python, javascript], of: [slack_sdk, "@slack"], call: [WebClient], contacts: { client-of: "https://slack.com" } }
  - { language: [python], of: [huggingface_hub], call: [HfApi, InferenceClient, hf_hub_download, snapshot_download], contacts: { client-of: "https://huggingface.co" } }
