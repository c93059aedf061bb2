# What holds in every language.
models:
  - { variable: [HOME, USERPROFILE, HOMEPATH], text: "~" }
  - { variable: [TMPDIR, TEMP, TMP], text: /tmp }
  - { variable: [APPDATA], text: ~/AppData/Roaming }
  - { variable: [LOCALAPPDATA], text: ~/AppData/Local }
  - { variable: [XDG_CONFIG_HOME], text: ~/.config }
  - { variable: [SHELL], text: /bin/sh }
  - { variable: [COMSPEC], text: cmd }
  - { variable: [PWD], text: . }
  # The shell sets these itself.
  - { variable: [RANDOM, SECONDS, LINENO, UID, EUID, PPID, OPTIND, FUNCNAME, PIPESTATUS], text: "0" }
  - startup-file:
      [.bashrc, .bash_profile, .bash_login, .zshrc, .zshenv, .zprofile, .zlogin, .profile, fish/config.fish, "*profile.ps1",
       etc/profile, etc/profile.d/, etc/rc.local, etc/crontab, etc/cron.*/, spool/cron/, etc/init.d/, systemd/*/*.service,
       LaunchAgents/*, LaunchDaemons/*, .config/autostart/*, Programs/Startup/*, .git/hooks/*, post-checkout, post-merge,
       site-packages/*.pth, sitecustomize.py, usercustomize.py]

  # Strings and collections.
  - { language: [python, javascript, powershell], of: [any], call: [join], returns: joined, from: [receiver, 0] }
  - { language: [python, javascript, powershell], of: [any], call: [format], returns: formatted, from: [receiver, all] }
  - { language: [python, javascript, powershell], of: [any], call: [replace, replaceAll], returns: replaced, from: [receiver, operands] }
  - { language: [python, javascript, powershell], of: [any], call: [split], returns: split, from: [receiver, 0] }
  - { language: [python, javascript], of: [any], call: [reverse], decodes: { codec: reversed, from: [receiver] } }
  - { language: [python, javascript], of: [any], call: [map, flatMap, then, catch], returns: callback, from: [receiver] }
  - { language: [python, javascript, powershell], of: [any], call: [append, extend, add, update, push, unshift, set, setdefault, insert, add_header, attach, set_content, add_attachment, add_field], keeps: arguments }
  - language: [python, javascript, powershell]
    of: [any]
    call: [strip, rstrip, lstrip, trim, trimEnd, trimend, encode, decode, toString, tostring, lower, toLowerCase, expanduser, resolve, absolute, as_posix, copy, values, flat, sort, catch, finally]
    returns: same
    from: [receiver]
  - { language: [python, javascript, powershell], of: [any], call: [match, matchAll, group, partition, substring, substr, removeprefix], returns: part, from: [receiver] }
  # From these, what went in cannot be told.
  - language: [python, javascript, powershell]
    of: [any]
    call: [startswith, endswith, startsWith, endsWith, includes, contains, test, indexOf, count, exists, is_file, is_dir, has, hexdigest, digest,
           sign, sign_message, signMessage, sign_transaction, signTransaction, signTypedData, sign_typed_data, getAddress, pubkey, public_key, toBase58]
    returns: nothing
  - { language: [python, javascript, powershell], of: [any], name: [length, size, count, address, publicKey, public_key, status, status_code, statusCode, ok, returncode], returns: nothing }

  # Open files, connections and processes.
  - language: [python, javascript, powershell]
    of: [any]
    call: [write, writelines, writeline, send, sendall, sendto, end, emit, communicate, request, sendmail, send_message, storbinary, storlines, setRequestHeader]
    feeds: { from: [all], to: [receiver] }
  # A client of any library, as long as it is given a URL.
  - { language: [python, javascript], of: [any], call: [get, post, put, patch, request, fetch], contacts: { to: [0, 1, url], needs-url: true } }
  - { language: [python, javascript], of: [any], call: [get], returns: member, from: [receiver, operands], unless: [url] }
