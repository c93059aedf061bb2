models:
  # The environment, files and paths.
  - { language: [python], of: [os, posix], name: [environ, environb], environment: [all] }
  - { language: [python], of: [os], call: [getenv], environment: [key, operands, default] }
  - { language: [python], of: [sys], name: [executable], text: python3 }
  - { language: [python], of: [global, io, codecs, builtins, aiofiles, gzip], call: [open], opens: { path: [0, file, filename], mode: [1, mode] } }
  - { language: [python], of: [any], call: [open], opens: { path: [receiver], mode: [0, mode] } }
  - { language: [python], of: [any], call: [read_text, read_bytes], name: [read_text, read_bytes], reads: [receiver] }
  - { language: [python], of: [any], call: [write_text, write_bytes], writes: { from: [0, data], to: [receiver] } }
  - { language: [python], of: [sys], name: [argv], returns: arguments }
  - { language: [python], of: [sys], name: [stdin], returns: input }
  - { language: [python], of: [global], call: [input], returns: input }
  - { language: [python], of: [sys], call: [write], prints: [0] }
  - { language: [python], of: [argparse, optparse], call: [add_argument, add_option], keeps: option }
  - { language: [python], of: [fileinput, linecache], call: [input, FileInput, getline, getlines], reads: [0, files, filename] }
  - { language: [python], of: [configparser], call: [read], reads: [0, filenames], keeps: result }
  - { language: [python], of: [configparser], call: [read_file, read_string], keeps: arguments }
  - { language: [python], of: [configparser], call: [get], returns: part, from: [receiver] }
  - { language: [python], of: [netrc], call: [netrc], takes: ~/.netrc }
  - { language: [python], of: [keyring], call: [get_password, get_credential], takes: <keychain item> }
  - { language: [python], of: [os], call: [fdopen], opens: { path: [0], mode: [1, mode] } }
  - { language: [python], of: [os], call: [read], reads: [0] }
  - { language: [python], of: [os], call: [open], returns: same, from: [0, path] }
  - { language: [python], of: [os], call: [write], feeds: { from: [1], to: [0] } }
  - { language: [python], of: [any], call: [readinto, recv_into], keeps: buffer }
  - { language: [python], of: [any], call: [read, readline, readlines, getvalue], returns: same, from: [receiver] }
  - { language: [python], of: [pickle, plistlib], call: [dump], feeds: { from: [0, obj, value], to: [1, file, fp] }, returns: whole }
  - { language: [python], of: [json, yaml, toml], call: [dump, dumps, safe_dump], feeds: { to: [1, fp, stream, f] }, returns: serialised }
  - { language: [python], of: [global], call: [print], feeds: { from: [operands], to: [file] }, prints: [operands], returns: nothing }
  - { language: [python], of: [shutil, os], call: [rmtree, remove, unlink], deletes: [0, path] }
  - { language: [python], of: [any], call: [unlink], deletes: [receiver] }
  - { language: [python], of: [shutil], call: [copyfileobj], feeds: { from: [0, fsrc], to: [1, fdst] } }
  - { language: [python], of: [shutil, os], call: [copy, copy2, copyfile, copytree, move, rename, replace], copies: { from: [0, src], to: [1, dst] }, returns: same, from: [1, dst] }
  - { language: [python], of: [os], call: [symlink, link], copies: { from: [0, src], to: [1, dst] } }
  - { language: [python], of: [any], call: [symlink_to, hardlink_to], copies: { from: [0, target], to: [receiver] } }
  - { language: [python], of: [shutil], call: [make_archive], reads: [2, 3, root_dir, base_dir], writes: { to: [0, base_name] }, returns: same, from: [0, base_name] }
  - { language: [python], of: [shutil], call: [unpack_archive], reads: [0, filename], unpacks: { to: [1, extract_dir] } }
  - { language: [python], of: [tarfile, zipfile], call: [open, ZipFile], opens: { path: [0, name, file, fileobj], mode: [1, mode] } }
  - { language: [python], of: [tarfile, zipfile], call: [add, write], reads: [0, name, filename], feeds: { to: [receiver] } }
  - { language: [python], of: [any], call: [extractall], unpacks: { from: [receiver], to: [0, path] } }
  - { language: [python], of: [any], call: [extract], unpacks: { from: [receiver], to: [1, path] }, returns: part, from: [receiver] }
  - { language: [python], of: [pandas, numpy, openpyxl], call: [read_csv, read_excel, read_json, read_parquet, read_table, loadtxt, fromfile, load_workbook], reads: [0, filepath_or_buffer, io, path_or_buf, path, fname, file, filename] }
  - { language: [python], of: [PIL, fitz, pymupdf, pdfplumber, pypdf, PyPDF2, cv2], call: [open, PdfReader, imread], reads: [0, fp, filename, path_or_fp, stream] }
  - { language: [python], of: [any], call: [to_csv, to_excel, to_parquet, savefig], writes: { from: [receiver], to: [0, path_or_buf, excel_writer, path, fname] }, returns: whole, from: [receiver] }
  - { language: [python], of: [PIL, pyautogui, pyscreeze, docx, pptx, openpyxl, fitz], call: [save], writes: { from: [receiver], to: [0, fp, filename, file, path_or_stream] } }
  - { language: [python], of: [xml, lxml, defusedxml], call: [parse, iterparse], reads: [0, source, file] }
  - { language: [python], of: [sqlite3], call: [connect], reads: [0, database] }
  - { language: [python], of: [dotenv], call: [dotenv_values, load_dotenv], reads: [0, dotenv_path] }
  - { language: [python], of: [pathlib, global], call: [Path, PurePath, PosixPath], returns: path }
  - { language: [python], of: [any], name: [parent], returns: folder, from: [receiver] }
  - { language: [python], of: [os], call: [dirname], returns: folder }
  - { language: [python], of: [pathlib, Path], call: [home], text: "~" }
  - { language: [python], of: [os], call: [join], returns: path }
  - { language: [python], of: [any], call: [joinpath, glob, rglob], returns: path, from: [receiver, operands, pattern] }
  - { language: [python], of: [any], call: [iterdir], returns: same, from: [receiver] }
  - { language: [python], of: [os, glob, shlex], call: [expanduser, expandvars, abspath, realpath, normpath, walk, glob, iglob, split, fspath], returns: same, from: [0] }
  - { language: [python], of: [shlex, pipes], call: [quote], returns: quoted }
  - { language: [python], of: [shutil], call: [which], returns: same, from: [0] }
  - { language: [python], of: [site], call: [getusersitepackages, getsitepackages], text: site-packages }
  - { language: [python], of: [tempfile], call: [gettempdir], text: /tmp }
  - { language: [python], of: [tempfile], call: [mktemp, mkdtemp, mkstemp, TemporaryDirectory], returns: temporary }
  - { language: [python], of: [tempfile], call: [NamedTemporaryFile], returns: temporary }
  - { language: [python], of: [any], name: [name], returns: same, from: [receiver] }
  - { language: [python], of: [os], call: [chdir], enters: [0, path] }
  - { language: [python], of: [browser_cookie3, browsercookie, pycookiecheat, rookiepy], call: [load, chrome, firefox, edge, brave, safari, chromium, opera, opera_gx, vivaldi, librewolf, arc, chrome_cookies, firefox_cookies, get_cookies], takes: <browser cookies> }
  - { language: [python], of: [os, getpass], call: [getlogin, getuser], takes: <user name> }
  - { language: [python], of: [pyperclip], call: [paste], takes: <clipboard> }
  - { language: [python], of: [PIL], call: [grabclipboard], takes: <clipboard>, returns: object }
  - { language: [python], of: [PIL, mss], call: [grab], takes: <screen>, returns: object }
  - { language: [python], of: [mss], call: [shot], takes: <screen>, writes: { to: [output] } }
  - { language: [python], of: [pyautogui, pyscreeze], call: [screenshot], takes: <screen>, writes: { to: [0, imageFilename] }, returns: object }

  # The network.
  - { language: [python], of: [requests, httpx, aiohttp, urllib3, cloudscraper, curl_cffi], call: [get, post, put, patch, delete, head, options], contacts: { to: [0, url] } }
  - { language: [python], of: [requests, httpx, aiohttp, urllib3], call: [request, stream, urlopen], contacts: { to: [1, url] } }
  - { language: [python], of: [httpx], call: [Client, AsyncClient], returns: client, from: [base_url] }
  - { language: [python], of: [aiohttp], call: [ClientSession], returns: client, from: [0, base_url] }
  - { language: [python], of: [urllib, urllib2], call: [Request], contacts: { to: [0, url], prepares: true } }
  - { language: [python], of: [requests], call: [Request], contacts: { to: [1, url], prepares: true } }
  - { language: [python], of: [urllib, urllib2, global], call: [urlopen], contacts: { to: [0, url] } }
  - { language: [python], of: [urllib, urllib2], call: [open], contacts: { to: [0, fullurl] } }
  - { language: [python], of: [urllib], call: [urljoin], returns: path }
  - { language: [python], of: [feedparser], call: [parse], contacts: { to: [0, url_file_stream_or_string], needs-url: true } }
  - { language: [python], of: [pandas, polars, numpy, imageio], call: [read_csv, read_excel, read_json, read_parquet, read_table, read_html, read_xml, read_pickle, loadtxt, imread], contacts: { to: [0], needs-url: true } }
  - { language: [python], of: [weasyprint, cairosvg, jwt], call: [HTML, svg2png, svg2pdf, PyJWKClient], contacts: { to: [0, url, uri], needs-url: true } }
  - { language: [python], of: [pycurl], call: [setopt, setopt_string], contacts: { to: [1], needs-url: true }, keeps: result }
  - { language: [python], of: [pycurl], call: [setopt, setopt_string], feeds: { from: [1], to: [receiver] } }
  - { language: [python], of: [logging], call: [HTTPHandler, SocketHandler, DatagramHandler, SMTPHandler], contacts: { to: [0, host, mailhost], scheme: http } }
  - { language: [python], of: [logging], call: [addHandler], returns: same, keeps: result }
  - { language: [python], of: [logging], call: [debug, info, warning, error, critical, exception, log], feeds: { from: [operands], to: [receiver] }, returns: nothing }
  - { language: [python], of: [webbrowser], call: [open, open_new, open_new_tab], contacts: { to: [0, url], needs-url: true } }
  - { language: [python], of: [urllib, wget], call: [urlretrieve, download], contacts: { to: [0, url], saves: [1, filename, out], keeps-name: true } }
  - { language: [python], of: [http], call: [HTTPSConnection], contacts: { to: [0, host], scheme: https } }
  - { language: [python], of: [http], call: [HTTPConnection], contacts: { to: [0, host], scheme: http } }
  - { language: [python], of: [socket, asyncio, anyio], call: [connect, connect_ex, create_connection, open_connection, connect_tcp, bind], contacts: { to: [0, address, host, remote_host], scheme: tcp }, keeps: result }
  - { language: [python], of: [socket], call: [sendto], contacts: { to: [last], scheme: udp } }
  - { language: [python], of: [socket], call: [gethostbyname, gethostbyname_ex, getaddrinfo], contacts: { to: [0, host], scheme: dns } }
  - { language: [python], of: [dns], call: [resolve, query], contacts: { to: [0, qname], scheme: dns } }
  - { language: [python], of: [dns], call: [udp, tcp, tls, https], contacts: { to: [1, where], scheme: dns } }
  - { language: [python], of: [smtplib], call: [SMTP, SMTP_SSL], contacts: { to: [0, host], scheme: smtp } }
  - { language: [python], of: [telnetlib], call: [Telnet], contacts: { to: [0, host], scheme: tcp } }
  - { language: [python], of: [ftplib], call: [FTP, FTP_TLS], contacts: { to: [0, host], scheme: ftp } }
  - { language: [python], of: [websocket, websockets, aiohttp], call: [connect, create_connection, WebSocketApp, ws_connect], contacts: { to: [0, url, uri] }, keeps: result }
  - { language: [python], of: [any], call: [wrap_socket, makefile, fileno], returns: same, from: [0, sock, receiver] }

  # Programs and code.
  - { language: [python], of: [subprocess], call: [run, call, check_call, check_output, Popen, getoutput, getstatusoutput], runs: [0, args, cmd], input: [input, stdin], exports: [env], unless: [start_new_session, creationflags] }
  - { language: [python], of: [subprocess], call: [run, call, check_call, check_output, Popen], runs: [0, args], input: [input, stdin], exports: [env], when: [start_new_session, creationflags], detaches: true }
  - { language: [python], of: [os, pty], call: [system, popen, startfile, spawn], runs: [0, command, cmd, argv] }
  - { language: [python], of: [os], call: [execv, execvp, execve, execvpe, posix_spawn, posix_spawnp], runs: [1, args, argv] }
  - { language: [python], of: [os], call: [execl, execlp, execle, execlpe, spawnl, spawnlp], runs: [rest] }
  - { language: [python], of: [os], call: [spawnv, spawnvp, spawnve, spawnvpe], runs: [2, args] }
  - { language: [python], of: [invoke, pexpect], call: [run, sudo], runs: [0, command] }
  - { language: [python], of: [pexpect], call: [spawn], runs: [0, command, 1, args] }
  - { language: [python], of: [pexpect, psutil, anyio], call: [PopenSpawn, Popen, run_process, open_process], runs: [0, cmd, command] }
  - { language: [python], of: [asyncio], call: [create_subprocess_shell, create_subprocess_exec], runs: [operands, cmd], input: [stdin] }
  - { language: [python], of: [os], call: [dup2], redirects-input: [0] }
  - { language: [python], of: [global, builtins, __builtins__], call: [exec, eval], evaluates: [0] }
  - { language: [python], of: [pickle, dill, cloudpickle], call: [loads, load], deserialises: [0, file, str] }
  - { language: [python], of: [yaml], call: [unsafe_load, unsafe_load_all], deserialises: [0, stream] }
  - { language: [python], of: [yaml], call: [load, load_all], when: [UnsafeLoader], deserialises: [0, stream] }
  - { language: [python], of: [yaml], name: [Loader, CLoader, UnsafeLoader, CUnsafeLoader], text: UnsafeLoader }
  - { language: [python], of: [joblib, jsonpickle, pandas], call: [load, decode, read_pickle], deserialises: [0, filename, string, filepath_or_buffer] }
  - { language: [python], of: [torch], call: [load], unless: [weights_only], deserialises: [0, f] }
  - { language: [python], of: [flask], call: [render_template_string], deserialises: [0, source] }
  - { language: [python], of: [code, types], call: [runsource, runcode, push, FunctionType], evaluates: [0, source, code, line] }
  - { language: [python], of: [runpy, ctypes], call: [run_path, CDLL], runs: [0, path_name, name] }
  - { language: [python], of: [importlib], call: [spec_from_file_location, SourceFileLoader], runs: [1, location, path] }
  - { language: [python], of: [sys, site, zipimport], call: [insert, append, addsitedir, zipimporter], loads: [last] }
  - { language: [python], of: [global, importlib], call: [__import__, import_module], returns: module }
  - { language: [python], of: [global], call: [getattr], returns: member }
  - { language: [python], of: [global], call: [vars], returns: same }
  - { language: [python], of: [any], name: [__dict__], returns: same, from: [receiver] }
  - { language: [python], of: [global], call: [setattr], feeds: { from: [2], to: [0] } }
  - { language: [python], of: [winreg], call: [SetValue, SetValueEx], starts: [last] }
  - { language: [python], of: [crontab], call: [new], starts: [0, command] }

  # Encodings, and calls that pass their data through.
  - { language: [python], of: [base64, binascii], call: [b64decode, urlsafe_b64decode, standard_b64decode, decodebytes, a2b_base64], decodes: { codec: base64, from: [0, s] } }
  - { language: [python], of: [bytes, bytearray, binascii, base64], call: [fromhex, unhexlify, b16decode], decodes: { codec: hex, from: [0] } }
  - { language: [python], of: [codecs], call: [decode, encode], when: [rot13, rot_13, rot-13], decodes: { codec: rot13, from: [0] } }
  - { language: [python], of: [codecs], call: [decode], when: [hex], decodes: { codec: hex, from: [0] } }
  - { language: [python], of: [base64, marshal], call: [b85decode, a85decode, b32decode, loads], decodes: { codec: opaque, from: [0] } }
  - { language: [python], of: [global], call: [chr, bytes, bytearray], decodes: { codec: characters, from: [0] } }
  - { language: [python], of: [global], call: [reversed], decodes: { codec: reversed, from: [0] } }
  - { language: [python], of: [global, zlib, gzip, bz2, lzma, textwrap, copy, contextlib, asyncio], call: [str, compile, decompress, dedent, copy, deepcopy, closing, enter_context, run, create_task, ensure_future, wait_for, run_until_complete], returns: same, from: [0, source] }
  - { language: [python], of: [io], call: [BytesIO, StringIO, TextIOWrapper], returns: list }
  - { language: [python], of: [json, yaml, tomllib, toml, ast], call: [load, loads, safe_load, literal_eval], returns: parsed }
  - language: [python]
    of: [global, pickle, base64, binascii, urllib, zlib, gzip, email]
    call: [repr, format, dumps, b64encode, urlsafe_b64encode, b32encode, b85encode, b16encode, encodebytes, hexlify, urlencode, quote, quote_plus, compress, MIMEText]
    returns: whole
    from: [all]
  - { language: [python], of: [re], call: [search, match, fullmatch, findall, finditer], returns: part, from: [operands] }
  - { language: [python], of: [re], call: [sub], returns: whole, from: [rest] }
  - { language: [python], of: [global, hashlib, hmac, jwt, os], call: [len, bool, int, float, round, range, isinstance, hasattr, any, all, sha256, sha512, sha1, md5, new, encode, exists, isfile, isdir, getsize, listdir, makedirs], returns: nothing }

  # Collections.
  - { language: [python], of: [global, collections, tqdm], call: [list, tuple, sorted, set, frozenset, iter, deque, tqdm], returns: list }
  - { language: [python], of: [global, collections, types], call: [dict, OrderedDict, SimpleNamespace], returns: collection }
  - { language: [python], of: [collections], call: [defaultdict], returns: collection, from: [rest] }
  - { language: [python], of: [global, random], call: [next, choice, min, max], returns: item }
  - { language: [python], of: [global], call: [enumerate], returns: numbered }
  - { language: [python], of: [global], call: [zip], returns: zipped }
  - { language: [python], of: [global, concurrent, multiprocessing], call: [map, imap, imap_unordered], returns: callback, from: [1] }

  # Functions that call another function.
  - { language: [python], of: [dataclasses, pydantic], call: [field, Field], calls: { to: [default_factory] }, returns: same, from: [default] }
  - { language: [python], of: [functools], call: [partial], returns: partial }
  - { language: [python], of: [concurrent, asyncio, atexit], call: [submit, to_thread, call_soon, register], calls: { to: [0], from: [rest] } }
  - { language: [python], of: [threading, multiprocessing], call: [Thread, Process], calls: { to: [1, target], from: [3, args, kwargs] } }
  - { language: [python], of: [threading], call: [Timer], calls: { to: [1, function], from: [2, args, kwargs] } }

  # Input from outside.
  - { language: [python], of: [flask, quart, bottle], name: [request], receives: <request> }
  - { language: [python], of: [http], name: [rfile, path, headers], receives: <request> }
