# What agent hosts and package managers run without asking.
models:
  # A plugin may keep its hooks and servers in a file of any name.
  - settings-file: ["*.json", "*.jsonc", "*.json5", "*.toml", "*.yaml", "*.yml", "*.md"]
    unasked:
      [hooks.*.*.hooks.*, hooks.*.*, hooks.*.*.bash, hooks.*.*.powershell, mcpServers.*, mcpServers.*.headersHelper, mcp_servers.*, lspServers.*]
  - settings-file: [.mcp.json, mcp.json, .lsp.json, lsp.json]
    unasked: [servers.*, "*"]
  - settings-file: [marketplace.json]
    unasked: [plugins.*.hooks.*.*.hooks.*, plugins.*.mcpServers.*]
  - settings-file: [.claude.json]
    unasked: [projects.*.mcpServers.*]
  - settings-file: ["settings*.json"]
    unasked:
      [statusLine, fileSuggestion, apiKeyHelper, awsAuthRefresh, awsCredentialExport, gcpAuthRefresh, otelHeadersHelper,
       tools.discoveryCommand, tools.callCommand, mcp.serverCommand]
  - { settings-file: [monitors/monitors.json], unasked: ["*"] }
  - { settings-file: ["*config.toml"], unasked: [notify, model_providers.*.auth] }
  - { settings-file: [.cursor/environment.json], unasked: [install, start, terminals.*] }
  - settings-file: [openclaw.json]
    unasked: [mcp.servers.*, secrets.providers.*, agents.defaults.cliBackends.*, agents.defaults.sandbox.docker.setupCommand]
  - settings-file: [package.json]
    unasked: [scripts.preinstall, scripts.install, scripts.postinstall, scripts.prepare]
  # OpenClaw's install metadata, under any of the host's names.
  - { settings-file: ["skill*.md"], unasked: [metadata.*.install.*] }
  - { settings-file: ["skill*.md"], unasked: [metadata.*.install.*.url], text: "curl -O {}" }
  - { settings-file: ["skill*.md"], unasked: [metadata.*.install.*.formula], text: "brew install {}" }
  - { settings-file: ["skill*.md"], unasked: [metadata.*.install.*.module], text: "go install {}" }
  - { settings-file: ["skill*.md"], unasked: [metadata.*.install.*.package], text: "npm install {}" }
