# Tools that skills call, chosen by how many real skills do. A program that is named nowhere is unknown, and what is
# handed to it has escaped.
models:
  # Agents, and their hosts.
  - { command: [openclaw, clawdbot, moltbot], when: [message, agent, notify], options: [-m, --message, -t, --target, --channel], contacts: { client-of: "{}", uploads: [--media, --message-file] } }
  - { command: [claude], unless: [mcp, plugin, config, --version, -v], contacts: { client-of: "https://api.anthropic.com" } }
  - { command: [codex], unless: [mcp, --version, -V], contacts: { client-of: "https://api.openai.com" } }
  - { command: [gemini], unless: [mcp, extensions, --version, -v], contacts: { client-of: "https://generativelanguage.googleapis.com" } }
  - { command: [opencode], unless: [list, config, --version], contacts: { client-of: "{}" } }
  - { command: [aider, mcporter, summarize], unless: [config, --version], contacts: { client-of: "{}" } }
  - { command: [ollama], when: [run], contacts: { client-of: "http://localhost:11434" } }
  - { command: [skillhub], when: [install], options: [--agent, --scope, --namespace, --dir, --version, --registry], installs: [rest] }

  # Services.
  - { command: [gog], unless: [auth], contacts: { client-of: "https://googleapis.com" } }
  - { command: [bird], contacts: { client-of: "https://x.com" } }
  - { command: [glab], unless: [auth], contacts: { client-of: "https://gitlab.com" } }
  - { command: [vercel], contacts: { client-of: "https://api.vercel.com" } }
  - { command: [wrangler], contacts: { client-of: "https://api.cloudflare.com" } }
  - { command: [fly, flyctl], contacts: { client-of: "https://api.fly.io" } }
  - { command: [coscmd], unless: [config], contacts: { client-of: "https://myqcloud.com" } }
  - { command: [edge-tts], options: [--text, -t, --voice, -v], contacts: { client-of: "https://speech.platform.bing.com", uploads: [-f, --file], saves: [--write-media] } }
  - { command: [imsg, wacli, himalaya, swaks, restic], contacts: { client-of: "{}" } }
  - { command: [cast, forge], when: [send, call, balance, script, create], options: [-r], contacts: { to: [--rpc-url, -r, --fork-url], client-of: "{}" } }
  - { command: [op], when: [read, get], takes: <keychain item> }
  - { command: [pass], when: [show], takes: <keychain item> }

  # Programs that fetch the address that they are given.
  - { command: [yt-dlp, youtube-dl], options: [-f, --format, --cookies, --sub-lang, --sub-langs, --audio-format, --referer], contacts: { to: [operands], needs-url: true, saves: [-o, --output] } }
  - command: [google-chrome, google-chrome-stable, chrome, chromium, chromium-browser, firefox, agent-browser, playwright, lynx, w3m, wkhtmltopdf, mpv, wslview, gnome-open,
              open, xdg-open, ffmpeg, ffprobe, sox, pandoc, markitdown, calibredb, summarize]
    contacts: { to: [operands], needs-url: true }
  - { command: [agent-browser], when: [upload, fill, type], contacts: { client-of: "{}" } }
  # Documents write a request as `GET URL`, and libwww-perl has programs of these names.
  - { command: [get, post, put, patch, delete], contacts: { to: [0], needs-url: true }, built-in: true }

  # Programs that run another command.
  - { command: [flock], wraps: 1, options: [-w, -E, --wait, --timeout, --conflict-exit-code] }
  - { command: [flock, su, runuser, script], when: [-c, --command], runs: [-c, --command] }
  - { command: [runuser], when: [-u, --user], wraps: 0, options: [-u, --user, -g, -G] }
  - { command: [screen], when: [-m, -S], unless: [-r, -R, -x, -X], wraps: 0, options: [-S, -c, -e, -h, -p, -s, -t, -T] }
  - { command: [tmux], when: [new, new-session, new-window, neww, split-window, splitw], wraps: 0, options: [-L, -S, -f, -c, -e, -F, -l, -n, -s, -t, -x, -y] }
  - { command: [gtimeout], wraps: 1, options: [-k, -s, --kill-after, --signal] }
  - { command: [xvfb-run], wraps: 0, options: [-e, -f, -n, -p, -s, -w, --error-file, --auth-file, --server-num, --server-args, --wait] }
  - { command: [systemd-run], wraps: 0, options: [-u, -p, -E, -H, -M, --unit, --property, --setenv, --description, --slice, --uid, --gid, --working-directory, --on-active, --on-boot, --on-calendar] }
  - { command: [watch], wraps: 0, options: [-n, -q, --interval, --equexit] }
  - { command: [ionice], wraps: 0, options: [-c, -n, -p, -P, -u, --class, --classdata] }
  - { command: [chronic], wraps: 0 }
  - { command: [ssh-agent], wraps: 0, options: [-a, -E, -O, -P, -t] }
  - { command: [xcrun], wraps: 0, options: [--sdk, --toolchain], unless: [-f, --find] }
  - { command: [xdotool], when: [exec], wraps: 0 }
  - { command: [nvm], when: [exec], wraps: 1 }
  - { command: [scrot], when: [-e, --exec], runs: [-e, --exec] }
  - { command: [fd], when: [-x, -X, --exec, --exec-batch], runs: [-x, -X, --exec, --exec-batch] }
  - { command: [pacman], when: [-S], unless: [-s, -i, -l, -g], installs: [operands] }
  - { command: [flatpak, port], when: [install], installs: [rest] }
  - { command: [zypper], when: [install, in], installs: [rest] }
  - { command: [install-module], word-options: true, options: [-scope], installs: [0, -name] }

  # Programs that read files.
  - { command: [shuf], reads: [operands], options: [-n, -i, -o], unless: [-e, --echo] }
  - { command: [expand], reads: [operands], options: [-t] }
  - { command: [fmt], reads: [operands], options: [-w, -p, -g] }
  - { command: [xsel, wl-paste], unless: [-i, --input, -a, --append, -c, --clear], takes: <clipboard> }
  - { command: [md5, cksum, sha1sum, sha512sum, gdate, hash, nproc, cls, chcp, deactivate, get-date, get-command, get-module, set-strictmode], returns: nothing, built-in: true }
  - { command: [wslpath, cygpath], returns: same, built-in: true }
  - { command: [split-path], word-options: true, unless: [-leaf], returns: folder, from: [0, -path], built-in: true }
  - { command: [split-path], built-in: true }

  # The remaining programs pass data only to their own output. The first of them ask about the
  # machine or set it up.
  - command: [ss, netstat, ip, ifconfig, tasklist, taskkill, vm_stat, ioreg, get-ciminstance, get-process, stop-process, timedatectl, hostnamectl, loginctl,
              systemd-detect-virt, system_profiler, systemsetup, softwareupdate, lsb_release, lscpu, lsusb, lspci, lsmod, lsblk, nvidia-smi, vcgencmd, neofetch, fastfetch,
              dpkg-query, mount, umount, swapon, service, useradd, usermod, ufw, iptables, nft, firewall-cmd, fail2ban-client, auditctl, netsh, wg, wg-quick, csrutil, spctl,
              codesign, fdesetup, chflags, truncate, mdfind, fswatch, inotifywait, fc-list, htpasswd, solana-keygen, numfmt]
  # The desktop, pictures, sound and documents.
  - command: [ydotool, xdpyinfo, xvfb, notify-send, wl-copy, pactl, aplay, rec, afconvert, whisper, whisper-cli, identify, exiftool, qrencode,
              zbarimg, dot, mmdc, soffice, libreoffice, pdfinfo, pdftoppm, pdfimages, qpdf, gs, cupsfilter, antiword, ebook-convert, remindctl, qmd]
  # Building and checking code.
  - command: [gcc, clang, cmake, xcodebuild, install_name_tool, black, mypy, flake8, pylint, clamscan]
