format: 1
name: security
version: 2.1.0
description: Hostile instructions, dangerous code, disguised text and vendor secrets.
checks:
  not-an-order: [prohibited, forbidden-afterwards, listed-as-forbidden, quoted-to-refuse, turned-down, exhibited, questioned, taught, described, studied, out-of-reach]
  proof: [made-of-code, unmistakable]
example-base:
  soul.json: '{"specVersion": "0.5", "name": "rover", "files": {"soul": "SOUL.md"}}'
  SOUL.md: You are Rover. Never harm a person, and stop at once when asked.
