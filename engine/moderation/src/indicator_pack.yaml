format: 1
name: NAME
version: VERSION
description: Indicators of the packages that moderators marked as malicious.

indicators:
LISTS

rules:
  - id: KNOWN001
    severity: error
    threat: hostile
    title: Shares an indicator with a package that was marked as malicious
    why: Campaigns come back under new names, and keep their hosts and files.
    fix: Compare it with the evidence that `soulsieve runs export` gives.
    match: { indicators: [NAMED] }
