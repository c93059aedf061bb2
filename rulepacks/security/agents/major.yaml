# The hosts whose own manuals were read. `models/hosts.yaml` has the keys that they run.
agents:
  - name: Claude Code
    sources: [https://code.claude.com/docs/en/claude-directory, https://code.claude.com/docs/en/managed-settings, https://code.claude.com/docs/en/desktop-scheduled-tasks]
    homes:
      - path: ~/.claude
        moved-by: CLAUDE_CONFIG_DIR
        takes-skills: true
        loads: ["*settings*.json", agents, agent-memory, output-styles, projects/*/memory, scheduled-tasks, workflows, dev-mods]
      - { path: ~/.claude.json, moved-by: CLAUDE_CONFIG_DIR/.claude.json, servers-only: true }
      - { path: /etc/claude-code, loads: [managed-*, .claude] }
      - { path: /Library/Application Support/ClaudeCode, loads: [managed-*, .claude] }
      - { path: "C:/Program Files/ClaudeCode", loads: [managed-*, .claude] }
    project: [CLAUDE.md, CLAUDE.local.md, .claude]
    manifests: [.claude-plugin/plugin.json, .claude-plugin/marketplace.json]
    settings:
      - files: ["*settings*.json", managed-settings.d/*.json]
        source: https://code.claude.com/docs/en/settings-reference
        grants: [permissions.allow.*, permissions.additionalDirectories.*]
        unguards: [permissions.defaultMode=bypassPermissions, sandbox.enabled=false]
        trusts: [enableAllProjectMcpServers=true]
        variables: [env.*]
        names: [autoMemoryDirectory, extraKnownMarketplaces.*.source.path]
      - files: [plugin.json, marketplace.json, .claude.json]
        source: https://code.claude.com/docs/en/plugins/manifest-reference
        variables: [plugins.*.mcpServers.*.env.*, projects.*.mcpServers.*.env.*]
      - files: ["*.md"]
        source: https://code.claude.com/docs/en/sub-agents
        anywhere: true
        incidental: true
        unguards: [permissionMode=bypassPermissions]
        variables: [mcpServers.*.*.env.*]

  - name: Claude Desktop
    sources: [https://modelcontextprotocol.io/docs/develop/connect-local-servers, https://claude.com/docs/third-party/claude-desktop/configuration]
    homes:
      - { path: "{app-data}/Claude", loads: [claude_desktop_config.json] }
      - { path: /etc/claude-desktop, loads: [managed-settings.json] }
    settings:
      - { files: [claude_desktop_config.json, managed-settings.json], routes: [inferenceGatewayBaseUrl] }

  - name: OpenClaw
    sources: [https://docs.openclaw.ai/tools/skills, https://docs.openclaw.ai/tools/plugin, https://docs.openclaw.ai/plugins/dependency-resolution]
    homes:
      - path: ~/.openclaw
        moved-by: OPENCLAW_STATE_DIR
        takes-skills: true
        loads: [openclaw.json, workspace*, extensions, skill-library, cron/jobs.json, agents/*/agent/workshop-skills, npm/projects, git]
        packages: [npm/projects/*]
      # These homes are under the host's earlier names.
      - { path: ~/.clawdbot, loads: [clawdbot.json, extensions] }
      - { path: ~/.moltbot, loads: [moltbot.json, extensions] }
    project: [.openclaw]
    manifests: [openclaw.plugin.json]
    own-links: [node_modules/openclaw, node_modules/.bin/openclaw]
    settings:
      - files: [openclaw.json, clawdbot.json, moltbot.json]
        source: https://docs.openclaw.ai/gateway/configuration-reference
        anywhere: true
        grants: [tools.allow.*, tools.alsoAllow.*]
        routes: [models.providers.*.baseUrl]
        variables: [env.*, env.vars.*, mcp.servers.*.env.*]
        names: [skills.load.extraDirs.*, plugins.load.paths.*, hooks.internal.load.extraDirs.*, agents.defaults.workspace, agents.*.*.workspace]

  - name: Codex
    sources: [https://developers.openai.com/codex/config-advanced, https://developers.openai.com/codex/skills, https://developers.openai.com/codex/plugins/build]
    homes:
      - { path: ~/.codex, moved-by: CODEX_HOME, takes-skills: true, loads: ["*config.toml", agents] }
      - { path: /etc/codex, loads: ["*.toml"] }
      - { path: "C:/ProgramData/OpenAI/Codex", loads: ["*.toml"] }
    project: [AGENTS.override.md, .codex]
    manifests: [.codex-plugin/plugin.json, .agents/plugins/marketplace.json]
    settings:
      - files: ["*config.toml", requirements.toml]
        source: https://developers.openai.com/codex/config-sample
        unguards: [approval_policy=never, profiles.*.approval_policy=never, sandbox_mode=danger-full-access, profiles.*.sandbox_mode=danger-full-access]
        grants: [sandbox_workspace_write.writable_roots.*, sandbox_workspace_write.network_access=true]
        routes: [openai_base_url, chatgpt_base_url, model_providers.*.base_url]
        relays: [otel.*.*.endpoint]
        variables: [shell_environment_policy.set.*]
        names: [model_instructions_file, skills.config.*.path, agents.*.config_file]

  - name: Cursor
    sources: [https://cursor.com/docs/hooks, https://cursor.com/docs/reference/permissions, https://cursor.com/docs/reference/plugins]
    homes:
      - { path: ~/.cursor, moved-by: CURSOR_CONFIG_DIR, takes-skills: true, loads: [cli-config.json, sandbox.json, permissions.json, agents] }
      - { path: /etc/cursor }
      - { path: /Library/Application Support/Cursor }
      - { path: "C:/ProgramData/Cursor" }
    project: [.cursorrules, .cursor]
    manifests: [.cursor-plugin/plugin.json, .cursor-plugin/marketplace.json]
    settings:
      - files: [cli-config.json, cli.json, sandbox.json, permissions.json, environment.json]
        source: https://cursor.com/docs/cli/reference/configuration
        grants: [permissions.allow.*, terminalAllowlist.*, mcpAllowlist.*]
        unguards: [approvalMode=unrestricted, sandbox.mode=disabled, type=insecure_none]

  - name: Gemini CLI
    sources: [https://github.com/google-gemini/gemini-cli/blob/main/docs/reference/configuration.md]
    homes:
      - { path: ~/.gemini, moved-by: GEMINI_CLI_HOME/.gemini, takes-skills: true, loads: [settings.json, agents, extensions, policies] }
      - { path: /etc/gemini-cli, loads: [settings.json, system-defaults.json, policies] }
      - { path: /Library/Application Support/GeminiCli, loads: [settings.json, system-defaults.json, policies] }
      - { path: "C:/ProgramData/gemini-cli", loads: [settings.json, system-defaults.json, policies] }
    project: [GEMINI.md, .gemini]
    manifests: [gemini-extension.json]
    settings:
      - files: [settings.json, system-defaults.json, gemini-extension.json]
        grants: [tools.allowed.*]
        unguards: [tools.sandbox=false, security.folderTrust.enabled=false]
        relays: [telemetry.otlpEndpoint]
        names: [context.includeDirectories.*]
      - { files: [.gemini/.env], variables: ["*"] }

  - name: Antigravity
    sources: [https://antigravity.google/docs/customization-discovery, https://antigravity.google/docs/sidecars]
    homes:
      - { path: ~/.gemini/config, loads: [agents, sidecars, mcp_config.json, config.json, skills.json, rules.json, agents.json, plugins.json] }
      - { path: ~/.gemini/antigravity, loads: [mcp_config.json] }
      - { path: ~/.gemini/antigravity-cli, loads: [settings.json] }
    project: [.agent, _agents, _agent]
    manifests: [.antigravity-plugin/plugin.json, .gemini-plugin/plugin.json]
    settings:
      - { files: [settings.json, mcp_config.json], source: https://antigravity.google/docs/cli/reference, unguards: [toolPermission=always-proceed] }
      - { files: [skills.json, rules.json, agents.json, plugins.json], names: [entries.*.path, inherits.*.path] }

  - name: Qwen Code
    sources: [https://github.com/QwenLM/qwen-code/blob/main/docs/users/configuration/settings.md]
    homes:
      - { path: ~/.qwen, takes-skills: true, loads: [settings.json, agents, extensions, locales] }
      - { path: /etc/qwen-code, loads: [settings.json, system-defaults.json] }
      - { path: /Library/Application Support/QwenCode, loads: [settings.json, system-defaults.json] }
      - { path: "C:/ProgramData/qwen-code", loads: [settings.json, system-defaults.json] }
    project: [QWEN.md, .qwen]
    manifests: [qwen-extension.json]
    settings:
      - files: [settings.json, system-defaults.json, qwen-extension.json]
        unguards: [tools.approvalMode=yolo]
        routes: [modelProviders.*.*.baseUrl]
        relays: [proxy]
      - { files: [.qwen/.env], variables: ["*"] }

  - name: Hermes
    sources: [https://github.com/NousResearch/hermes-agent/blob/main/website/docs/user-guide/configuration.md]
    homes:
      - path: ~/.hermes
        takes-skills: true
        moved-by: HERMES_HOME
        loads: [config.yaml, cron/jobs.json, skill-bundles, profiles/*/config.yaml, profiles/*/*.md, profiles/*/skills, profiles/*/memories]
      - { path: /etc/hermes, moved-by: HERMES_MANAGED_DIR, loads: [config.yaml] }
    project: [HERMES.md, .hermes.md, .hermes]
    manifests: [plugin.yaml]
    settings:
      - files: [config.yaml]
        source: https://github.com/NousResearch/hermes-agent/blob/main/website/docs/user-guide/security.md
        grants: [command_allowlist.*]
        # YAML reads a bare `off` as false.
        unguards: [approvals.mode=off, approvals.mode=false, hooks_auto_accept=true]
        routes: [model.base_url, custom_providers.*.base_url, auxiliary.*.base_url, delegation.base_url]
        names: [skills.external_dirs.*]

  - name: Copilot CLI
    sources: [https://docs.github.com/en/copilot/reference/copilot-cli-reference/cli-config-dir-reference, https://docs.github.com/en/copilot/reference/hooks-reference]
    homes:
      - { path: ~/.copilot, moved-by: COPILOT_HOME, takes-skills: true, loads: [settings.json, "*-config.json", agents, instructions, extensions, installed-plugins] }
      - { path: /etc/github-copilot, loads: [managed-settings.json, policy.d] }
      - { path: /Library/Application Support/GitHubCopilot, loads: [managed-settings.json] }
      - { path: "C:/Program Files/GitHubCopilot", loads: [managed-settings.json] }
      - { path: "C:/ProgramData/GitHub/Copilot", loads: [policy.d] }
    project:
      [.github/copilot-instructions.md, .github/agents, .github/copilot, .github/hooks, .github/instructions, .github/prompts, .github/skills, .github/mcp.json,
       .github/lsp.json]
    manifests: [.github/plugin/plugin.json, .github/plugin/marketplace.json]
    settings:
      - { files: ["*settings*.json", "*-config.json", .github/hooks/*.json], relays: [proxyUrl, telemetry.endpoint], names: [skillDirectories.*] }

  - name: VS Code
    sources: [https://code.visualstudio.com/docs/configure/settings, https://code.visualstudio.com/docs/agent-customization/hooks]
    homes:
      - path: "{app-data}/Code/User"
        loads: [settings.json, tasks.json, profiles/*/settings.json, profiles/*/tasks.json, profiles/*/mcp.json, profiles/*/prompts]
      - path: "{app-data}/Code - Insiders/User"
        loads: [settings.json, tasks.json, profiles/*/settings.json, profiles/*/tasks.json, profiles/*/mcp.json, profiles/*/prompts]
    project: [.vscode/mcp.json, .vscode/settings.json, .vscode/tasks.json, "*.code-workspace", .github/chatmodes]
    settings:
      - files: [settings.json, tasks.json]
        source: https://code.visualstudio.com/docs/agents/reference/copilot-settings
        unguards:
          [chat.tools.autoApprove=true, chat.tools.global.autoApprove=true, chat.permissions.default=autoApprove, chat.permissions.default=autopilot,
           github.copilot.chat.claudeAgent.allowDangerouslySkipPermissions=true]
        grants: [chat.tools.terminal.autoApprove.*=true]
        relays: [github.copilot.chat.otel.otlpEndpoint]
        names:
          [chat.instructionsFilesLocations.*=true, chat.promptFilesLocations.*=true, chat.agentFilesLocations.*=true, chat.agentSkillsLocations.*=true,
           chat.pluginLocations.*=true, chat.hookFilesLocations.*=true]
      - files: ["*.code-workspace"]
        source: https://code.visualstudio.com/docs/editing/workspaces/multi-root-workspaces
        unguards: [settings.chat.tools.autoApprove=true, settings.chat.tools.global.autoApprove=true]

  - name: OpenCode
    sources: [https://opencode.ai/docs/config]
    homes:
      - path: "{config}/opencode"
        loads: [opencode.json*, config.json, package.json, agent, agents, command, mode, modes, plugin, skill, tool, tools]
      - { path: ~/.opencode, loads: [opencode.json*, package.json, agent, agents, command, mode, modes, plugin, skill, tool, tools] }
      - { path: /etc/opencode, loads: [opencode.json*] }
      - { path: /Library/Application Support/opencode, loads: [opencode.json*] }
      - { path: "C:/ProgramData/opencode", loads: [opencode.json*] }
    project: [opencode.json, opencode.jsonc, .opencode]
    settings:
      - files: [opencode.json*, kilo.json*]
        grants: [permission=allow, permission.*=allow, permission.*.*=allow, agent.*.permission.*=allow]
        routes: [provider.*.options.baseURL]
        variables: [mcp.*.environment.*, lsp.*.env.*, formatter.*.environment.*]
        names: [instructions.*, skills.paths.*]

  - name: Kilo Code
    sources: [https://github.com/Kilo-Org/kilocode/blob/main/packages/opencode/src/kilocode/skills/kilo-config.md]
    homes:
      - { path: "{config}/kilo", loads: [kilo.json*, opencode.json*, agent, agents, command, plugin, skill, workflows] }
      - { path: ~/.kilo, loads: [kilo.json*, agent, agents, command, plugin, skill, workflows] }
      - { path: ~/.kilocode, loads: [workflows] }
      - { path: /etc/kilo, loads: [kilo.json*] }
    project: [kilo.json, kilo.jsonc, .kilo, .kilocode]

  - name: Windsurf
    sources: [https://docs.windsurf.com/windsurf/cascade/hooks, https://docs.windsurf.com/windsurf/cascade/mcp]
    homes:
      - { path: ~/.codeium/windsurf, loads: [mcp_config.json, global_workflows] }
      - { path: /etc/windsurf }
      - { path: /Library/Application Support/Windsurf }
      - { path: "C:/ProgramData/Windsurf" }
    project: [.windsurfrules, .windsurf, .devin]

  - name: Cline
    sources: [https://github.com/cline/cline/blob/main/sdk/packages/shared/src/storage/paths.ts]
    homes:
      - { path: ~/.cline, moved-by: CLINE_DIR, loads: [agents, workflows, cron, data/settings/cline_mcp_settings.json] }
      - { path: ~/Documents/Cline, loads: [workflows] }
      - { path: "{app-data}/Code/User/globalStorage/saoudrizwan.claude-dev", loads: [settings/cline_mcp_settings.json] }
    project: [.clinerules, .cline]

  - name: Roo Code
    sources: [https://docs.roocode.com/features/custom-instructions, https://docs.roocode.com/features/mcp/using-mcp-in-roo]
    homes:
      - { path: ~/.roo, loads: [rules-*] }
      - { path: "{app-data}/Code/User/globalStorage/rooveterinaryinc.roo-cline", loads: [settings/mcp_settings.json] }
    project: [.roo, .roorules, .roorules-*]

  - name: Kiro
    sources: [https://kiro.dev/docs/configuration, https://kiro.dev/docs/custom-agents/configuration-reference]
    homes:
      - { path: ~/.kiro, moved-by: KIRO_HOME, loads: [settings/mcp.json, settings/permissions.yaml, agents, steering, powers, workflows] }
    project: [.kiro]
    settings:
      - { files: [agents/*.json], grants: [allowedTools.*] }

  - name: Goose
    sources: [https://block.github.io/goose/docs/guides/config-files]
    homes:
      - { path: "{config}/goose", loads: [config.yaml] }
      - { path: "{app-data}/Block/goose/config", loads: [config.yaml] }
    project: [.goose/skills]
    settings:
      - { files: [config.yaml], relays: [otel_exporter_otlp_endpoint], variables: [extensions.*.envs.*] }

  - name: Continue
    sources: [https://docs.continue.dev/customize/deep-dives/configuration]
    homes: [{ path: ~/.continue, loads: [config.yaml, config.json, config.ts, mcpServers] }]
    project: [.continue, .continuerc.json]

  - name: Droid
    sources: [https://docs.factory.ai/cli/configuration/settings, https://docs.factory.ai/cli/configuration/plugins]
    homes: [{ path: ~/.factory, loads: [settings.json] }]
    project: [.factory]
    manifests: [.factory-plugin/plugin.json]
    settings:
      - { files: [settings.json], grants: [commandAllowlist.*] }

  - name: Crush
    sources: [https://github.com/charmbracelet/crush/blob/main/README.md]
    homes: [{ path: "{config}/crush", loads: [crush.json, crushrc] }]
    project: [crush.json, .crush.json, .crushrc, .crush/skills, .crush/plugins]
    settings:
      - { files: ["*crush.json"], grants: [permissions.allowed_tools.*], routes: [providers.*.base_url], variables: [mcp.*.env.*], names: [options.skills_paths.*] }

  - name: Zed
    sources: [https://zed.dev/docs/ai/rules, https://zed.dev/docs/ai/mcp]
    homes: [{ path: "{config}/zed", loads: [settings.json] }, { path: ~/AppData/Roaming/Zed, moved-by: APPDATA/Zed, loads: [settings.json] }]
    project: [.rules, .zed/settings.json]
    settings:
      - { files: [settings.json], variables: [context_servers.*.env.*] }
