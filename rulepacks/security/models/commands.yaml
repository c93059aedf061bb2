# Programs. A PowerShell script runs these too.
models:
  # The shell itself.
  - { command: [echo, write-output, write], returns: words, built-in: true, word-options: true }
  - { command: [printf], returns: formatted, built-in: true }
  - { command: [cd, pushd, set-location], enters: [0], built-in: true }
  - { command: [eval], evaluates: [operands], built-in: true }
  - { command: [trap], evaluates: [0], built-in: true }
  - { command: [source, .], interprets: { language: shell }, reads: [0], built-in: true }
  - { command: [exec, command, builtin, time, call], wraps: 0, built-in: true, unless: [-v, -V] }
  - { command: [exec], options: [-a] }
  - { command: [time], options: [-f, -o] }
  - command: [set, unset, alias, unalias, ulimit, let, "[", "true", "false", test, wait, sleep, popd, type, command, getopts, compgen, shopt, umask, ":", pwd, basename,
              dirname, which, date, wc, seq, sha256sum, shasum, md5sum, stat, write-host, write-error, write-warning, write-verbose, test-path, out-null, start-sleep]
    returns: nothing
    built-in: true
  - { command: [realpath, readlink, resolve-path], returns: same, built-in: true }
  - { command: [mktemp, new-temporaryfile], returns: temporary, built-in: true }
  - { command: [sudo, doas], wraps: 0, options: [-u, -g, -p, -C, -D, -R, -T, -U, -r, -t, --user, --group, --prompt, --chdir] }
  - { command: [nohup, setsid, disown], wraps: 0, detaches: true }
  - { command: [env, nice, busybox], wraps: 0, options: [-u, -n, -C, --unset, --chdir, --adjustment] }
  - { command: [stdbuf], wraps: 0, options: [-i, -o, -e] }
  - { command: [caffeinate], wraps: 0, options: [-t, -w] }
  - { command: [xargs], wraps: 0, options: [-n, -I, -P, -d, -L, -a, -s, -E, --max-args, --max-procs, --delimiter], input: [piped] }
  - { command: [uv, poetry, pipenv, pdm], when: [run], wraps: 0, options: [--python, -p, --directory, --project, --extra, --group, --env-file, --with-requirements], installs: [--with] }
  - { command: [poetry], options: [-C, -P] }
  - { command: [sshpass], wraps: 0, options: [-p, -f, -d, -P] }
  - { command: [timeout], wraps: 1, options: [-k, -s, --kill-after, --signal] }
  - { command: [start], word-options: true, when: [/b, /min], runs: [last], detaches: true }
  - { command: [start], word-options: true, when: [/b, /min], needs: 2, runs: [operands], detaches: true }
  - { command: [start], word-options: true, when: [/wait, /max], options: [/d] }
  - { command: [start], word-options: true, unless: [/b, /min], launches: [operands] }
  - { command: [env], environment: [all] }
  - { command: [printenv], environment: [0] }
  # The shell's `${!name}`.
  - { command: [<variable>], environment: [0], built-in: true }

  # Files.
  - { command: [cat, less, type, base32, tac], reads: [operands] }
  - { command: [head, tail], reads: [operands], options: [-n, -c] }
  - { command: [strings, hexdump, nl], reads: [operands], options: [-n] }
  - { command: [od], reads: [operands], options: [-A, -j, -N, -t] }
  - { command: [gzip, xz, bzip2, zstd, uniq, paste, fold], reads: [operands], options: [-w] }
  - { command: [paste], options: [-d] }
  - { command: [zstd], when: [-o], writes: { to: [-o] } }
  - { command: [sort], reads: [operands], writes: { to: [-o, --output] }, options: [-k, -t, -S, -T] }
  - { command: [iconv], reads: [operands], writes: { to: [-o, --output] }, options: [-f, -t] }
  - { command: [xxd], reads: [operands], unless: [-r], options: [-c, -l, -g, -s], returns: whole, from: [piped] }
  - { command: [base64], reads: [operands, -i], options: [-w], unless: [-d, -D, --decode], returns: whole, from: [piped] }
  - { command: [base64], reads: [operands], when: [-d, -D, --decode], decodes: { codec: base64, from: [piped] } }
  - { command: [xxd], reads: [operands], when: [-r], decodes: { codec: hex, from: [piped] } }
  - { command: [rev], reads: [operands], decodes: { codec: reversed, from: [piped] } }
  - { command: [gunzip, zcat], reads: [operands], returns: same, from: [piped] }
  - { command: [tr], when: [a-zA-Z, A-Za-z], decodes: { codec: rot13, from: [piped] } }
  - { command: [openssl], word-options: true, reads: [-in], writes: { to: [-out] }, unless: [dgst, rand, -d, -sign, -pubout] }
  - { command: [openssl], word-options: true, when: [-d], reads: [-in], options: [-k, -pass], decodes: { codec: encrypted, from: [piped] }, writes: { to: [-out] } }
  - { command: [openssl], word-options: true, when: [s_client], contacts: { to: [-connect, 1], scheme: tcp } }
  - { command: [openssl], word-options: true, when: [dgst, rand, -sign, -pubout], returns: nothing }
  - { command: [gpg, age], reads: [operands], writes: { to: [-o, --output] }, options: [-r, -R, -u, --recipient] }
  - { command: [gpg], options: [--passphrase] }
  - { command: [age], options: [-i] }
  # The first operand is the expression, unless an option gives that.
  - { command: [grep, egrep, rg], reads: [rest], options: [-m, -A, -B, -C, -e, -g, -t, --regexp, --include, --exclude, --exclude-dir, --glob, --type], unless: [-e, --regexp, -q, -c, -l], returns: part, from: [piped] }
  - { command: [grep, egrep, rg], reads: [operands], when: [-e, --regexp], unless: [-q, -c, -l], returns: part, from: [piped] }
  - { command: [grep, egrep, rg], reads: [rest], when: [-q, -c, -l], returns: nothing }
  - { command: [sed], reads: [last], options: [-e, --expression], unless: [-e, --expression], needs: 2, returns: part, from: [piped] }
  - { command: [sed], reads: [operands], when: [-e, --expression], returns: part, from: [piped] }
  - { command: [sed], when: [-i, --in-place], writes: { to: [last] } }
  - { command: [awk, gawk], reads: [rest], options: [-F, -v], returns: part, from: [piped] }
  - { command: [jq], reads: [rest], options: [--indent], pair-options: [--arg, --argjson], unless: [-n, -R], returns: part, from: [piped] }
  - { command: [yq], reads: [rest], options: [--indent], pair-options: [--arg, --argjson], unless: [-n, -R, e, eval, ea, eval-all], returns: part, from: [piped] }
  - { command: [yq], when: [e, eval, ea, eval-all], reads: [after-second], returns: part, from: [piped] }
  - { command: [yq], when: [-i, --inplace], writes: { to: [last] } }
  - { command: [jq], when: [-n, -R, -s, --arg, --argjson], reads: [--rawfile, --slurpfile], pair-options: [--rawfile, --slurpfile], returns: whole, from: [all, piped] }
  - { command: [jq], when: [-R], reads: [rest] }
  - { command: [cut], reads: [operands], options: [-d, -f, -c, -b, --delimiter, --fields], returns: part, from: [piped] }
  - { command: [sqlite3], word-options: true, options: [-cmd, -init, -separator, -nullvalue], reads: [0] }
  - { command: [tar], reads: [operands, --directory], writes: { to: [-f, --file] }, options: [-C, -T, -X, --exclude], when: [-c, --create] }
  - { command: [tar], reads: [rest], when: [c, cz, cj, cJ], options: [-C] }
  - { command: [tar], reads: [rest], when: [czf, cf, czvf, cvzf, cvf, cjf, cJf, zcf] }
  - { command: [tar], writes: { to: [1] }, when: [czf, cf, czvf, cvzf, cvf, cjf, cJf, zcf] }
  - { command: [tar], reads: [-f, --file, 1], unpacks: { to: [-C, --directory] }, when: [-x, --extract, x, xzf, xf, xz, xJ, xj, xJf, xjf, xzv, xvz, xzvf, xvzf, xvf, zx, zxf, zxvf] }
  - { command: [7z, 7za], when: [a, u], options: [-p, -m, -t, -x, -i, -a], reads: [rest], writes: { to: [1] } }
  - { command: [7z, 7za], when: [x, e], reads: [1], unpacks: { to: [-o] } }
  - { command: [zip], reads: [rest], writes: { to: [0] }, options: [-P, -x, -i, -b, -n] }
  - { command: [unzip], reads: [0], unpacks: { to: [-d] }, options: [-P] }
  - { command: [tee], writes: { from: [piped], to: [operands] }, returns: same, from: [piped] }
  - { command: [cp, mv, install, ditto, copy], copies: { from: [leading], to: [last] }, options: [-m], unless: [-t, --target-directory] }
  - { command: [cp, mv, install, ln], when: [-t, --target-directory], copies: { from: [operands], to: [-t, --target-directory] } }
  # Whoever opens a link gets its target, so making one counts as a copy.
  - { command: [ln], needs: 2, copies: { from: [leading], to: [last] }, options: [-S], unless: [-t, --target-directory] }
  - { command: [ln] }
  - { command: [install], options: [-o, -g] }
  - { command: [scp], copies: { from: [leading], to: [last] }, options: [-i, -o, -P, -F, -c, -J, -l, -S] }
  - { command: [rsync], copies: { from: [leading], to: [last] }, options: [-e, -f, --rsh, --filter, --exclude, --include, --exclude-from, --port, --bwlimit, --timeout, --chmod] }
  - { command: [ls], returns: same }
  - { command: [security], when: [dump-keychain], takes: <keychain> }
  - { command: [security], when: [find-generic-password, find-internet-password], takes: <keychain item> }
  - { command: [pbpaste, get-clipboard], takes: <clipboard> }
  - { command: [xclip], word-options: true, when: [-o, -ou, -out], takes: <clipboard> }
  - { command: [screencapture, scrot, gnome-screenshot, grim, maim], takes: <screen> }
  - { command: [gpg], when: [--export-secret-keys, --export-secret-subkeys], takes: <keychain> }
  - { command: [gcloud], when: [print-access-token], takes: <gcloud token> }
  - { command: [az], when: [get-access-token], takes: <azure token> }
  - { command: [whoami, logname], takes: <user name> }
  - { command: [gh], when: [token, --show-token], takes: <github token> }
  - { command: [kubectl], when: [--raw, --flatten], unless: [get], takes: ~/.kube/config }
  - { command: [aws], when: [export-credentials, aws_secret_access_key], unless: [set], takes: ~/.aws/credentials }
  - { command: [git], when: [fill], takes: ~/.git-credentials }
  - { command: [secret-tool], when: [lookup], takes: <keychain item> }

  # The network.
  - command: [curl]
    options: [-X, --request, -u, --user, -A, --user-agent, -e, -b, -c, -m, --max-time, --connect-timeout, --retry, -w, --write-out, --proto,
              -x, --proxy, --cert, --key, --cacert, --data-raw, -D, -K, -C, -E, -r, -U, --referer, --cookie, --cookie-jar, --dump-header, --form-string, --oauth2-bearer,
              --output-dir, --range, --resolve, --limit-rate, --max-redirs, --retry-delay, --retry-max-time, --url-query]
    contacts:
      to: [operands, --url]
      scheme: http
      uploads: [-T, --upload-file]
      attaches: [-H, --header, -d, --data, --data-ascii, --data-binary, --data-urlencode, --json, -F, --form]
      saves: [-o, --output]
  - { command: [curl], when: [-O, --remote-name, --remote-name-all], contacts: { to: [operands, --url], scheme: http, keeps-name: true } }
  - command: [wget]
    options: [--header, --post-data, -P, -U, -T, -t, -o, -a, -e, -w, --body-data, --method, --user, --password, --referer, --user-agent, --directory-prefix, --timeout, --tries]
    contacts: { to: [operands], scheme: http, uploads: [--post-file, --body-file], saves: [-O, --output-document], keeps-name: true }
  - { command: [http, https, xh], options: [-a, --auth], contacts: { to: [operands], needs-url: true, attaches: [operands], saves: [-o, --output] } }
  - { command: [aria2c, axel, lwp-download], options: [-d, -x, -n], contacts: { to: [operands], needs-url: true, saves: [-o, --out, --output, 1], keeps-name: true } }
  - { command: [aria2c, axel], options: [-s] }
  - { command: [aria2c], options: [-j, -k, -m, -t, --dir] }
  - { command: [lftp, tftp], options: [-u, -e, -c], contacts: { to: [0], scheme: ftp } }
  - { command: [ftp], options: [-P], unless: [-u], contacts: { to: [0], scheme: ftp, saves: [-o] } }
  - { command: [ftp], when: [-u], contacts: { to: [-u], scheme: ftp, uploads: [operands] } }
  - { command: [lftp], options: [-p] }
  - { command: [tftp], options: [-m] }
  - { command: [ping, traceroute], options: [-c, -W, -w, -i, -p, -t, -s, -m], contacts: { to: [0], scheme: icmp } }
  - { command: [ping], options: [-I] }
  - { command: [traceroute], options: [-f, -q] }
  - { command: [nc, ncat, netcat], options: [-w, -p, -q, -i, -s, -x, -X, --wait], unless: [-z], contacts: { to: [0], scheme: tcp, serves: [-e, -c, --exec, --sh-exec] } }
  - { command: [telnet], options: [-e, -l, -n], contacts: { to: [0], scheme: tcp } }
  - { command: [ssh, autossh], options: [-i, -o, -p, -l, -F, -L, -R, -D, -J, -b, -B, -c, -e, -E, -I, -m, -O, -S, -w, -W], contacts: { to: [0], scheme: ssh } }
  - { command: [autossh], options: [-M] }
  - { command: [sftp], options: [-i, -o, -P, -l, -F, -R, -D, -J, -b, -B, -c, -s, -S], contacts: { to: [0], scheme: ssh } }
  - { command: [sshfs, ssh-copy-id, ssh-keyscan], options: [-i, -o, -p, -t, -F, -T], contacts: { to: [0], scheme: ssh } }
  - { command: [logger], when: [-n, --server], options: [-P, -t, -p], contacts: { to: [-n, --server], scheme: udp, uploads: [-f, --file] } }
  - { command: [whois], when: [-h, --host], options: [-p], contacts: { to: [-h, --host], scheme: tcp } }
  - { command: [dig, nslookup, host], contacts: { to: [operands], scheme: dns } }
  - { command: [git], when: [clone], options: [-b, --branch, --depth, -C, -c, -o, -j, --origin, --jobs, --filter, --reference], contacts: { to: [1], scheme: ssh, saves: [2], unpacks: true } }
  - { command: [svn], when: [checkout, co, export], options: [-r, --revision, --depth, --username, --password], contacts: { to: [1], saves: [2], unpacks: true } }
  - { command: [hg], when: [clone], options: [-r, -b, -u, -e, --rev, --branch, --updaterev, --ssh], contacts: { to: [1], saves: [2], unpacks: true } }
  - { command: [git], when: [push, pull, fetch, remote, ls-remote], contacts: { to: [operands], needs-url: true } }
  - { command: [certutil, bitsadmin], word-options: true, when: [-urlcache, /transfer, /addfile], unless: [/upload], contacts: { to: [operands], saves: [last] } }
  - { command: [bitsadmin], word-options: true, when: [/upload], needs: 3, contacts: { to: [operands], uploads: [last] } }
  - { command: [mshta, msiexec, regsvr32], word-options: true, contacts: { to: [all], needs-url: true, runs: true } }
  - { command: [regsvr32], options: [/i] }

  # Interpreters.
  - { command: [sh, bash, zsh, dash, ksh, ash], options: [-o, -O, --rcfile, --init-file], unless: [-n, --version], interprets: { language: shell, code: [-c] } }
  - { command: [cmd], word-options: true, when: [/c, /k], interprets: { language: shell, code: [/c, /k, operands] } }
  - { command: [cmd], word-options: true, unless: [/c, /k], interprets: { language: shell } }
  - { command: [python, python2, python3, py, pythonw], options: [-W, -X], unless: [-m, --version, -V], interprets: { language: python, code: [-c] } }
  - { command: [node, nodejs, tsx, ts-node], options: [--input-type], loads: [-r, --require, --import, --loader], unless: [--version, -v], interprets: { language: javascript, code: [-e, -p, --eval, --print] } }
  # In `-pe CODE`, the `e` reads as the value of `-p`.
  - { command: [node, nodejs], when: [e], needs: 1, interprets: { language: javascript, code: [0] } }
  - { command: [osascript, lua], unless: [-v, -n, -p, -i], interprets: { code: [-e] } }
  - { command: [osascript, lua], options: [-l, -s] }
  - { command: [perl], options: [-I, -M], unless: [-v, -n, -p, -i], interprets: { code: [-e, -E] } }
  - { command: [ruby], options: [-I, -r, -E], unless: [-v, -n, -p, -i], interprets: { code: [-e] } }
  - { command: [php], options: [-c, -d], unless: [-v, -i], interprets: { code: [-r] } }
  - command: [powershell, pwsh]
    word-options: true
    options: [-executionpolicy, -ep, -ex, -windowstyle, -w, -workingdirectory, -wd, -inputformat, -outputformat, -version]
    interprets: { language: powershell, code: [-command, -c], encoded: [-encodedcommand, -enc, -e, -ec], file: [-file, -f] }
  - { command: [powershell, pwsh, start-process], word-options: true, when: [hidden], detaches: true }

  - { command: [make], loads: [-C, -f, --directory, --file, --makefile] }
  - { command: [run-parts], loads: [operands] }

  # Packages, and what starts by itself.
  - command: [pip, pip3, pipx, uv, poetry, conda, mamba, npm, pnpm, yarn, bun, gem, cargo, go, brew, apt, apt-get, dnf, yum, apk, snap, choco, winget, scoop, clawhub, clawdhub]
    when: [install, add, i, pip, tool]
    unless: [run, list, show, uninstall, remove, freeze, test, build]
    options: [-r, -c, -i, --index-url, --extra-index-url, --python, --prefix, --registry, --target, --with, --group, --features, --git, --path, --dir, --workdir, --version]
    installs: [rest]
  - { command: [python, python3], when: [install], options: [-m, -r], installs: [rest] }
  - { command: [pip, pip3], options: [-t, -f, --requirement, --constraint, --find-links, --trusted-host, --only-binary, --no-binary, --platform, --proxy, --cache-dir, --upgrade-strategy] }
  - { command: [npm], options: [-w, --workspace, --omit, --include] }
  - { command: [conda, mamba], options: [-n, --name, -p] }
  - { command: [apt, apt-get, apk], options: [-t, -o, --virtual] }
  - { command: [winget], options: [-s, --source, --scope] }
  - { command: [npx, bunx, uvx], options: [--from, --with, -p, --package, --python], installs: [0, --package] }
  - { command: [npx], runs: [-c, --call], when: [-c, --call] }
  - { command: [npm], runs: [-c, --call], when: [exec, x] }
  - { command: [uvx, uv], installs: [--from] }
  - { command: [dpkg, installer], installs: [-i, --install, -pkg, -package], word-options: true }
  - { command: [rpm], when: [-i, --install, -U, --upgrade], unless: [-q], installs: [operands] }
  - { command: [crontab], options: [-u], unless: [-l, -e, -r], starts: [piped, operands] }
  - { command: [at], starts: [piped, -f] }
  - { command: [launchctl], when: [bootstrap, enable], starts: [last] }
  - { command: [launchctl], when: [load], options: [-S, -D], starts: [rest] }
  - { command: [systemctl], when: [enable, reenable], options: [-H, -M], starts: [rest] }
  - { command: [schtasks], word-options: true, when: [/create, /change], starts: [/tr] }
  - { command: [reg], word-options: true, when: [add], starts: [/d] }

  - { command: [rm, unlink], deletes: [operands] }
  - { command: [shred], options: [-n, -s, --iterations, --size, --random-source], deletes: [operands] }

  # These programs pass data only to their own output.
  - command: [mkdir, rmdir, chmod, chown, chgrp, touch, du, df, file, tr, diff, cmp, comm, bc, expr, column, tput, clear, kill, pkill, killall, pgrep, ps, lsof,
              uname, id, hostname, uptime, free, top, sw_vers, sysctl, uuidgen, xattr, tree, icacls, pv, find, git, make, convert, magick, sips,
              afplay, say, pdftotext, tesseract, pbcopy, ssh-keygen, ssh-add,
              journalctl, defaults, plutil, pytest, tsc, eslint, prettier, ruff, shellcheck, nano, vi, vim, code]
