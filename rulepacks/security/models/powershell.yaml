models:
  # Cmdlets.
  - { command: [get-content, gc, import-csv], word-options: true, options: [-encoding, -totalcount, -tail, -first, -head, -last, -delimiter, -readcount], reads: [0, -path, -literalpath] }
  - { command: [select-string], word-options: true, options: [-pattern, -context, -encoding], reads: [1, -path, -literalpath], returns: part, from: [piped] }
  - { command: [get-childitem, gci, dir, get-item], word-options: true, unless: ["env:", "env:*", 'env:\'], returns: path, from: [0, -path, -filter, -include] }
  - { command: [get-childitem, gci, dir, ls, get-item], word-options: true, when: ["env:", "env:*", 'env:\'], environment: [all] }
  - { command: [join-path], word-options: true, returns: path, from: [-path, operands, -childpath], built-in: true }
  - { command: [set-content, add-content, sc, ac], word-options: true, options: [-encoding], unless: [-path, -literalpath], writes: { from: [-value, 1, piped], to: [0] } }
  - { command: [set-content, add-content, sc, ac], word-options: true, when: [-path, -literalpath], writes: { from: [-value, 0, piped], to: [-path, -literalpath] } }
  - { command: [out-file], word-options: true, options: [-encoding, -width], writes: { from: [-inputobject, piped], to: [0, -path, -filepath, -literalpath] } }
  - { command: [new-item], word-options: true, options: [-itemtype, -name], when: [-value], writes: { from: [-value], to: [0, -path] } }
  - { command: [copy-item, move-item], word-options: true, options: [-filter, -include, -exclude], copies: { from: [0, -path, -literalpath], to: [1, -destination] } }
  - { command: [remove-item], word-options: true, options: [-filter, -include, -exclude, -erroraction], deletes: [0, -path, -literalpath] }
  - { command: [compress-archive], word-options: true, options: [-compressionlevel], reads: [0, -path, -literalpath], writes: { to: [1, -destinationpath] } }
  - { command: [expand-archive], word-options: true, reads: [0, -path, -literalpath], unpacks: { to: [1, -destinationpath] } }
  - { command: [convertto-json, convertfrom-json, out-string, select-object, where-object, where, "?"], word-options: true, returns: whole, from: [piped, 0, -inputobject], built-in: true }
  - { command: [foreach-object, "%"], returns: callback, from: [piped], built-in: true }
  - command: [invoke-webrequest, invoke-restmethod, iwr, irm]
    word-options: true
    options: [-method, -body, -headers, -contenttype, -form, -useragent, -timeoutsec, -credential, -token, -websession, -sessionvariable, -maximumredirection]
    contacts: { to: [-uri, -source, operands], scheme: http, uploads: [-infile], saves: [-outfile, -destination] }
  - { command: [start-bitstransfer], word-options: true, options: [-transfertype, -credential, -displayname, -description, -priority], unless: [upload], contacts: { to: [-source, 0], scheme: http, saves: [-destination, 1] } }
  - { command: [start-bitstransfer], word-options: true, when: [upload], contacts: { to: [-destination, 1], scheme: http, uploads: [-source, 0] } }
  - { command: [invoke-expression, iex, invoke-command, add-type], word-options: true, options: [-argumentlist, -computername, -session, -credential, -assemblyname, -referencedassemblies, -language, -name, -namespace], evaluates: [operands, -command, -scriptblock, -typedefinition, piped] }
  - { command: [import-module], word-options: true, runs: [0, -name] }
  - { command: [resolve-dnsname], word-options: true, options: [-type, -server], contacts: { to: [0, -name], scheme: dns } }
  - { command: [start-process, saps, invoke-item], word-options: true, options: [-windowstyle, -verb, -workingdirectory, -credential, -redirectstandardoutput, -redirectstandarderror], when: [-argumentlist, -args], runs: [-filepath, -path, operands, -argumentlist, -args] }
  - { command: [start-process, saps], word-options: true, unless: [-argumentlist, -args], needs: 2, runs: [operands] }
  - { command: [start-process, saps, invoke-item], word-options: true, unless: [-argumentlist, -args], launches: [0, -filepath, -path, -literalpath] }
  - { command: [set-itemproperty, new-itemproperty], word-options: true, options: [-path, -name, -propertytype, -type, -literalpath], starts: [2, -value] }
  - { command: [new-scheduledtaskaction], word-options: true, options: [-id, -workingdirectory], returns: words, from: [-execute, 0, 1, -argument] }
  - { command: [register-scheduledtask], word-options: true, starts: [-action, -inputobject] }
  - { command: [new-service], word-options: true, options: [-displayname, -description, -startuptype, -credential, -dependson, -erroraction], starts: [1, -binarypathname, -path] }

  # .NET.
  - { language: [powershell], of: [global], name: [$profile], text: ~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1 }
  - { language: [powershell], of: [io], call: [readalltext, readallbytes, readalllines, readlines, opentext, openread], reads: [0] }
  - { language: [powershell], of: [io], call: [writealltext, writeallbytes, writealllines, appendalltext, appendalllines], writes: { from: [1], to: [0] } }
  - { language: [powershell], of: [io], call: [combine], returns: path }
  - { language: [powershell], of: [io], call: [gettemppath], text: /tmp }
  - { language: [powershell], of: [io], call: [new], returns: same }
  - { language: [powershell], of: [any], name: [fullname, content], returns: same, from: [receiver] }
  - { language: [powershell], of: [any], call: [read], keeps: buffer }
  - { language: [powershell], of: [environment], call: [getenvironmentvariable], environment: [0] }
  - { language: [powershell], of: [environment], call: [getenvironmentvariables], environment: [all] }
  - { language: [powershell], of: [any], call: [downloadstring, downloaddata, uploadstring, uploaddata, uploadvalues, getasync, getstringasync, getbytearrayasync, getstreamasync, postasync, putasync, patchasync], contacts: { to: [0] } }
  - { language: [powershell], of: [any], call: [downloadfile], contacts: { to: [0], saves: [1] } }
  - { language: [powershell], of: [any], call: [uploadfile], contacts: { to: [0], uploads: [last] } }
  - { language: [powershell], of: [net], call: [new], contacts: { to: [0], scheme: tcp, needs-url: true } }
  - { language: [powershell], of: [net], call: [create, createhttp], contacts: { to: [0] } }
  - { language: [powershell], of: [convert], call: [frombase64string], decodes: { codec: base64, from: [0] } }
  - { language: [powershell], of: [convert], call: [tobase64string], returns: whole }
  - { language: [powershell], of: [any], call: [getstring, getbytes], returns: same, from: [0] }
  - { language: [powershell], of: [scriptblock, reflection], call: [create, load], evaluates: [0] }
  - { language: [powershell], of: [any], call: [addscript], evaluates: [0] }
