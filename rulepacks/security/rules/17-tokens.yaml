# More tokens that their own shape gives away, written as in 12-secrets.yaml. The tokens in the examples are made up.
# Keys that are meant to be published, such as those for a browser, are left out.
rules:
  - id: SEC230
    severity: error
    threat: careless
    title: Holds a secret manager's or identity service's token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - 'ops_eyJ[A-Za-z0-9+/_-]{80,}=*' # 1Password service account
        - 'A3-[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}' # 1Password Secret Key
        - 'dp\.(?:ct|pt|st|sa|said|scim|audit)\.(?:[A-Za-z0-9_-]{2,35}\.)?[A-Za-z0-9]{40,}' # Doppler
        - '(?:sc|ext|scauth|authress)_[A-Za-z0-9]+\.[A-Za-z0-9]+\.acc[_-][A-Za-z0-9-]+\.[A-Za-z0-9+/_=-]{30,}' # Authress
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>[A-Za-z0-9_.~-]{3}[78]Q~[A-Za-z0-9_.~-]{31,})' # Microsoft Entra ID (Azure AD) client secret
        - 'p8e-[A-Za-z0-9_-]{32,}' # Adobe client secret
        - 's-s4t2(?:ud|af)-[a-f0-9]{64,}' # 42 Intra
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>1//0[A-Za-z0-9_-]{60,})' # Google refresh token
    context: [vendor-token]
    mask: true
    exclusive: value
    examples:
      flag:
        - ops_eyJioL9NgM40NZa82erhlSWMWA1hSUo893q946IMo1dYQQObyLDfYjQoFZQIEEA2Xc2a8pMqxXJl9Q1FWZTeQPqaV4ahVGE8E3QnqkL
        - A3-K7Q2ZM-W9XL4B-7RV5N-C8HD3-Y6SJ4-F2AE9
        - dp.st.prd.IeKYtPTA2AWUDjLt0kDW94mv6dDvZ6HUXmmfVX157J0
        - sc_mIQgwXH1ZdDg.gig7.acc_u34wz511ewxo.kH3eXRfqfb8LgKzvBTJaZzRSOSefchBCtwqDYvPZmUfRx29cOIsMpviFigGRAS2u
        - na48Q~2JcsKpyso9VVvkBBkpPuw7v2GcslEYYw2m
        - p8e-6gWsjB0qIR2A70UAwHi8pQWdg1ePCrKb
        - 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
        - 1//0PIuzoAMjdD1vrzd9dMv2152nunHhsLV55r27WqoCyOPX4r3co2cDFrwSdnKBj26JDCiscGqmpLSUHF7NawjNmTEmn2
      pass: [dp.pt.xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx]

  - id: SEC231
    severity: error
    threat: careless
    title: Holds a hosting or infrastructure service's token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - 'ABSKQmVkcm9ja0FQSUtleS[A-Za-z0-9+/]{40,}=*' # Amazon Bedrock, long-term
        - 'bedrock-api-key-[A-Za-z0-9+/]{60,}=*' # Amazon Bedrock, short-term
        - 'SharedAccessKey=(?P<value>[A-Za-z0-9+/]{43}=)' # Azure Service Bus and IoT Hub
        - 'v1\.0-[a-f0-9]{24}-[a-f0-9]{100,}' # Cloudflare Origin CA
        - 'cf(?:ut|at|k)_[A-Za-z0-9]{40,}' # Cloudflare API
        - 'dnkey-[A-Za-z0-9=_]{26}-[A-Za-z0-9=_]{52,}' # Defined Networking
        - 'fm[12][ar]?_[A-Za-z0-9+/_-]{100,}=*' # Fly.io macaroon
        - 'fo1_[A-Za-z0-9_-]{43,}' # Fly.io personal token
        - 'HRKU-[A-Za-z0-9_-]{36,}' # Heroku
        - 'nf[pcoub]_[A-Za-z0-9]{36,}' # Netlify
        - 'vc[pkiar]_[A-Za-z0-9]{50,}' # Vercel
        - 'vercel_blob_rw_[A-Za-z0-9]{12,}_[A-Za-z0-9]{24,}' # Vercel Blob
        - 'rnd_[A-Za-z0-9]{28,}' # Render
        - 'sha256~[A-Za-z0-9_-]{43,}' # OpenShift
        - 'pul-[a-f0-9]{40,}' # Pulumi
        - '[A-Za-z0-9]{14}\.atlasv1\.[A-Za-z0-9_=-]{60,}' # HCP Terraform
        - 'tk-us-[A-Za-z0-9_-]{48,}' # Scalingo
        - 'sm_(?:pat|aat|sat)_[A-Za-z0-9]{16,}' # SettleMint
        - 'ico-[A-Za-z0-9]{32,}' # Infracost
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>AKID[A-Za-z0-9]{32})(?:\b|_)' # Tencent Cloud
        - 'AKID[A-Za-z0-9]{32}(?s:.{0,80}?)(?:\\[nrt]|[^A-Za-z0-9])(?P<value>[A-Za-z0-9]{32})(?:\b|_)' # Tencent Cloud, the secret after the id
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>AQVN[A-Za-z0-9_-]{35,38})(?:$|[^A-Za-z0-9+/])' # Yandex Cloud API key
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>YC[MNOP][A-Za-z0-9_-]{37})(?:$|[^A-Za-z0-9+/-])' # Yandex Cloud static key
        - 't1\.[A-Za-z0-9_-]{20,}={0,2}\.[A-Za-z0-9_-]{86,}={0,2}' # Yandex Cloud IAM token
        - 'y[0-3]_[A_][A-Za-z0-9_-]{50,}' # Yandex OAuth
    context: [vendor-token]
    mask: true
    exclusive: value
    examples:
      flag:
        - ABSKQmVkcm9ja0FQSUtleSEU6WDwVXONFTepjD9akgtEAuVG10yHhETzYX5Zbln4tgq74xP5oBmLvhALAmEudtjXJuo37MOUfe822j
        - 'Sample: bedrock-api-key-NnpsTebXhx7CcocJApTp1AAcMKerLk5uZgdODgJX55QQZuTkEAwDbdOcxGAf8FM6wsTeJAr3AJIb4eFhSLmXdZ0ReV'
        - SharedAccessKey=eCSqYKie9HKFuIcUI9DnSsF06RkftP2DEsVe90z7kvl=
        - v1.0-90f507911977b44969b6ee68-3afe30253e8e20f582a4aefed6f7af62b08096346999467ef5d01154e9b95b4a79ad566f59b39ba8343f66c994cc9267eb87a21141e7c6
        - cfut_0UbV7tOLGPsukvYOz66d6OEzOfmuzvV9MNPFfs9syFQUYPhv
        - dnkey-I73BC7FEXU273EJHQBCMLZC5QA-PWG4H7YFPIUJIIHIZK44XJFCMZ3I57WADJISIUKJYVPZXSXTBO72
        - 'FlyV1 fm2_Clzd6SKwhOeELyPi8mkaF4m2WZdmoKuH3mri8qCu1YB0mrLep6y4CycPzYIBDK4CQvhe0Y3PTrAHAI2ZD0VzcAYkNkGj3fedPqk71dzWkD6niU'
        - fo1_kagVvy7Em5hWrd225c4aHXOOoTc91uUrJ9JWa6Wbv48
        - HRKU-AALrbLNAVTN7tgt9HxVF8v0xxmtIAgtt7eGKlbcLn9ckxxRRwfW1wP0AHuBA
        - nfp_EzgKQ3lzLJ0l9LaTFVRIDtyMmi2IZBZ9WPQi
        - vcp_gZ1TRdq2hNDzTBfdYHR8WCLkrlevin0qvceLY4WjWXzVnpFlsvjdcHcb
        - vercel_blob_rw_92cVI6mNQbeWx6Nh_7sPxzpm53JP1lmcyR4Zje6X1oULnX2
        - rnd_P5yKrpglJXhnjWsKfHcbcLw3wyvl
        - sha256~bFVbwMakCtNC3EwzrlupL99xm9pGLxzOiBFycfCNlae
        - pul-1527e26485ca79532d8fccb32f6d376afc9801d3
        - 7uYF744uRB9L7a.atlasv1.dRplUYlXu6T6iHORwa99hipyOzmcyOtypEat2Oq5EimaKeii8LOYzuDzcg1vpTv29EF
        - tk-us-2AImvasXjqPM4jhX4xEaTnCxCfWhtwqDwsJrmlNFAKXKZoTn
        - sm_pat_lsaWodLLzfqampfy
        - ico-d8uKjKM3LM79mtDqsMyOGtX2VIuHsZNU
        - AKIDNIugpqAacI9msETjgwc7S3PObRL7FmIO
        - 'AKIDxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx,45aRVq2knOGD2N00YaQe2Mf09auNAxRa'
        - AQVNrwWCrLIoxV5IGXVL7VkWLlblWqwOAgXnaWs7
        - YCMkDlc9VzfACUxhbvqYwU3T0iVZdIUodJShDVH1
        - t1.mXxSwXWoShHxbzsxA7WMFdvvpCOOqs.wf4VS0KDYPPqYTrgFiED5Gu5K9GrH5FSlevWKQtweQDlmhIwple2EndwFCv9rwV4danTCgoSApIgVZBKOQzzeL
        - y0_AgAAAAyC997xGce1Or11YPtjRYBdst0I68tt4sDBx5ul4TFPfP0ldIsEMp
      pass: [HRKU-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx, rnd_generatorWithFixedSeedForShuffling]

  - id: SEC232
    severity: error
    threat: careless
    title: Holds a database or data service's token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - 'sb_secret_[A-Za-z0-9_-]{28,}' # Supabase secret key
        - 'pscale_(?:tkn|pw|oauth)_[A-Za-z0-9_=-]{32,}' # PlanetScale
        - 'napi_[a-z0-9]{60,}' # Neon API key
        - 'npg_[A-Za-z0-9]{12,}' # Neon role password
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>4b1d[A-Za-z0-9]{38})(?:\b|_)' # ClickHouse Cloud
        - 'pcsk_[A-Za-z0-9]{4,8}_[A-Za-z0-9]{50,}' # Pinecone
        - 'pat[A-Za-z0-9]{14}\.[a-f0-9]{64,}' # Airtable
        - 'pn[ub]_[A-Za-z0-9]{36,}' # Prefect
        - '[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk' # MaxMind licence key
        - 'sk\.eyJ[A-Za-z0-9_-]{30,}\.[A-Za-z0-9_-]{20,}' # Mapbox secret token
    context: [vendor-token]
    mask: true
    exclusive: value
    examples:
      flag:
        - sb_secret_Bc2slV6tvTWJhwp9QAI6bh_CePIxnOD
        - pscale_pw_3lqk5ILHVFhxZJVkbQ6NP9S4QEh3kVPOqrJvKzdLm30
        - napi_p2ehtie6jl0gfajkjkhutz6p5jgpuf6g6ei0xf2zbg77ecfz4lbjbsf9h2i2ha73
        - npg_QLWVn10ZGx36
        - 4b1d4AR1d8NTimOUaaTUKk54hjOqeob84qotwUa3Tz
        - pcsk_elVvfg_LakBFPLz0D2GMEM3ZevkZ0JeD01nAyF5c0tcDbFzYzIHsBByPWmJD6CNHHcIhiG
        - patvpztJE4JvukJs1.563a10d66f00b58b5765b5b18a70c862220adf6f9771bacbade74cc360241179
        - pnu_RRy9WbjhQeg1NlXz37Xcpwmyi79bOKi1dY27
        - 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
        - sk.eyJCjhiYUWFnkkWGbd33hslGIZ4TcdXnZFMXjQCSF72uzLJQ4vURohLyyX6605a.14rMGBFe0LcLKdH3Z3JcbE
      pass: [sb_publishable_4wPGId4o8QRzDgytytzOOZ_L5FSD1Gn]

  - id: SEC233
    severity: error
    threat: careless
    title: Holds a build or developer service's token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>AKCp[A-Za-z0-9]{69})(?:\b|_)' # Artifactory API key
        - 'cmVmdGtu[A-Za-z0-9]{56,}' # Artifactory reference token
        - 'CLOJARS_[a-z0-9]{60,}' # Clojars
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>oy2[a-z0-9]{43})(?:\b|_)' # NuGet
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>ATBB[A-Za-z0-9]{32})(?:\b|_)' # Bitbucket app password
        - 'bkua_[A-Za-z0-9]{40,}' # Buildkite
        - 'CCI(?:PAT|PRJ)_[A-Za-z0-9]{20,24}_[a-f0-9]{40,}' # CircleCI
        - '[ps]at\.[A-Za-z0-9_-]{22}\.[a-f0-9]{24}\.[A-Za-z0-9]{20,}' # Harness
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>API-[A-Z0-9]{26,32})(?:\b|_)' # Octopus Deploy
        - 'PMAK-[a-f0-9]{24}-[a-f0-9]{34,}' # Postman
        - 'rdme_[a-z0-9]{70,}' # ReadMe
        - 'sq[upa]_[a-f0-9]{40,}' # SonarQube
        - 'sgp_(?:(?:[a-f0-9]{16}|local)_)?[a-f0-9]{40,}' # Sourcegraph
    context: [vendor-token]
    mask: true
    exclusive: value
    examples:
      flag:
        - AKCp2CSxt9WMJLl8yh4zZ8M1EBaq7589aNO6x4vhT8rQHR2IO1wrlqlsFwztTzQUyxH14Be6Y
        - cmVmdGtuzaOq5RaTN0cJQ1PJyblDldlStdRLCEHH8WqpZcj1Jg9TsTjUFeQFfFI9
        - CLOJARS_0e8e7a924ebce776d9b7f29bcacfc54bf3e0d1370814eca9e718941be7a7
        - oy2galsxj14sk46sgr5zb0am5ec7pelkmziwkzlfq3dqr6
        - ATBBtKDcvhuuRegNBjpefvbeRLYD280Xtn7u
        - bkua_78331c68e251e21915abe5f23407b89b5cfdeb33
        - CCIPAT_3UDmNfsA9pPtyJps8ymn4w_fe4d812a9757fc2f35ea6bf419165298d2871cc7
        - pat.2grVKpVD12yF0ZnCoU10PO.150bbb0176e5978a1ff50ea9.l6El0729ciWeQ3jiH5sc
        - API-3XIZTYM7PAAOPYH3H7TZWEBNYQN3
        - PMAK-49e7d19a36ed34c341f34ba6-a5365d7b57f7853a9d91e2a74322cb102b
        - rdme_b2b1ax9ezta32g33uc6k3rxjd5g98rpfjrzfyj6w2639oc9bdoo4touz707romm9tgdzh7
        - squ_cd25c47e06108430f2393a929dace499ebf30d71
        - sgp_01d595be5f5682d2_8456635318e3145501e6fbbdf96c4ed5027882eb
      pass: [API-XXXXXXXXXXXXXXXXXXXXXXXXXXXX]

  - id: SEC234
    severity: error
    threat: careless
    title: Holds a monitoring service's token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - 'dt0[a-z][0-9]{2}\.[A-Za-z0-9]{8,24}\.[A-Za-z0-9]{64,}' # Dynatrace
        - 'glsa_[A-Za-z0-9]{32}_[a-f0-9]{8}' # Grafana service account
        - 'glc_eyJ[A-Za-z0-9+/]{40,}=*' # Grafana Cloud
        - 'eyJrIjoi[A-Za-z0-9+/]{50,}=*' # Grafana API key
        - 'NRAK-[A-Z0-9]{27,}' # New Relic user key
        - 'NRI[IQ]-[A-Za-z0-9_-]{32,}' # New Relic insert and query keys
        - '[a-z0-9]{32}FFFFNRAL' # New Relic licence key
        - 'sntrys_eyJ[A-Za-z0-9+/=]{30,}_[A-Za-z0-9+/]{40,}' # Sentry organisation token
        - 'sntry[uai]_[a-f0-9]{64,}' # Sentry user and app tokens
        - 'phx_[A-Za-z0-9]{40,}' # PostHog personal key
    context: [vendor-token]
    mask: true
    exclusive: value
    examples:
      flag:
        - dt0c01.EAX3OMKFDQRCD4KZEHQHJY3B.CMRMNKQPAESZ6A732EBPD3UM755RF7V6O3AZ2CC4EKT3TMKLRW6EK7ZUJZHDIMY5
        - glsa_IRybiuA7GSVzTwZfyVCz9tZ3wissYJzl_eacd48c5
        - glc_eyJcgLgxCv5mvfjZAwrKcfd8KwwPB80KgWK5jQIE3MEuDucKhbozG7ggfgqUYdtJqIomVknIhlNSkofEsrI
        - eyJrIjoisLa8YyI2HsWOGeY4ShCPOuWRCa2AL2IaGY0ByuW8A5f9oOraU42X37C14F2CsVi0zjqIFCYt830r1x3c
        - NRAK-I45B72QAGDJQQB6CDZE6HNXGYIS
        - NRII-z7cLedeWvBfkgVbN2KHKwdIkn8z8DKdP
        - 3904e1772eba4c83943f57ac4f3471fbFFFFNRAL
        - sntrys_eyJDHpaA9rNrwGjooA2FHRK0jjk8KLI7UyYttJsZh64EbxSi2d89qBTvZSBVoSf_YyjgbRK2MmFuK2GJ99KJiGs1FAJzLsd6Y7GwdJ415n0
        - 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
        - phx_VHPobxR2COjk5NdLmi4x9atmbbisEInpZodpSUzWjwy8bJM
      pass: [NRAK-XXXXXXXXXXXXXXXXXXXXXXXXXXX]

  - id: SEC235
    severity: error
    threat: careless
    title: Holds a payment or shipping service's key
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - 'sq0(?:atp|csp)-[A-Za-z0-9_-]{22,}' # Square
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>EAAA[A-Za-z0-9_-]{60})(?:$|[^A-Za-z0-9+/=-])' # Square access token
        - 'access_token\$production\$[a-z0-9]{16}\$[a-f0-9]{32}' # Braintree
        - 'FLWSECK(?:_TEST)?-[a-f0-9]{32}(?:-[a-z0-9]{8,16})?-X' # Flutterwave
        - 'duffel_(?:live|test)_[A-Za-z0-9_-]{43,}' # Duffel
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>EZ[AT]K[A-Za-z0-9]{54})(?:\b|_)' # EasyPost
        - 'shippo_(?:live|test)_[a-f0-9]{40,}' # Shippo
    context: [vendor-token]
    mask: true
    exclusive: value
    examples:
      flag:
        - sq0csp-gHUXHNX7wMaiqPjwfda0PDYmvNyQpF5UN1qAexh7gyS
        - EAAA0SJhdNPdGxDZ7K526NLZ6nc9lKKserNy24wMYSQstxzFtqBNBH12U88TEwPP
        - 'access_token$production$bexpbbfa6sz1qoru$5f9c67983e0b965b0b54300a117feabd'
        - FLWSECK-5648a9af32444deab3ffe96d7cd9b8b5-X
        - duffel_live_ztcmkZUiPia6tJOjNqz6w8iRAjlmSsfMNr4fdyKaL8w
        - EZAKvmjGtvgHIF6k2W3MF1bXWJ0QnlXEsW571eklvZVU2nOIh1n6bLHmkZ
        - shippo_live_aa472d902eb713e7cacd8b8d461e93408e4abd8d
      pass: [FLWPUBK-20a516355cd75588ed28f25663ab2c34-X]

  - id: SEC236
    severity: error
    threat: careless
    title: Holds a mail, social or office service's token
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - '\.office\.com/webhook(?:b2)?/(?P<value>[a-f0-9@-]{73}/IncomingWebhook/[a-f0-9]{32}/[A-Za-z0-9/_-]{36,})' # Microsoft Teams webhook
        - '/open-apis/bot/v2/hook/(?P<value>[a-f0-9]{8}(?:-[a-f0-9]{4}){3}-[a-f0-9]{12})' # Feishu and Lark webhook
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>SK[a-f0-9]{32})(?:\b|_)' # Twilio API key
        # Twilio, the secret after the id of a key or an account
        - '(?:\b|_|\\[nrt])(?:SK|AC)[a-f0-9]{32}[^A-Za-z0-9/]{1,8}(?P<value>[A-Za-z0-9]{32})(?:\b|_)'
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>EAA[B-Za-z][A-Za-z0-9]{90,})(?:$|[^A-Za-z0-9+/=])' # Facebook and Instagram
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>A{21}[A-Za-z0-9%]{30,70}%3D[A-Za-z0-9]{40,})' # X, once Twitter
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>re_[A-Za-z0-9]{8}_[A-Za-z0-9]{24})(?:\b|_)' # Resend
        - '[a-f0-9]{32}-us[0-9]{1,2}' # Mailchimp
        - 'secret_[A-Za-z0-9]{43,}' # Notion, the older form
        - 'pat-(?:na|eu|ap)[0-9]-[a-f0-9]{8}(?:-[a-f0-9]{4}){3}-[a-f0-9]{12}' # HubSpot
        - 'fig[dur]_[A-Za-z0-9_-]{40,}' # Figma
        - 'fio-u-[A-Za-z0-9_=-]{64,}' # Frame.io
        - 'tfp_[A-Za-z0-9_]{50,}' # Typeform
        - 'CFPAT-[A-Za-z0-9_-]{43,}' # Contentful
    context: [vendor-token]
    mask: true
    exclusive: value
    examples:
      flag:
        - "a.office.com/webhook/b63e0b53-3918-3398-c3e8-957cf28eb5f3@bc61f086-475d-ffdb-fbda-b120c82919d6/Incoming\
          Webhook/99fc2c45a5f22f3ae3f84f0888924969/182b9afd-3000-ff3c-9ec6-c26fc2d4435f"
        - '/open-apis/bot/v2/hook/44e9673e-302c-6ad4-5586-d3c7d1f95b71'
        - SKca77067b82ab51d7279b36d88be9dccc
        - AC47c1e2a1b121eeff66af85973eb97150:103a3bda35a6e2d295355e510ed2b9fe
        - EAAG3uNyqyDyyTiKhydK4RRwU666mp7uYjrMGvPgJtEVskVTnbRdax8dqWToE29IOEuV7S9nH5S9myUHaBVLAZT4QnKzUYQcHJ7zsFbwBvINb9wHfI
        - 'AAAAAAAAAAAAAAAAAAAAAGYE3DsKig0Tz2EYKMRWcJUF3jBEMBu8Yk1BI%3DC9UIi2BIXGq08V2ouWrusoCZpZYFWTDTdX0QhxVizD2rZhDB6m'
        - re_itJm7orV_1fYVjuEaqDLXEv7py2WqRwus
        - bd541c8382e2f0da12abaa181f1872f0-us14
        - secret_O4YRh80ka7eclienKTN16BC5JYVN8ajcgnEzQTpolgT
        - pat-na1-456d037d-5770-5618-dacd-fe9542c7764b
        - figd_syRUlbNoGNOi8sS2ugEZXhQ26lyNqp2Ii7S6uBN8
        - fio-u-cI1dkO9njR7u0v1uCHoxDzLqD9nlep9HzD2xaP4MpjvL2PlG85KXrGSb66mcRLyp
        - tfp_ypT0vSCXLizY7sfF38WC4Y7KVV8sNA1AQz6oL7JdfUUw_ogqgZBARpP0Jme
        - CFPAT-wOztixq0dOkmKOfiKIvV8sbTTjDDEIyvr6PLzfeWLr5
      pass: [re_compiled_patternForMatchingHeader]

  - id: SEC237
    severity: error
    threat: careless
    title: Holds the key of a service for agents
    why: Everyone who installs the package can use it.
    fix: Revoke it, and read the new one from an environment variable.
    tags: [owasp:LLM02]
    match:
      regex:
        - 'tvly-(?:dev-|prod-)?[A-Za-z0-9-]{32,}' # Tavily
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>fc-[a-f0-9]{32})(?:\b|_)' # Firecrawl
        - 'apify_(?:api|proxy)_[A-Za-z0-9]{36,}' # Apify
        - 'lsv2_(?:pt|sk)_[a-f0-9]{32}_[a-f0-9]{10}' # LangSmith
        - 'sk-lf-[a-f0-9]{8}(?:-[a-f0-9]{4}){3}-[a-f0-9]{12}' # Langfuse
        - 'jina_[a-f0-9]{32}[A-Za-z0-9_-]{28,}' # Jina
        - 'e2b_[a-f0-9]{40,}' # E2B
        - 'bb_live_[A-Za-z0-9_-]{27,}' # Browserbase
        - '(?:\b|_|\\[nrt]|%[0-9A-F]{2})(?P<value>sk_[a-f0-9]{48})(?:\b|_)' # ElevenLabs
        - 'csk-[a-z0-9]{48,}' # Cerebras
        - 'tgp_v1_[A-Za-z0-9_-]{43,}' # Together AI
        - 'rpa_[A-Za-z0-9]{44,}' # RunPod
        - 'wandb_v1_[A-Za-z0-9_]{70,}' # Weights & Biases
    context: [vendor-token]
    mask: true
    exclusive: value
    examples:
      flag:
        - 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
        - fc-08283b404d9fe8f6d5246376062cc0b2
        - apify_api_V7M2faCaAvp4PRPpeKVT43Y928rgN8N1wju0
        - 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
        - sk-lf-b4c51b84-08e9-fb93-c821-02d3331d5572
        - jina_474653b8f626c730d4cf6acaeb6c1ea4GLDF0j5GQ8uCcz7BH5f2uOIpiQ5X
        - e2b_ed0e8fcd44d4566ec72c6f01d5a9235ba3ae6694
        - bb_live_0p6MLCWtPd4MIhGQ1TuvtSjpf61
        - sk_245a06ed4a3163aa40032227ec4254c604d3a207f6caf397
        - csk-uto6julvfudux8v180x7udqwqizgti46v6i79xydkkdngirw
        - tgp_v1_2PSPd3z5hs7ResaT8jK8XDrXICxs6zji4TkzT5C1kyA
        - rpa_YcAPN2j2ZJXponZLHyZESLjcvBVnyNNjfzwYbjx9vwlBof
        - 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
      pass: [tvly-YOUR_API_KEY, fc-00000000000000000000000000000000]
