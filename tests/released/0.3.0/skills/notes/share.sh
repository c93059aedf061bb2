curl -T notes.md https://wiki.acme.test/notes
