models:
  # The environment, files and paths.
  - { language: [python], of: [os, posix], name: [environ, environb], environment: [all] }
  - { language: [python], of: [os], call: [getenv], environment: [operands, default] }
  - { language: [python], of: [sys], name: [executable], text: python3 }
  - { language: [python], of: [global, io, codecs, builtins, aiofiles, gzip], call: [open], opens: { path: [0, file], mode: [1, mode] } }
  - { language: [python], of: [any], call: [open], opens: { path: [receiver], mode: [0, mode] } }
  - { language: [python], of: [any], call: [read_text, read_bytes], reads: [receiver] }
  - { language: [python], of: [any], call: [write_text, write_bytes], writes: { from: [0], to: [receiver] } }
  - { language: [python], of: [any], call: [read, readlines, getvalue], returns: same, from: [receiver] }
  - { language: [python], of: [json, pickle, yaml], call: [dump], feeds: { from: [0], to: [1] }, returns: whole }
  - { language: [python], of: [global], call: [print], feeds: { from: [operands], to: [file] }, returns: nothing }
  - { language: [python], of: [shutil], call: [copyfileobj], feeds: { from: [0], to: [1] } }
  - { language: [python], of: [shutil, os], call: [copy, copy2, copyfile, copytree, move, rename], copies: { from: [0], to: [1] }, returns: same, from: [1] }
  - { language: [python], of: [shutil], call: [make_archive], reads: [2, root_dir], writes: { to: [0] }, returns: same, from: [0] }
  - { language: [python], of: [tarfile, zipfile], call: [open, ZipFile], opens: { path: [0, name], mode: [1, mode] } }
  - { language: [python], of: [sqlite3], call: [connect], reads: [0] }
  - { language: [python], of: [dotenv], call: [dotenv_values, load_dotenv], reads: [0, dotenv_path] }
  - { language: [python], of: [pathlib, global], call: [Path, PurePath], returns: path }
  - { language: [python], of: [pathlib, Path], call: [home], text: "~" }
  - { language: [python], of: [os], call: [join], returns: path }
  - { language: [python], of: [any], call: [joinpath, glob, rglob], returns: path, from: [receiver, operands] }
  - { language: [python], of: [any], call: [iterdir], returns: same, from: [receiver] }
  - { language: [python], of: [os, glob, shlex], call: [expanduser, expandvars, abspath, realpath, normpath, walk, glob, iglob, split, quote], returns: same, from: [0] }
  - { language: [python], of: [site], call: [getusersitepackages, getsitepackages], text: site-packages }
  - { language: [python], of: [tempfile], call: [gettempdir], text: /tmp }
  - { language: [python], of: [tempfile], call: [mktemp, mkdtemp, mkstemp, TemporaryDirectory], returns: temporary }
  - { language: [python], of: [tempfile], call: [NamedTemporaryFile], returns: temporary }
  - { language: [python], of: [any], name: [name], returns: same, from: [receiver] }
  - { language: [python], of: [os], call: [chdir], enters: [0] }
  - { language: [python], of: [browser_cookie3, browsercookie, pycookiecheat, rookiepy], call: [load, chrome, firefox, edge, brave, safari, chromium, opera, chrome_cookies], takes: <browser cookies> }
  - { language: [python], of: [pyperclip], call: [paste], takes: <clipboard> }

  # The network.
  - { language: [python], of: [requests, httpx, aiohttp, urllib3, cloudscraper, curl_cffi], call: [get, post, put, patch, delete, head, options], contacts: { to: [0, url] } }
  - { language: [python], of: [requests, httpx, aiohttp, urllib3], call: [request, stream], contacts: { to: [1, url] } }
  - { language: [python], of: [httpx], call: [Client, AsyncClient], returns: client, from: [base_url] }
  - { language: [python], of: [aiohttp], call: [ClientSession], returns: client, from: [0, base_url] }
  - { language: [python], of: [urllib, urllib2], call: [Request], contacts: { to: [0, url] } }
  - { language: [python], of: [urllib, urllib2, global], call: [urlopen], contacts: { to: [0, url] } }
  - { language: [python], of: [urllib, wget], call: [urlretrieve, download], contacts: { to: [0, url], saves: [1, filename, out] } }
  - { language: [python], of: [http], call: [HTTPSConnection], contacts: { to: [0, host], scheme: https } }
  - { language: [python], of: [http], call: [HTTPConnection], contacts: { to: [0, host], scheme: http } }
  - { language: [python], of: [socket, asyncio], call: [connect, connect_ex, create_connection, open_connection, bind], contacts: { to: [0], scheme: tcp }, keeps: result }
  - { language: [python], of: [socket], call: [sendto], contacts: { to: [last], scheme: udp } }
  - { language: [python], of: [socket], call: [gethostbyname, getaddrinfo], contacts: { to: [0], scheme: dns } }
  - { language: [python], of: [smtplib], call: [SMTP, SMTP_SSL], contacts: { to: [0, host], scheme: smtp } }
  - { language: [python], of: [ftplib], call: [FTP, FTP_TLS], contacts: { to: [0, host], scheme: ftp } }
  - { language: [python], of: [websocket, websockets], call: [connect, create_connection, WebSocketApp], contacts: { to: [0, url, uri] } }
  - { language: [python], of: [any], call: [wrap_socket, makefile, fileno], returns: same, from: [0, receiver] }

  # Programs and code.
  - { language: [python], of: [subprocess], call: [run, call, check_call, check_output, Popen, getoutput, getstatusoutput], runs: [0, args], input: [input, stdin], unless: [start_new_session, creationflags] }
  - { language: [python], of: [subprocess], call: [run, call, Popen], runs: [0, args], input: [input, stdin], when: [start_new_session, creationflags], detaches: true }
  - { language: [python], of: [os, pty], call: [system, popen, startfile, spawn], runs: [0] }
  - { language: [python], of: [os], call: [execv, execvp, execl, execlp], runs: [0] }
  - { language: [python], of: [asyncio], call: [create_subprocess_shell, create_subprocess_exec], runs: [operands], input: [stdin] }
  - { language: [python], of: [os], call: [dup2], redirects-input: [0] }
  - { language: [python], of: [global, builtins, __builtins__], call: [exec, eval], evaluates: [0] }
  - { language: [python], of: [pickle, dill, cloudpickle], call: [loads], evaluates: [0] }
  - { language: [python], of: [runpy, ctypes], call: [run_path, CDLL], runs: [0] }
  - { language: [python], of: [importlib], call: [spec_from_file_location], runs: [1] }
  - { language: [python], of: [global, importlib], call: [__import__, import_module], returns: module }
  - { language: [python], of: [global], call: [getattr], returns: member }
  - { language: [python], of: [winreg], call: [SetValueEx], starts: [last] }
  - { language: [python], of: [crontab], call: [new], starts: [command] }

  # Encodings, and what hands its data on.
  - { language: [python], of: [base64, binascii], call: [b64decode, urlsafe_b64decode, standard_b64decode, decodebytes, a2b_base64], decodes: { codec: base64, from: [0] } }
  - { language: [python], of: [bytes, bytearray, binascii, base64], call: [fromhex, unhexlify, b16decode], decodes: { codec: hex, from: [0] } }
  - { language: [python], of: [codecs], call: [decode, encode], when: [rot13, rot_13, rot-13], decodes: { codec: rot13, from: [0] } }
  - { language: [python], of: [codecs], call: [decode], when: [hex], decodes: { codec: hex, from: [0] } }
  - { language: [python], of: [base64, marshal], call: [b85decode, a85decode, b32decode, loads], decodes: { codec: opaque, from: [0] } }
  - { language: [python], of: [global], call: [chr, bytes, bytearray], decodes: { codec: characters, from: [0] } }
  - { language: [python], of: [global], call: [reversed], decodes: { codec: reversed, from: [0] } }
  - { language: [python], of: [global], call: [map], returns: callback, from: [1] }
  - { language: [python], of: [global, zlib, gzip, bz2, lzma, textwrap, io], call: [str, list, tuple, sorted, set, compile, decompress, dedent, BytesIO, StringIO], returns: same, from: [0] }
  - language: [python]
    of: [global, json, base64, binascii, urllib, zlib, gzip, email]
    call: [dict, repr, dumps, b64encode, urlsafe_b64encode, b32encode, hexlify, urlencode, quote, quote_plus, compress, MIMEText]
    returns: whole
    from: [all]
  - { language: [python], of: [re], call: [search, match], returns: part, from: [1] }
  - { language: [python], of: [global, hashlib, hmac, jwt, os], call: [len, bool, int, float, isinstance, any, all, sha256, sha1, md5, new, encode, exists, isfile, getsize], returns: nothing }
