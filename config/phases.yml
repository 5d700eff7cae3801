# What a step that fetches or sets up looks like. A change to source code does not reach a failure in such a
# step, so nothing here may compile, lint or run the project's code. Patterns are Python's, and match from the start.

# A command, without `sudo`, variables and its program's folder. The first phase that fits counts.
# A pattern must spell out the first three letters of each program that it knows.
commands:
  login:
    - '(?:docker|podman|az|npm|oras|crane|vault|conan remote|helm registry|gh auth|aws \S+) (?:login|get-login)'
    - 'gcloud auth |aws sts |ssh-add|huggingface-cli login|hf auth login|aws (?:eks update-kubeconfig|codeartifact )|ssh-keyscan|(?:skopeo|buildah|cosign|helm registry) login'
  pull:
    - '(?:docker|podman|docker[ -]compose|crane|oras|helm)(?: -\S+(?: \S+)?)* (?:image )?pull\b|skopeo copy'
    - '(?:buildah|nerdctl|crictl|apptainer|singularity|ollama) pull\b|docker buildx (?:create|use|inspect)\b'
  checkout:
    - 'git(?: -[Cc] \S+)* (?:clone|fetch|submodule (?:update|init|sync)|lfs (?:pull|fetch|install)|ls-remote)\b'
  health:
    - '(?:nvidia|rocm|amd|xpu|npu)-smi\b|rocminfo\b|rocm_agent_enumerator|clinfo\b|docker (?:info|version)\b|hipInfo|hl-smi|sycl-ls|vulkaninfo|dcgmi '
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
    - 'mvnw?\b.* dependency:(?:go-offline|resolve)$|helm (?:repo (?:add|update)|dep\w* (?:build|update|up)|plugin install)\b'
    - 'python[\d.]* -m (?:ensurepip|spacy download|nltk.downloader)|py -m pip install|uv (?:lock|python pin)\b|hatch env create|conda-lock install'
    - 'cargo install(?!.*--path)|cargo (?:vendor|update)\b|go get \S+@|dotnet (?:tool|workload) install|dotnet workload restore|nuget install'
    - '(?:terraform|tofu|terragrunt|packer)(?: -\S+)* init\b|tflint --init|ansible-galaxy (?:\w+ )?install|pulumi plugin install|buf (?:dep|mod) update'
    - 'cabal (?:v2-)?update|stack (?:setup|update)|ghcup |opam (?:init|update|switch create)|luarocks install|shards install|cpanm (?:-\S+ )*[A-Z]\w+'
    - '(?:rbenv|rvm|fnm|volta|tfenv|goenv|fvm|proto|aqua|port|pkg|pkgin|flatpak|pecl|mamba|apm|yarn global) install\b|brew bundle\b|pod repo update|carthage checkout'
    - '(?:flutter|dart) (?:precache|pub global activate)|xcodebuild .*-(?:resolvePackageDependencies|downloadPlatform)|Install-(?:Module|Package)\b|Add-WindowsCapability'
    - 'bazel(?:isk)? (?:fetch|sync)\b|nix-channel |nix-env -i|cachix use |gclient sync|repo (?:init|sync)\b|west (?:init|update)\b|rosdep (?:init|update)|amdgpu-install'
    - 'npx (?:-y |--yes )?(?:puppeteer browsers|playwright\S*) install|(?:uv|poetry) run playwright install'
    - 'Rscript -e (?:install\.packages|(?:pak|renv|remotes)::(?:lockfile_\w+|restore|install_deps|install_cran))\([^;]*$'
  download:
    # Only when it keeps what it gets: one that merely asks may be checking the project's deployment.
    - 'curl\b(?!.* (?:-X|-d|-F|--data\S*|/dev/null)(?: |$)).*(?: -\w*[oO]\w*| --output| --remote-name| >| \|$)'
    - 'wget\b(?!.*--spider)|(?:Invoke-WebRequest|iwr)\b.*-OutFile|gh (?:release|run) download\b'
    - '(?:huggingface-cli|hf) download\b|aria2c |dvc pull\b|gdown '
  transfer:
    - '(?:aws s3|gsutil|gcloud storage|azcopy) (?:cp|copy|sync|rsync)\b|(?:docker|podman) push\b|codecov\b'
    - '(?:npm|pnpm|yarn) publish\b|twine upload\b|uv publish\b|gem push\b|(?:dotnet )?nuget push\b|(?:helm|oras|cachix) push\b'
    - 'gh release upload\b|cosign (?:sign|attest)\b|coveralls\b|codecovcli '

# Commands that may stand beside those.
plain:
  - '(?:echo|printf|exit|set|cd|export|mkdir|cp|mv|rm|ln|chmod|chown|tar|unzip|cat|tee|ls|pwd|sleep|true|df|free|uname)\b'
  - '(?:fi|done|for|break|continue|which|hash|touch|gpg|apt-key|ldconfig|update-alternatives|sha\d+sum|dpkg|install)\b'
  - '(?:source|\.) \S*(?:activate|env)$|python[\d.]* -m venv\b|uv venv\b|(?:git|npm|pip\d?|conda|poetry|bundle) config\b'
  - '(?:python[\d.]*|pip\d?|uv|poetry|conda|node|npm|yarn|pnpm|bun|go|cargo|rustc|java|mvn|ruby|php|dotnet|git|docker|cmake|ninja|g?cc|g\+\+|clang\S*) (?:--?version|-V|-v|version)$'
  - '(?:source|\.) \S*(?:conda|nvm)\.sh$|(?:dnf|yum|apt-get|conda) (?:clean|autoremove)\b|nvm use\b|test\b|mktemp\b|Write-(?:Host|Output)\b|refreshenv'
  - 'pip\d? (?:list|freeze|show)\b|conda (?:activate|info|list)\b|lsb_release|[\[{}]'
# Commands that can fail on what they find in the checkout, or on a package that the change went into.
checks:
  - '(?:then |else |\{ )?(?:exit [1-9]|test |\[|ls \S|cat [^<>])'
  - '.*sha\d+sum'
  - '(?:terraform|tofu|terragrunt|packer) |(?:bundle exec )?pod install|swift package |cargo (?:fetch|vendor|update)\b'
  - '(?!.*://).* (?:dist/|\S+\.(?:whl|tgz|tar\.gz|deb|rpm|gem|nupkg|conda|snap)\b)'
# Commands that install the project itself. Only a failure to get what it depends on is outside the change.
own_package:
  - '.*\b(?:install|add|i)\b.* (?:(?<!-[rc] )["'']?\.{1,2}(?:[/\[ "'']|$)|-e |--editable|--no-index|--use-local|-c local\b|\S+\.rockspec)'
  - '.*\binstall\b.* --(?:HEAD|overlay-ports|with-test)\b'
# Signs, anywhere in a script or its error, that it fetches what CI built from the change: a name that holds a commit
# or a pull request, or a folder in place of a registry. If that is missing, the change may be why.
own_build:
  - '(?<!sha256)[:/@-](?=[a-f]*\d)(?=\d*[a-f])(?:[0-9a-f]{7,12}|[0-9a-f]{40})(?![\w.-]*\w)|\b(?:pr|pull)[-_/]?\d+\b'
  - '(?:GITHUB|COMMIT|HEAD|GIT)_(?:SHA|COMMIT)|GITHUB_(?:RUN_ID|RUN_NUMBER|HEAD_REF|REF)|rev-parse'
  - ' (?:-c|--channel|-i|--(?:extra-)?index-url)[= ](?:local\b|file:|[./$])|--use-local|--no-index|(?:--find-links|pip\d? install.* -f)[= ](?!https?:)'
# Commands that plainly need a Docker daemon.
docker: ['(?:sudo )?docker\b']
# Commands that may stand after a pipe.
filters:
  - '(?:e?grep|sed|awk|wc|head|tail|sort|uniq|cut|tr|jq|sh|bash)\b'

# The name of an action, with its owner.
actions:
  checkout: ['actions/checkout$', '.*/(?:checkout-action|action-cached-lfs-checkout)$']
  login: ['(?!.*\b(?:e2e|tests?)\b).*\b(?:login|auth|credentials|ssh-agent|app-token)\b']
  transfer: ['.*\b(?:cache|(?:up|down)load-artifact|codecov|coverallsapp|upload-pages-artifact|cachix|ccache|sccache)\b', '.*/(?:attest|gh-action-pypi-publish)']
  setup: ['(?!.*\b(?:e2e|tests?|build)$).*\b(?:setup|install|installer|toolchain)\b', '.*/(?:flutter-action|mise-action|msvc-dev-cmd|get-cmake|free-disk-space|harden-runner|provision-with-micromamba|swiftly-action)$']

# Tools that fetch what a build declares before they build it. Their word on a failed download is taken.
builders:
  - '(?:mvnw?|gradlew?|sbt|bazel(?:isk)?|cmake|nix(?:-build|-shell)?|pre-commit|terraform|helm|flutter|xcodebuild|cabal|stack|meson|buf|zig|lein|clojure|trivy|goreleaser|cibuildwheel)\b'
  - '(?:cargo|go|dotnet|swift|docker|docker buildx|docker[ -]compose|podman) (?:build|bake|check|clippy|test|install|up|audit|deny|doc|vet|publish)\b'
