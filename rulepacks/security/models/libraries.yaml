# Libraries that reach no other machine and start no program, but for the calls that have models of their own.
# A library that is named nowhere is unknown, and what is handed to it has escaped.
models:
  # Python's own names.
  - language: [python]
    library:
      [abs, aiter, all, anext, any, ascii, bin, bool, bytearray, bytes, callable, chr, classmethod, compile, dict, dir, divmod, enumerate, filter,
       float, format, frozenset, getattr, globals, hasattr, hash, hex, id, input, int, isinstance, issubclass, iter, len, list, locals, map, max,
       memoryview, min, next, object, oct, open, ord, pow, print, property, range, repr, reversed, round, set, setattr, slice, sorted, staticmethod,
       str, sum, tuple, type, vars, zip, exit, quit, Exception, BaseException, ValueError, TypeError, KeyError, RuntimeError, OSError,
       IOError, FileNotFoundError, ImportError, SystemExit, NotImplementedError, PermissionError, TimeoutError, ConnectionError, EnvironmentError,
       AssertionError, IndexError, AttributeError, __file__, __name__]
  # Python's standard library.
  - language: [python]
    library:
      [__future__, abc, argparse, array, ast, asyncio, atexit, base64, binascii, bisect, builtins, bz2, calendar, cmath, cmd, code, codecs, collections,
       colorsys, concurrent, configparser, contextlib, contextvars, copy, csv, ctypes, curses, dataclasses, datetime, decimal, difflib, doctest,
       email, enum, errno, fcntl, filecmp, fileinput, fnmatch, fractions, ftplib, functools, gc, getopt, getpass, gettext, glob, graphlib, gzip,
       hashlib, heapq, hmac, html, http, importlib, inspect, io, ipaddress, itertools, json, keyword, linecache, locale, logging, lzma, marshal, math,
       mimetypes, mmap, msvcrt, multiprocessing, netrc, numbers, operator, optparse, os, pathlib, pickle, pipes, pkgutil, platform, plistlib, posix,
       posixpath, pprint, pty, pwd, py_compile, queue, quopri, random, re, readline, resource, runpy, sched, secrets, select, selectors, shelve,
       shlex, shutil, signal, site, smtplib, socket, socketserver, sqlite3, ssl, stat, statistics, string, struct, subprocess, sys, sysconfig,
       tarfile, telnetlib, tempfile, termios, textwrap, threading, time, timeit, tkinter, token, tokenize, tomllib, traceback, tty, types, typing,
       typing_extensions, unicodedata, unittest, urllib, urllib2, uuid, venv, warnings, wave, weakref, webbrowser, winreg, xml, zipfile, zlib,
       zoneinfo]
  # Third-party Python libraries, chosen by how many real skills import them.
  - language: [python]
    library:
      [PIL, cv2, skimage, imageio, numpy, pandas, polars, scipy, sklearn, statsmodels, sympy, networkx, pyarrow, h5py, duckdb, matplotlib, seaborn,
       plotly, mplfinance, torch, torchaudio, torchvision, tensorflow, jax, joblib, faiss, rdkit, Bio, anndata, scanpy, dotenv, yaml, ruamel, toml,
       tomli, simplejson, orjson, ujson, jsonschema, pydantic, pydantic_settings, attr, bs4, lxml, defusedxml, html2text, markdown, markdownify,
       markdown_it, mistune, readability, feedparser, jinja2, pygments, docx, pptx, openpyxl, xlrd, xlsxwriter, fitz, pymupdf, pdfplumber, pypdf,
       PyPDF2, pypdfium2, pdf2image, img2pdf, reportlab, fpdf, weasyprint, cairosvg, ebooklib, qrcode, pytesseract, rapidocr_onnxruntime, soundfile,
       sounddevice, librosa, pydub, moviepy, mutagen, rich, click, typer, colorama, termcolor, tabulate, tqdm, loguru, structlog, tenacity, six,
       packaging, setuptools, pytest, pytest_asyncio, hypothesis, responses, pytz, dateutil, tzlocal, icalendar, croniter, schedule, apscheduler,
       watchdog, psutil, cryptography, Crypto, Cryptodome, nacl, ecdsa, bcrypt, jwt, pyotp, base58, certifi, chardet, filelock, aiofiles, tiktoken, argon2, chromadb, lancedb, anyio,
       nest_asyncio, uvicorn, jieba, pypinyin, rapidfuzz, regex, pyautogui, pygetwindow, pyperclip, mss, keyring, browser_cookie3, dns, wget, invoke,
       pexpect, eth_account, eth_abi, eth_utils, solders, solana, playwright, playwright_stealth, selenium, pyppeteer, websocket, websockets,
       tomli_w, pandas_ta, ta, pdf2docx, google.auth, google.oauth2, google_auth_oauthlib, azure.identity]
  # JavaScript's own names.
  - language: [javascript]
    library:
      [Array, ArrayBuffer, BigInt, Blob, Boolean, Buffer, DataView, Date, Error, TypeError, RangeError, File, FormData, Function, Headers, Infinity,
       Intl, JSON, Map, Math, NaN, Number, Object, Promise, Proxy, Reflect, RegExp, Response, Set, String, Symbol, TextDecoder, TextEncoder, URL,
       URLSearchParams, Uint8Array, Uint16Array, Uint32Array, Int32Array, Float32Array, Float64Array, WeakMap, WeakSet, AbortController, AbortSignal,
       Event, EventTarget, CustomEvent, FileReader, Image, XMLHttpRequest, Bun, Deno, console, document, window, globalThis, global, navigator,
       location, performance, setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, queueMicrotask, requestAnimationFrame, isNaN,
       isFinite, alert, confirm, describe, it, expect, beforeEach, afterEach, __dirname, __filename]
  # Node's and Bun's modules.
  - language: [javascript]
    library:
      [assert, async_hooks, buffer, child_process, cluster, constants, crypto, dgram, dns, events, fs, http, https, module, net, os, path, perf_hooks,
       process, querystring, readline, repl, stream, string_decoder, test, timers, tls, tty, url, util, v8, vm, worker_threads, zlib, bun, "bun:test",
       "bun:sqlite"]
  # Third-party JavaScript libraries, chosen by how many real skills import them.
  - language: [javascript]
    library:
      [commander, yargs, minimist, inquirer, prompts, ora, chalk, picocolors, cli-table3, table, pino, debug, dotenv, conf, zod, ajv,
       ajv-formats, "@sinclair/typebox", lodash, uuid, nanoid, semver, diff, dayjs, moment, date-fns, luxon, chrono-node, node-cron, glob, fast-glob,
       minimatch, chokidar, fs-extra, tar, archiver, adm-zip, jszip, fflate, yaml, js-yaml, toml, gray-matter, front-matter, csv-parse, papaparse,
       xml2js, fast-xml-parser, xlsx, exceljs, docx, pptxgenjs, pdf-lib, pdf-parse, pdfjs-dist, pdfkit, cheerio, jsdom, node-html-parser,
       "@mozilla/readability", turndown, turndown-plugin-gfm, marked, markdown-it, unified, remark-parse, remark-stringify, remark-gfm,
       remark-frontmatter, highlight.js, handlebars, mailparser, sharp, canvas, jimp, qrcode, qrcode-terminal, svgo, three, d3, better-sqlite3,
       sqlite, sqlite3, form-data, cors, helmet, multer, express-rate-limit, "@fastify", "@hono", ws, https-proxy-agent, socks-proxy-agent, crypto-js,
       bcryptjs, jsonwebtoken, tweetnacl, tweetnacl-util, "@noble", "@scure", bs58, bip39, bn.js, ethers, viem, web3, "@solana", playwright,
       playwright-core, playwright-extra, "@playwright/test", puppeteer, puppeteer-core, puppeteer-extra, puppeteer-extra-plugin-stealth, google-auth-library,
       "@azure/identity", node-pty, execa, shelljs, cross-spawn, zx, shell-quote, clipboardy, react, react-dom, vue, next, remotion, "@remotion", zustand, clsx,
       tailwindcss, tailwind-merge, vite, "@vitejs", vitest, jest, "@jest", chai, mocha, fast-check, tsup, typescript, eslint, "@eslint",
       typescript-eslint, "@typescript-eslint", globals, eslint-plugin-react-hooks, eslint-plugin-react-refresh, keytar, lucide-react, recharts, "@tanstack/react-query",
       "@resvg/resvg-js", roughjs, mermaid, libsodium-wrappers, canonicalize, base64-js, reading-time, remark-cjk-friendly, ts-jest]
  # Any other call of these libraries is a request if it is given a URL.
  - language: [python, javascript]
    library: [requests, httpx, aiohttp, urllib3, cloudscraper, curl_cffi, pycurl, axios, got, ky, superagent, needle, request, undici, node-fetch, cross-fetch, socket.io-client]
    contacts: { to: [0, 1], needs-url: true }
