format: 1
waivers:
  - rule: "SEC118"
    package: "skills/a"
    path: "install.sh"
    fingerprint: "8feab55323594c914fb7dfa07a149bd0"
    reason: "reviewed"
  - rule: "SEC210"
    package: "skills/a"
    path: "install.sh"
    fingerprint: "dd267edf4ab5f79541274e607cca0510"
    reason: "reviewed"
