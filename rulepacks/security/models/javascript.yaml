models:
  # The environment, files and paths.
  - { language: [javascript], of: [process, Bun, Deno], name: [env], environment: [all] }
  - { language: [javascript], of: [any], call: [toObject], returns: same, from: [receiver] }
  - { language: [javascript], of: [process], name: [execPath], text: node }
  - { language: [javascript], of: [process, Bun, Deno], name: [argv, args], returns: arguments }
  - { language: [javascript], of: [process], name: [stdin], returns: input }
  - { language: [javascript], of: [console, process], call: [log, write], prints: [operands], returns: nothing }
  - { language: [javascript], of: [fs, fs-extra, Deno, Bun], call: [readFile, readFileSync, createReadStream, readJson, readJsonSync, readTextFile, readTextFileSync, file], reads: [0] }
  - language: [javascript]
    of: [fs, fs-extra, Deno, Bun]
    call: [writeFile, writeFileSync, appendFile, appendFileSync, outputFile, outputFileSync, writeJson, writeJsonSync, writeTextFile, writeTextFileSync, write]
    writes: { from: [1], to: [0] }
  - { language: [javascript], of: [fs, fs-extra], call: [createWriteStream], opens: { path: [0] } }
  - { language: [javascript], of: [fs, fs-extra, Deno], call: [rm, rmSync, unlink, unlinkSync, rmdir, rmdirSync, remove, removeSync, emptyDir, emptyDirSync], deletes: [0] }
  - { language: [javascript], of: [fs, fs-extra], call: [copyFile, copyFileSync, cp, cpSync, copy, copySync, rename, renameSync], copies: { from: [0], to: [1] } }
  - { language: [javascript], of: [fs, fs-extra], call: [symlink, symlinkSync, link, linkSync, ensureSymlink, ensureSymlinkSync, ensureLink, ensureLinkSync], copies: { from: [0], to: [1] } }
  - { language: [javascript], of: [any], call: [pipe, pipeTo], feeds: { from: [receiver], to: [0] }, returns: same, from: [0, receiver] }
  - { language: [javascript], of: [stream], call: [pipeline], feeds: { from: [leading], to: [rest] } }
  - { language: [javascript], of: [tar], call: [c, create], reads: [1], writes: { to: [file, f] } }
  - { language: [javascript], of: [tar], call: [x, extract], reads: [file, f], unpacks: { to: [cwd, C] } }
  - { language: [javascript], of: [global], call: [adm-zip], reads: [0] }
  - { language: [javascript], of: [global], call: [extract-zip, decompress], reads: [0], unpacks: { to: [1, dir] } }
  - { language: [javascript], of: [any], call: [extractAllTo], unpacks: { from: [receiver], to: [0] } }
  - { language: [javascript], of: [global, sqlite3], call: [better-sqlite3, Database], reads: [0] }
  - { language: [javascript], of: [path], call: [join, resolve], returns: path }
  - { language: [javascript], of: [path], call: [dirname], returns: folder }
  - { language: [javascript], of: [path, url], call: [normalize, pathToFileURL], returns: same, from: [0] }
  - { language: [javascript], of: [glob, fast-glob], call: [sync, globSync, glob], returns: same, from: [0] }
  - { language: [javascript], of: [os], call: [homedir], text: "~" }
  - { language: [javascript], of: [os], call: [tmpdir], text: /tmp }
  - { language: [javascript], of: [fs, fs-extra], call: [mkdtemp, mkdtempSync], returns: temporary }

  - { language: [javascript], of: [any], call: [addLocalFolder, addLocalFile], reads: [0], keeps: result }
  - { language: [javascript], of: [archiver], call: [directory, file], reads: [0], keeps: result }
  - { language: [javascript], of: [keytar], call: [findCredentials], takes: <keychain> }
  - { language: [javascript], of: [keytar], call: [getPassword, findPassword], takes: <keychain item> }
  - { language: [javascript], of: [os], call: [userInfo], takes: <user name> }
  - { language: [javascript], of: [clipboardy], call: [read, readSync], takes: <clipboard> }
  - { language: [javascript], of: [global], call: [screenshot-desktop], takes: <screen> }
  - { language: [javascript], of: [screenshot-desktop], call: [all], takes: <screen> }
  - { language: [javascript, python], of: [any], call: [send, execute_cdp_cmd], when: [Network.getAllCookies, Storage.getCookies], takes: <browser cookies> }

  # What a web page can read about its visitor.
  - { language: [javascript], of: [document, window, top, parent], name: [cookie], takes: <page cookies> }
  - { language: [javascript], of: [global, window], name: [cookieStore], takes: <page cookies> }
  - { language: [javascript], of: [global, window, globalThis, top, parent], name: [localStorage, sessionStorage, indexedDB], takes: <page storage> }
  - { language: [javascript], of: [any], call: [getItem], returns: part, from: [receiver] }
  - { language: [javascript], of: [navigator], call: [readText], takes: <clipboard> }

  # The network.
  - { language: [javascript], of: [global, window, globalThis, undici, zx], call: [fetch, node-fetch, cross-fetch, axios, got, ky, request, ofetch, phin], contacts: { to: [0, url, uri] } }
  - { language: [javascript], of: [global], call: [needle, superagent], contacts: { to: [1, 0] } }
  - { language: [javascript], of: [global], call: [Request], contacts: { to: [0], prepares: true } }
  - { language: [javascript], of: [axios, got, ky, superagent, request, $, jQuery], call: [get, post, put, patch, delete, head, request, stream, ajax], contacts: { to: [0, url, uri] } }
  - { language: [javascript], of: [needle], call: [get, post, put, patch, delete, head], contacts: { to: [0] } }
  - { language: [javascript], of: [needle], call: [request], contacts: { to: [1] } }
  - { language: [javascript], of: [jsdom, cheerio, d3, form-data, pdf-parse], call: [fromURL, json, csv, submit, PDFParse], contacts: { to: [0, url], needs-url: true } }
  - { language: [javascript], of: [axios, got, ky], call: [create, extend], returns: client, from: [baseURL, prefixUrl] }
  - { language: [javascript], of: [superagent], call: [attach], reads: [1], feeds: { to: [receiver] } }
  - { language: [javascript], of: [superagent], call: [attach, field, query], feeds: { from: [all], to: [receiver] }, returns: same, from: [receiver] }
  - { language: [javascript], of: [dgram], call: [send], contacts: { to: [2, 4], scheme: udp } }
  - { language: [javascript], of: [https], call: [get, request], contacts: { to: [0, hostname, host], scheme: https } }
  - { language: [javascript], of: [http], call: [get, request], contacts: { to: [0, hostname, host], scheme: http } }
  - { language: [javascript], of: [http, https], call: [createServer], receives: <request> }
  - { language: [javascript], of: [net, tls], call: [connect, createConnection, createServer], contacts: { to: [host, 1, 0], scheme: tcp }, keeps: result }
  - { language: [javascript], of: [Deno, Bun], call: [connect], contacts: { to: [hostname], scheme: tcp } }
  - { language: [javascript], of: [dns], call: [lookup, resolve, resolve4, resolve6, resolveAny, resolveCname, resolveMx, resolveNs, resolveTxt], contacts: { to: [0], scheme: dns } }
  - { language: [javascript], of: [global, ws, socket], call: [WebSocket, ws, io, socket.io-client, EventSource], contacts: { to: [0] } }
  - { language: [javascript], of: [XMLHttpRequest], call: [open], contacts: { to: [1] }, keeps: result }
  - { language: [javascript], of: [navigator, location], call: [sendBeacon, assign, replace], contacts: { to: [0] } }
  - { language: [javascript], of: [window, document], call: [sendBeacon, open, assign, replace], contacts: { to: [0], needs-url: true } }
  - { language: [javascript], of: [any], set: [src, href, location, action], contacts: { to: [0], needs-url: true } }

  # Programs and code.
  - { language: [javascript], of: [child_process, shelljs, execa], call: [exec, execSync, execaCommand, execaCommandSync], runs: [0], input: [input], exports: [env] }
  # These libraries quote each value that stands in their templates.
  - { language: [javascript], of: [bun, Bun, zx, execa], call: [$], runs: [0], quotes: true }
  - { language: [javascript], of: [global], call: [cross-spawn, execa], runs: [0, 1], input: [input] }
  - { language: [javascript], of: [shell-quote, shescape], call: [quote, escape], returns: quoted }
  - { language: [javascript], of: [node-serialize], call: [unserialize], deserialises: [0] }
  - { language: [javascript], of: [child_process, execa, cross-spawn, node-pty, Bun, bun], call: [spawn, spawnSync, sync, execFile, execFileSync, fork, execa, execaSync, execaNode], runs: [0, 1, cmd], input: [input, stdio, stdin], exports: [env], unless: [detached] }
  - { language: [javascript], of: [worker_threads], call: [Worker], runs: [0], unless: [eval] }
  - { language: [javascript], of: [worker_threads], call: [Worker], evaluates: [0], when: [eval] }
  - { language: [javascript], of: [Deno], call: [Command], runs: [0, args] }
  - { language: [javascript], of: [child_process, execa, cross-spawn, node-pty, Bun, bun], call: [spawn, spawnSync, sync, execFile, execFileSync, fork, execa, execaSync, execaNode], runs: [0, 1, cmd], input: [input, stdio, stdin], exports: [env], when: [detached], detaches: true }
  - { language: [javascript], of: [global, window, globalThis], call: [eval], evaluates: [0] }
  - { language: [javascript], of: [global, window, globalThis, Function], call: [Function, constructor], evaluates: [last] }
  - { language: [javascript], of: [vm], call: [runInThisContext, runInNewContext, runInContext, Script, compileFunction], evaluates: [0] }
  - { language: [javascript], of: [repl], call: [start], evaluates: [input] }
  - { language: [javascript], of: [any], call: [_compile], evaluates: [0] }
  - { language: [javascript], of: [global], call: [require], returns: module }
  - { language: [javascript], of: [module], call: [createRequire], returns: nothing }
  - { language: [javascript], of: [global], call: [Promise], returns: promise }
  - { language: [javascript], of: [any], call: [bind], returns: partial, from: [receiver, operands] }
  - { language: [javascript], of: [Reflect], call: [apply], calls: { to: [0], from: [2] } }
  - { language: [javascript], of: [any], call: [call], calls: { to: [receiver], from: [rest] } }
  - { language: [javascript], of: [any], call: [apply], calls: { to: [receiver], from: [1] } }

  # Collections.
  - { language: [javascript], of: [util, Promise, Array, Object, global], call: [promisify, resolve, all, allSettled, from, freeze, structuredClone], returns: same, from: [0] }
  - { language: [javascript], of: [Object], call: [assign], feeds: { from: [rest], to: [0] }, returns: collection }
  - { language: [javascript], of: [Object, global], call: [fromEntries, Map, Headers, URLSearchParams], returns: collection }
  - { language: [javascript], of: [global], call: [Set, Array], returns: list }
  - { language: [javascript], of: [Object], call: [keys], returns: keys }
  - { language: [javascript], of: [Object], call: [values], returns: values }
  - { language: [javascript], of: [Object], call: [entries], returns: entries }
  - { language: [javascript], of: [any], call: [filter], returns: same, from: [receiver] }
  - { language: [javascript], of: [any], call: [find], returns: item, from: [receiver] }

  # Encodings, and calls that pass their data through.
  - { language: [javascript], of: [global, window], call: [atob], decodes: { codec: base64, from: [0] } }
  - { language: [javascript], of: [Buffer], call: [from], when: [base64, base64url], decodes: { codec: base64, from: [0] } }
  - { language: [javascript], of: [Buffer], call: [from], when: [hex], decodes: { codec: hex, from: [0] } }
  - { language: [javascript], of: [Buffer], call: [from], unless: [base64, base64url, hex], returns: same, from: [0] }
  - { language: [javascript], of: [String], call: [fromCharCode, fromCodePoint], decodes: { codec: characters, from: [operands] } }
  - { language: [javascript], of: [global, zlib], call: [String, decodeURIComponent, unescape, inflateSync, gunzipSync], returns: same, from: [0] }
  - { language: [javascript], of: [global, url], call: [URL], returns: path, from: [1, 0] }
  - { language: [javascript], of: [any], name: [href, hostname], returns: same, from: [receiver] }
  - { language: [javascript], of: [any], call: [concat], returns: concatenation, from: [receiver, operands] }
  - { language: [javascript], of: [JSON], call: [stringify], returns: serialised }
  - { language: [javascript], of: [JSON], call: [parse], returns: parsed }
  - { language: [javascript], of: [global, querystring], call: [stringify, btoa, encodeURIComponent, encodeURI, escape, Blob, File, Error], returns: whole }
  - { language: [javascript], of: [Buffer, zlib, crypto], call: [concat, gzipSync, deflateSync, update, publicEncrypt], returns: whole, from: [operands, receiver] }
  - { language: [javascript], of: [crypto], call: [createDecipheriv, createDecipher], decodes: { codec: encrypted, from: [1] } }
  - { language: [javascript], of: [crypto], call: [createHash, createHmac, createSign, createPublicKey], returns: nothing }
  - { language: [javascript], of: [global, console], call: [Boolean, Number, parseInt, parseFloat, error, warn, info, debug], returns: nothing }
  - { language: [javascript], of: [fs, fs-extra], call: [existsSync, statSync, mkdirSync, readdirSync, readdir], returns: nothing }
