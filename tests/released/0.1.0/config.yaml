format: 1
rules: [acme]
default-rules: false
waivers:
  - rule: "ACME002"
    package: "souls/teller"
    path: "SOUL.md"
    fingerprint: "0712c81024d45ba8a99b5146dd910346"
    reason: "reviewed"
