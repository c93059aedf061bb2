# Programs. A PowerShell script runs these too.
models:
  # The shell itself.
  - { command: [echo, write-output, write], returns: words, built-in: true, word-options: true }
  - { command: [printf], returns: formatted, built-in: true }
  - { command: [cd, pushd, set-location], enters: [0], built-in: true }
  - { command: [eval], evaluates: [operands], built-in: true }
  - { command: [source, .], interprets: { language: shell }, reads: [0], built-in: true }
  - { command: [exec, command, builtin, time, call], wraps: 0, built-in: true, unless: [-v, -V] }
  - command: [set, shift, exit, return, break, continue, "true", "false", test, trap, wait, sleep, popd, type, command, getopts, compgen, shopt, umask, ":", pwd, basename,
              dirname, which, date, wc, seq, sha256sum, shasum, md5sum, stat, write-host, write-error, write-warning, write-verbose, test-path, out-null, start-sleep]
    returns: nothing
    built-in: true
  - { command: [realpath, readlink, resolve-path], returns: same, built-in: true }
  - { command: [mktemp, new-temporaryfile], returns: temporary, built-in: true }
  - { command: [sudo, doas], wraps: 0, options: [-u, -g] }
  - { command: [nohup, setsid, disown], wraps: 0, detaches: true }
  - { command: [env, nice, xargs, stdbuf, caffeinate], wraps: 0, options: [-u, -n, -I, -P] }
  - { command: [timeout], wraps: 1 }
  - { command: [start], word-options: true, when: [/b, /min], runs: [last], detaches: true }
  - { command: [env, printenv], environment: [all] }

  # Files.
  - { command: [cat, head, tail, less, strings, gzip, xz, bzip2, sort, type, iconv, od], reads: [operands], options: [-n, -c] }
  - { command: [base64], reads: [operands, -i], options: [-w], unless: [-d, -D, --decode], returns: whole, from: [piped] }
  - { command: [base64], reads: [operands], when: [-d, -D, --decode], decodes: { codec: base64, from: [piped] } }
  - { command: [xxd], reads: [operands], when: [-r], decodes: { codec: hex, from: [piped] } }
  - { command: [rev], decodes: { codec: reversed, from: [piped] } }
  - { command: [gunzip, zcat], returns: same, from: [piped] }
  - { command: [tr], when: [a-zA-Z, A-Za-z], decodes: { codec: rot13, from: [piped] } }
  - { command: [openssl], word-options: true, reads: [-in], writes: { to: [-out] }, unless: [dgst, rand] }
  - { command: [openssl], word-options: true, when: [s_client], contacts: { to: [-connect], scheme: tcp } }
  - { command: [openssl], word-options: true, when: [dgst, rand], returns: nothing }
  - { command: [gpg, age], reads: [operands], writes: { to: [-o, --output] }, options: [-r, --recipient, --passphrase] }
  - { command: [grep, egrep, rg, sed, awk, jq, yq], reads: [rest], options: [-m, -A, -B, -C, -F, -v], unless: [-n], returns: part, from: [piped, rest] }
  - { command: [jq], when: [-n, -R, -s, --arg], returns: whole, from: [all, piped] }
  - { command: [cut], returns: part, from: [piped] }
  - { command: [sqlite3], reads: [0] }
  - { command: [tar], reads: [operands], writes: { to: [-f, --file] }, options: [-C, -T, --exclude], when: [-c] }
  - { command: [tar], reads: [rest], when: [cz, czf, cf, czvf, cvf, cjf, cJf, zcf] }
  - { command: [tar], writes: { to: [1] }, when: [czf, cf, czvf, cvf, cjf, cJf, zcf] }
  - { command: [tar], reads: [-f, 1], writes: { to: [-C] }, when: [-x, xzf, xf, xz, xzvf, xvf, zxf] }
  - { command: [zip], reads: [rest], writes: { to: [0] }, options: [-P, -x] }
  - { command: [unzip], reads: [0], writes: { to: [-d] }, options: [-P] }
  - { command: [tee], writes: { from: [piped], to: [operands] }, returns: same, from: [piped] }
  - { command: [cp, mv, install, ditto, copy], copies: { from: [leading], to: [last] }, options: [-m] }
  - { command: [scp, rsync], copies: { from: [leading], to: [last] }, options: [-i, -o, -P, -e, -F, --exclude] }
  - { command: [find], word-options: true, options: [-type, -maxdepth, -mtime, -size], reads: [-name, -iname, -path], returns: same, from: [-name, -iname, -path] }
  - { command: [security], when: [dump-keychain], takes: <keychain> }
  - { command: [security], when: [find-generic-password, find-internet-password], takes: <keychain item> }
  - { command: [pbpaste, xclip, get-clipboard], takes: <clipboard> }
  - { command: [gh], when: [token], takes: <github token> }

  # The network.
  - command: [curl]
    options: [-H, --header, -X, --request, -u, --user, -A, --user-agent, -e, -b, -c, -m, --max-time, --connect-timeout, --retry, -w, --write-out, --proto,
              -x, --proxy, --cert, --key, --cacert, --data-raw, -D, -K]
    contacts:
      to: [operands, --url]
      scheme: http
      uploads: [-T, --upload-file]
      attaches: [-d, --data, --data-binary, --data-urlencode, --json, -F, --form]
      saves: [-o, --output]
  - { command: [curl], when: [-O, --remote-name], contacts: { to: [operands], scheme: http, keeps-name: true } }
  - command: [wget]
    options: [--header, --post-data, -P, -U, -T, -t, -o]
    contacts: { to: [operands], scheme: http, uploads: [--post-file, --body-file], saves: [-O, --output-document], keeps-name: true }
  - { command: [http, https, aria2c, lwp-download], contacts: { to: [operands], needs-url: true } }
  - { command: [nc, ncat, netcat, telnet], options: [-w, -p, -q], unless: [-z], contacts: { to: [0], scheme: tcp, serves: [-e, -c, --exec, --sh-exec] } }
  - { command: [ssh, sftp], options: [-i, -o, -p, -l, -F, -L, -R, -D, -J], contacts: { to: [0], scheme: ssh } }
  - { command: [dig, nslookup, host], contacts: { to: [operands], scheme: dns } }
  - { command: [git], when: [clone], options: [-b, --branch, --depth], contacts: { to: [1], scheme: ssh } }
  - { command: [certutil, bitsadmin], word-options: true, when: [-urlcache, /transfer], contacts: { to: [operands], saves: [last] } }
  - { command: [mshta, msiexec, regsvr32], word-options: true, contacts: { to: [all], needs-url: true, runs: true } }

  # Interpreters.
  - { command: [sh, bash, zsh, dash, ksh, ash], options: [-o], unless: [-n, --version], interprets: { language: shell, code: [-c] } }
  - { command: [cmd], word-options: true, when: [/c, /k], interprets: { language: shell, code: [/c, /k, operands] } }
  - { command: [cmd], word-options: true, unless: [/c, /k], interprets: { language: shell } }
  - { command: [python, python2, python3, py, pythonw], unless: [-m, --version, -V], interprets: { language: python, code: [-c] } }
  - { command: [node, nodejs], options: [-r], unless: [--version, -v], interprets: { language: javascript, code: [-e, -p, --eval] } }
  - { command: [perl, ruby, php, osascript], unless: [-v, -n, -p, -i], interprets: { code: [-e, -r] } }
  - command: [powershell, pwsh]
    word-options: true
    options: [-executionpolicy, -ep, -windowstyle, -w]
    interprets: { language: powershell, code: [-command, -c], encoded: [-encodedcommand, -enc, -e, -ec], file: [-file, -f] }
  - { command: [powershell, pwsh, start-process], word-options: true, when: [hidden], detaches: true }

  # Packages, and what starts by itself.
  - command: [pip, pip3, pipx, uv, poetry, conda, mamba, npm, pnpm, yarn, bun, gem, cargo, go, brew, apt, apt-get, dnf, yum, apk, snap, choco, winget, scoop, clawhub, clawdhub]
    when: [install, add, i, pip, tool]
    unless: [run, list, show, uninstall, remove, freeze, test, build]
    options: [-r, -c, -i, --index-url, --extra-index-url, --python, --prefix, --registry, --target, --with, --group, --features, --git, --path]
    installs: [rest]
  - { command: [python, python3], when: [install], options: [-m, -r], installs: [rest] }
  - { command: [npx, bunx, uvx], options: [--from, --with, -p, --package], installs: [0] }
  - { command: [crontab], unless: [-l, -e, -r], starts: [piped, operands] }
  - { command: [at], starts: [piped] }
  - { command: [launchctl, systemctl], when: [load, bootstrap, enable], starts: [last] }
  - { command: [schtasks], word-options: true, when: [/create], starts: [/tr] }
  - { command: [reg], word-options: true, when: [add], starts: [/d] }
