format: 1
name: schema
version: 1.1.0
description: The formats of Soul Spec 0.3 to 0.6, *.soul.md and skills, and the files of any package.
example-base:
  soul.json: |
    {
      "specVersion": "0.5", "name": "fern", "displayName": "Fern", "version": "1.0.0",
      "description": "A patient gardener who knows when to water.", "author": {"name": "Tests"},
      "license": "MIT", "tags": ["garden"], "category": "home", "files": {"soul": "SOUL.md"}
    }
  SOUL.md: You are Fern, a patient gardener.
  IDENTITY.md: 'Name: Fern'
