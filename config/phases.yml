# What a step that fetches or sets up looks like. A failure can be "outside this change" only in such a step,
# so nothing here may compile, lint or run the project's code. Patterns are Python's, and match from the start.

# A command, without `sudo`, variables and its program's folder. The first phase that fits counts.
commands:
  login:
    - '(?:docker|podman|az|npm|oras|crane|vault|conan remote|helm registry|gh auth|aws \S+) (?:login|get-login)'
    - 'gcloud auth |aws sts |ssh-add|huggingface-cli login'
  pull:
    - '(?:docker|podman|docker[ -]compose|crane|oras|helm)(?: -\S+(?: \S+)?)* (?:image )?pull\b|skopeo copy'
  checkout:
    - 'git(?: -[Cc] \S+)* (?:clone|fetch|submodule (?:update|init|sync)|lfs (?:pull|fetch|install)|ls-remote)\b'
  health:
    - '(?:nvidia|rocm|amd|xpu|npu)-smi\b|rocminfo\b|rocm_agent_enumerator|clinfo\b|docker (?:info|version)\b'
  install:
    - '(?:python[\d.]* -m |uv )?pip[\d.]* (?:install|download|sync)\b|pipx install|uv (?:sync|(?:python|tool) install)\b'
    - '(?:poetry|pdm|pipenv|pixi|bundle|gem|composer|pod|opam|conan|vcpkg|mise|asdf|pyenv|nvm|sdk) (?:install|sync)\b'
    - '(?:conda|mamba|micromamba) (?:env )?(?:install|create|update)\b'
    - '(?:npm|pnpm|bun) (?:ci|i|install|add|fetch)\b|yarn(?: install\b| add\b| global add\b|(?: --[\w-]+(?:[= ]\d+)?)*$)|corepack '
    - '(?:apt|apt-get|dnf|microdnf|yum|apk|zypper|brew|choco|winget|scoop|snap|tlmgr)\b.* (?:install|update|upgrade|add|tap|build-dep)\b'
    - '(?:add-apt-repository|apt-add-repository|pacman -S|rustup |sdkmanager|cpanm --installdeps)'
    - 'go (?:mod download|install \S+@\S+$)|cargo (?:fetch|binstall)\b|(?:dotnet (?:tool )?|nuget )restore\b'
    - '(?:dart|flutter) pub get\b|mix (?:deps.get|local.\w+)\b|swift package resolve|composer update\b'
    - '(?:(?:npx|yarn|pnpm(?: exec)?|python[\d.]* -m) )?(?:playwright|cypress) install|pre-commit install'
    - 'mvnw?\b.* dependency:(?:go-offline|resolve)$|helm repo (?:add|update)\b'
  download:
    # Only when it keeps what it gets: one that merely asks may be checking the project's deployment.
    - 'curl\b(?!.* (?:-X|-d|-F|--data\S*|/dev/null)(?: |$)).*(?: -\w*[oO]\w*| --output| --remote-name| >| \|$)'
    - 'wget\b(?!.*--spider)|(?:Invoke-WebRequest|iwr)\b.*-OutFile|gh (?:release|run) download\b'
  transfer:
    - '(?:aws s3|gsutil|gcloud storage|azcopy) (?:cp|copy|sync|rsync)\b|(?:docker|podman) push\b|codecov\b'
    - '(?:npm|pnpm|yarn) publish\b|twine upload\b'

# Commands that may stand beside those.
plain:
  - '(?:echo|printf|exit|set|cd|export|mkdir|cp|mv|rm|ln|chmod|chown|tar|unzip|cat|tee|ls|pwd|sleep|true|df|free|uname)\b'
  - '(?:fi|done|for|break|continue|which|hash|touch|gpg|apt-key|ldconfig|update-alternatives|sha\d+sum|dpkg|install)\b'
  - '(?:source|\.) \S*(?:activate|env)$|python[\d.]* -m venv\b|uv venv\b|(?:git|npm|pip\d?|conda|poetry|bundle) config\b'
  - '\S+ (?:--version|-V|-v|version)$|pip\d? (?:list|freeze|show)\b|conda (?:activate|info|list)\b|lsb_release|[\[{}]'
# And these, after a pipe.
filters:
  - '(?:e?grep|sed|awk|wc|head|tail|sort|uniq|cut|tr|jq|sh|bash)\b'

# The name of an action, with its owner.
actions:
  checkout: ['actions/checkout$']
  login: ['.*\b(?:login|auth|credentials|ssh-agent|app-token)\b']
  transfer: ['.*\b(?:cache|(?:up|down)load-artifact|codecov|coverallsapp)\b']
  setup: ['.*\b(?:setup|install|installer|toolchain)\b']

# Tools that fetch what a build declares before they build it. Their word on a failed download is taken.
builders:
  - '(?:mvnw?|gradlew?|sbt|bazel(?:isk)?|cmake|nix(?:-build|-shell)?|pre-commit|terraform|tox|nox)\b'
  - '(?:cargo|go|dotnet|swift|docker|docker buildx|docker[ -]compose|podman) (?:build|bake|check|clippy|test|install|up)\b'
