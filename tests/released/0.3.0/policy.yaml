format: 1
hosts: { allow: [api.weather.test], allow-lists: [loopback] }
commands: { deny: [sudo] }
credentials: deny
unpinned: deny
exceptions:
  - { package: notes, reason: our own wiki }
