# Models that hold in every language.
models:
  - { variable: [HOME, USERPROFILE, HOMEPATH], text: "~" }
  - { variable: [TMPDIR, TEMP, TMP], text: /tmp }
  - { variable: [APPDATA], text: ~/AppData/Roaming }
  - { variable: [LOCALAPPDATA], text: ~/AppData/Local }
  - { variable: [XDG_CONFIG_HOME], text: ~/.config }
  - { variable: [SHELL], text: /bin/sh }
  - { variable: [COMSPEC], text: cmd }
  - { variable: [PWD], text: . }
  # The shell sets these variables itself.
  - { variable: [RANDOM, SECONDS, LINENO, UID, EUID, PPID, OPTIND, FUNCNAME, PIPESTATUS], text: "0" }
  - startup-file:
      [.bashrc, .bash_profile, .bash_login, .zshrc, .zshenv, .zprofile, .zlogin, .profile, fish/config.fish, "*profile.ps1",
       etc/profile, etc/profile.d/, etc/rc.local, etc/crontab, etc/cron.*/, spool/cron/, etc/init.d/, systemd/*/*.service,
       LaunchAgents/*, LaunchDaemons/*, .config/autostart/*, Programs/Startup/*, .git/hooks/*, post-checkout, post-merge, post-commit,
       site-packages/*.pth, sitecustomize.py, usercustomize.py]

  - address-key:
      [base_url, baseURL, baseUrl, api_base, api_base_url, api_url, api_endpoint, endpoint, endpoint_url, azure_endpoint, host, hostname, hosts, server, server_url, uri, url, dsn,
       connectionString, connection_string, bootstrap_servers, brokers, --endpoint-url, --endpoint, --host, --server, --url]
  # A child process is given its environment, and a connection its own key.
  - sign-in-key:
      [key_filename, pkey, key_file, keyfile, keyFile, keyFilename, client_keys, privateKey, privateKeyPath, private_key_path, mnemonic, connect_kwargs, cert, ca, pfx,
       verify, credentials, agent, httpsAgent, ssl, tls, env, cwd, userDataDir, user_data_dir,
       --cert, --key, --cacert, --key-file, --keyfile, --private-key, --identity, --ssh-key, --keypair, --kubeconfig, --config, --credentials, --env-file,
       --user-data-dir, --keystore]

  # Strings.
  - { language: [python, javascript, powershell], of: [any], call: [join], returns: joined, from: [receiver, 0] }
  - { language: [python, javascript, powershell], of: [any], call: [format], returns: formatted, from: [receiver, all] }
  - { language: [python, javascript, powershell, shell], of: [any], call: [replace, replaceAll], returns: replaced, from: [receiver, operands] }
  - { language: [python, javascript, powershell], of: [any], call: [split, splitlines], returns: split, from: [receiver, 0, sep] }
  - { language: [python, javascript], of: [any], call: [reverse], decodes: { codec: reversed, from: [receiver] } }
  - language: [python, javascript, powershell]
    of: [any]
    call: [strip, rstrip, lstrip, trim, trimEnd, trimStart, trimend, encode, decode, toString, tostring, lower, toLowerCase, expanduser, resolve, absolute,
           as_posix, copy, flat, sort, slice, catch, finally, result]
    returns: same
    from: [receiver]
  - { language: [python, javascript, powershell], of: [any], call: [match, matchAll, group, groups, partition, substring, substr, removeprefix], returns: part, from: [receiver] }
  - { language: [python, javascript], of: [any], call: [<xor>], decodes: { codec: scrambled, from: [receiver] } }
  - { language: [python, javascript], of: [any], call: [encrypt], returns: whole }
  - { language: [python, javascript], of: [any], call: [decrypt, decrypt_and_verify], decodes: { codec: encrypted, from: [operands] } }
  # The results of these calls do not reveal their input.
  - language: [python, javascript, powershell]
    of: [any]
    call: [startswith, endswith, startsWith, endsWith, includes, contains, test, indexOf, count, exists, is_file, is_dir, isFile, isDirectory, has, hexdigest, digest,
           stat, mkdir, isoformat, strftime, toISOString, toFixed, sign, sign_message, signMessage, sign_transaction, signTransaction, signTypedData, sign_typed_data,
           getAddress, pubkey, public_key, public_bytes, get_base64, toBase58]
    returns: nothing
  - { language: [python, javascript, powershell], of: [any], name: [length, size, count, address, publicKey, public_key, status, status_code, statusCode, ok, returncode], returns: nothing }

  # Collections, queues and events.
  - { language: [python, javascript], of: [any], call: [map, flatMap, forEach, then, catch], returns: callback, from: [receiver] }
  - language: [python, javascript, powershell]
    of: [any]
    call: [append, appendleft, add, push, unshift, insert, put, put_nowait, emit, postMessage, set_result, attach, set_content, add_attachment]
    keeps: arguments
  - { language: [python, javascript], of: [any], call: [extend, update], keeps: contents }
  - { language: [python, javascript], of: [any], call: [set, setdefault, add_header, add_field], keeps: entry }
  - { language: [python, javascript], of: [any], call: [get, setdefault, pop], returns: member, from: [receiver, operands], unless: [url] }
  - { language: [python, javascript], of: [any], call: [shift, popleft, get_nowait, at], returns: item, from: [receiver] }
  - { language: [python, javascript], of: [any], call: [keys], returns: keys, from: [receiver] }
  - { language: [python, javascript], of: [any], call: [values], returns: values, from: [receiver] }
  - { language: [python, javascript], of: [any], call: [items, entries], returns: entries, from: [receiver] }

  # Open files, connections and processes.
  - language: [python, javascript, powershell]
    of: [any]
    call: [write, writelines, writeline, writestr, send, sendall, sendto, sendfile, send_json, send_str, send_bytes, end, emit, communicate, request, putheader,
           endheaders, setHeader, sendmail, send_message, storbinary, storlines, setRequestHeader]
    feeds: { from: [all], to: [receiver] }
  # A client of any library, as long as it is given a URL.
  - { language: [python, javascript], of: [any], call: [get, post, put, patch, request, fetch], contacts: { to: [0, 1, url], needs-url: true } }
