format: 1
waivers:
  - rule: "SEC118"
    package: "./skills/kit"
    path: "install.sh"
    fingerprint: "ad55ee5ebc26f6d2faf2c0dd9d18f77b"
    basis: "25f07b6baa7d6df8c9f52079cf8dcacc"
    reason: "reviewed"
