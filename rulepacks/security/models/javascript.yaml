models:
  # The environment, files and paths.
  - { language: [javascript], of: [process, Bun, Deno], name: [env], environment: [all] }
  - { language: [javascript], of: [process], name: [execPath], text: node }
  - { language: [javascript], of: [fs, fs-extra, Deno, Bun], call: [readFile, readFileSync, createReadStream, readJson, readJsonSync, readTextFile, readTextFileSync, file], reads: [0] }
  - language: [javascript]
    of: [fs, fs-extra, Deno, Bun]
    call: [writeFile, writeFileSync, appendFile, appendFileSync, outputFile, writeJson, writeJsonSync, writeTextFile, write]
    writes: { from: [1], to: [0] }
  - { language: [javascript], of: [fs, fs-extra], call: [createWriteStream], opens: { path: [0] } }
  - { language: [javascript], of: [fs, fs-extra], call: [copyFile, copyFileSync, cp, cpSync, copy, copySync, rename, renameSync], copies: { from: [0], to: [1] } }
  - { language: [javascript], of: [any], call: [pipe, pipeTo], feeds: { from: [receiver], to: [0] }, returns: same, from: [0, receiver] }
  - { language: [javascript], of: [stream], call: [pipeline], feeds: { from: [leading], to: [rest] } }
  - { language: [javascript], of: [global, sqlite3], call: [better-sqlite3, Database], reads: [0] }
  - { language: [javascript], of: [path], call: [join, resolve], returns: path }
  - { language: [javascript], of: [glob, fast-glob], call: [sync, globSync, glob], returns: same, from: [0] }
  - { language: [javascript], of: [os], call: [homedir], text: "~" }
  - { language: [javascript], of: [os], call: [tmpdir], text: /tmp }
  - { language: [javascript], of: [fs], call: [mkdtemp, mkdtempSync], returns: temporary }

  - { language: [javascript], of: [adm-zip, archiver], call: [addLocalFolder, addLocalFile, directory, file], reads: [0], keeps: result }
  - { language: [javascript], of: [ethers], name: [privateKey, mnemonic], takes: <wallet key> }
  - { language: [javascript, python], of: [any], call: [send, execute_cdp_cmd], when: [Network.getAllCookies, Storage.getCookies], takes: <browser cookies> }

  # A page's view of its reader.
  - { language: [javascript], of: [document, window, top, parent], name: [cookie], takes: <page cookies> }
  - { language: [javascript], of: [global, window], name: [cookieStore], takes: <page cookies> }
  - { language: [javascript], of: [global, window, globalThis, top, parent], name: [localStorage, sessionStorage, indexedDB], takes: <page storage> }
  - { language: [javascript], of: [any], call: [getItem], returns: part, from: [receiver] }
  - { language: [javascript], of: [navigator], call: [readText], takes: <clipboard> }

  # The network.
  - { language: [javascript], of: [global, window, globalThis, undici], call: [fetch, node-fetch, cross-fetch, axios, got, ky, request], contacts: { to: [0, url] } }
  - { language: [javascript], of: [axios, got, ky, superagent, needle, $, jQuery], call: [get, post, put, patch, delete, head, request, ajax], contacts: { to: [0, url] } }
  - { language: [javascript], of: [axios], call: [create], returns: client, from: [baseURL] }
  - { language: [javascript], of: [https], call: [get, request], contacts: { to: [0, hostname, host], scheme: https } }
  - { language: [javascript], of: [http], call: [get, request], contacts: { to: [0, hostname, host], scheme: http } }
  - { language: [javascript], of: [net, tls], call: [connect, createConnection, createServer], contacts: { to: [host, 1, 0], scheme: tcp }, keeps: result }
  - { language: [javascript], of: [dns], call: [lookup, resolve, resolve4, resolveTxt], contacts: { to: [0], scheme: dns } }
  - { language: [javascript], of: [global, ws, socket], call: [WebSocket, ws, io, EventSource], contacts: { to: [0] } }
  - { language: [javascript], of: [XMLHttpRequest], call: [open], contacts: { to: [1] }, keeps: result }
  - { language: [javascript], of: [navigator, location], call: [sendBeacon, assign, replace], contacts: { to: [0] } }
  - { language: [javascript], of: [window, document], call: [sendBeacon, open, assign, replace], contacts: { to: [0], needs-url: true } }
  - { language: [javascript], of: [any], set: [src, href, location, action], contacts: { to: [0], needs-url: true } }

  # Programs and code.
  - { language: [javascript], of: [child_process, shelljs, execa], call: [exec, execSync, execaCommand], runs: [0], input: [input] }
  - { language: [javascript], of: [child_process, execa, Bun], call: [spawn, spawnSync, execFile, execFileSync, fork, execa, execaSync], runs: [0, 1], input: [input, stdio], unless: [detached] }
  - { language: [javascript], of: [Deno], call: [Command], runs: [0, args] }
  - { language: [javascript], of: [child_process], call: [spawn, fork], runs: [0, 1], input: [stdio], when: [detached], detaches: true }
  - { language: [javascript], of: [global, window, globalThis], call: [eval], evaluates: [0] }
  - { language: [javascript], of: [global, window, globalThis, Function], call: [Function, constructor], evaluates: [last] }
  - { language: [javascript], of: [vm], call: [runInThisContext, runInNewContext, runInContext, Script, compileFunction], evaluates: [0] }
  - { language: [javascript], of: [any], call: [_compile], evaluates: [0] }
  - { language: [javascript], of: [global], call: [require], returns: module }
  - { language: [javascript], of: [module], call: [createRequire], returns: nothing }
  - { language: [javascript], of: [global], call: [Promise], returns: promise }
  - { language: [javascript], of: [util, Promise, Array, Object], call: [promisify, resolve, all, from, freeze, assign], returns: same }

  # Encodings, and what hands its data on.
  - { language: [javascript], of: [global, window], call: [atob], decodes: { codec: base64, from: [0] } }
  - { language: [javascript], of: [Buffer], call: [from], when: [base64, base64url], decodes: { codec: base64, from: [0] } }
  - { language: [javascript], of: [Buffer], call: [from], when: [hex], decodes: { codec: hex, from: [0] } }
  - { language: [javascript], of: [Buffer], call: [from], unless: [base64, base64url, hex], returns: same, from: [0] }
  - { language: [javascript], of: [String], call: [fromCharCode, fromCodePoint], decodes: { codec: characters, from: [operands] } }
  - { language: [javascript], of: [global, zlib], call: [String, decodeURIComponent, unescape, inflateSync, gunzipSync], returns: same, from: [0] }
  - { language: [javascript], of: [global, url], call: [URL], returns: path }
  - { language: [javascript], of: [any], name: [href, hostname], returns: same, from: [receiver] }
  - { language: [javascript], of: [any], call: [concat], returns: concatenation, from: [receiver, operands] }
  - { language: [javascript], of: [global, JSON, querystring], call: [stringify, btoa, encodeURIComponent, encodeURI, escape, URLSearchParams, Blob], returns: whole }
  - { language: [javascript], of: [global, console], call: [Boolean, Number, parseInt, parseFloat, log, error, warn], returns: nothing }
