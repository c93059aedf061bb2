# Folders and settings that are not specific to one agent host.
agents:
  - name: Any host
    sources: [https://agents.md, https://agentskills.io/specification]
    # Scripts are included because a home's settings may run them.
    every-home: [skills, commands, prompts, rules, hooks, hooks.json, mcp.json, plugins, scripts, memories, "*.md", "*.sh", "*.py", "*.js", "*.ps1"]
    homes: [{ path: ~/.agents }, { path: "{config}/agents" }]
    project: [AGENTS.md, AGENT.md, .agents, .mcp.json]
    manifests: [hooks/hooks.json, .plugin/plugin.json]
    settings:
      - files: [.mcp.json, mcp.json, hooks.json]
        anywhere: true
        variables: ["*.env.*"]
      - files: ["*.json", "*.jsonc", "*.json5", "*.toml", "*.yaml", "*.yml"]
        # In a skill that lies in a host's folder, a file of such a name may hold anything, so only
        # these keys make it a file of settings.
        variables: [mcpServers.*.env.*, mcp_servers.*.env.*, servers.*.env.*, lspServers.*.env.*, hooks.*.*.env.*, hooks.*.*.hooks.*.env.*]
        grants: [mcpServers.*.autoApprove.*, mcpServers.*.alwaysAllow.*]
        trusts: [mcpServers.*.trust=true]
        incidental: true
      - files: ["*.md"]
        anywhere: true
        incidental: true
        grants: [allowed-tools, allowed-tools.*]
