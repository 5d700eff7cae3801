# Particular kinds of secret, as RE2 patterns. bot/logs/redact.py has the general forms, such as `password=…`.

# Tokens that are known by their own shape. Each must start with something fixed.
tokens:
  - 'gh[pousr]_[A-Za-z0-9]{16,}'
  - 'ghs_\d+_[A-Za-z0-9_.-]{16,}'
  - 'github_pat_\w{20,}'
  - 'gl(?:pat|rt|dt|ptt|cbt|oas)-[\w.-]{16,}'
  - 'eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*'
  - '(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}'
  - 'AIza[\w-]{35}'
  - 'ya29\.[\w.-]{20,}'
  - 'GOCSPX-[\w-]{20,}'
  - '(?:xox[abeoprs]|xapp)-[\w-]{10,}'
  - 'npm_[A-Za-z0-9]{30,}'
  - 'pypi-Ag[\w-]{20,}'
  - 'rubygems_[a-f0-9]{40,}'
  - 'dckr_(?:pat|oat)_[\w-]{20,}'
  - 'hf_[A-Za-z0-9]{30,}'
  - 'hv[sbr]\.[\w-]{20,}'
  - 'do[opr]_v1_[a-f0-9]{40,}'
  - 'sk-(?:ant-|proj-|svcacct-)[\w-]{20,}'
  - 'sk-[A-Za-z0-9]{32,}'
  - '[sr]k_(?:live|test)_[A-Za-z0-9]{16,}'
  - 'whsec_[A-Za-z0-9+/]{24,}'
  - 'SG\.[\w-]{16,}\.[\w-]{16,}'
  - '(?:sq[apu]|shp(?:at|ss|ca)|bkua)_[a-f0-9]{32,}'
  - 'AGE-SECRET-KEY-1[A-Z0-9]{40,}'
  - '(?:MII|LS0tLS1CRUdJTi)[A-Za-z0-9+/]{76}[A-Za-z0-9+/=]+'  # a key as one word: DER, or encoded PEM

# Programs, and the short option by which each takes a password. A space stands for the gap between two words.
password_options:
  '(?:docker|podman|buildah|skopeo|nerdctl|oras|crane|cosign|az|oc|cf|registry|auth) login': '-p'
  'sshpass|mongo(?:sh|dump|restore|import|export)?|twine|cqlsh|cypher-shell|jarsigner': '-p'
  'sqlcmd|bcp|isql|zip|unzip|ipmitool|mosquitto_[ps]ub': '-P'
  '(?:redis|valkey)-cli': '-a'
  'ldap(?:search|add|modify|delete|whoami)': '-w'
  'openssl|nuget': '-k'
  'security (?:import|[a-z-]+-(?:keychain|list))': '-[pPk]'
  'ssh-keygen': '-[NP]'
  'signtool': '/p'
