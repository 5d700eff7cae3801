# Which files a step reads. A glob fits a file's name or, if it has a slash, the path below any folder, in any letter case.

# A file is of the first kind that fits, where a tool's manifests come after `other_ci`. Any other file is `data`.
kinds:
  # Text that tests or programs read.
  fixture: ["test*/*.md", "__tests__/*.md", "spec/*.md", "src/*.md", "fixtures/*.md", "templates/*.md", "prompts/*.md"]
  prose: ["*.md", "*.rst", "*.adoc", LICEN?E, LICEN?E.txt, LICEN?E-*, AUTHORS, NOTICE, CODEOWNERS, CHANGELOG, CHANGES, .github/ISSUE_TEMPLATE/*, .github/dependabot.y*ml, .github/FUNDING.yml]
  workflow: [.github/workflows/*]
  action: [.github/actions/*, action.yml, action.yaml]
  other_ci: [Jenkinsfile*, .circleci/*, .buildkite/*, .gitlab-ci.yml, .travis.yml]
  lint_settings:
    [.golangci.*, .eslintrc*, eslint.config.*, .prettierrc*, .prettierignore, prettier.config.*, .flake8, ruff.toml, .ruff.toml,
     .pylintrc, mypy.ini, .rubocop*.yml, .clang-format, .clang-tidy, "*rustfmt.toml", "*clippy.toml", .markdownlint*, .yamllint*,
     .stylelintrc*, biome.json*, .editorconfig, .pre-commit-config.y*ml, .swiftlint.yml, "*typos.toml", .codespellrc]
  # Version pins and settings that any installer may read.
  pins:
    [.*-version, .*-versions, "*versions.*", "*_pins/*", .*rc, "*mise.toml", .env*, "*.patch", patches/*, vendor/*, third_party/*,
     devbox.json, aqua.y*ml, .config/*, .devcontainer/*, DEPS, west.yml, platformio.ini]
  script:
    ["*.sh", "*.bash", "*.ps1", "*.psm1", "*.bat", "*.cmd", "*.mk", Makefile, "*justfile", Taskfile*, Rakefile, Fastfile,
     ci/*, .ci/*, scripts/*, script/*, hack/*]
  code:
    ["*.py", "*.pyi", "*.pyx", "*.ipynb", "*.js", "*.jsx", "*.[cm][jt]s", "*.ts", "*.tsx", "*.vue", "*.svelte", "*.css",
     "*.scss", "*.[ch]", "*.cc", "*.[ch]pp", "*.cxx", "*.cu", "*.cuh", "*.hip", "*.m", "*.mm", "*.rs", "*.go",
     "*.java", "*.kt", "*.scala", "*.groovy", "*.clj", "*.cs", "*.fs", "*.swift", "*.dart", "*.rb", "*.php", "*.pl", "*.pm",
     "*.lua", "*.r", "*.jl", "*.ex", "*.exs", "*.erl", "*.hs", "*.ml", "*.zig", "*.f90", "*.sql", "*.mdx"]
  # No installer reads these.
  asset:
    ["*.html", "*.razor", "*.cshtml", "*.erb", "*.j2", "*.jinja*", "*.hbs", "*.twig", "*.po", "*.pot", "*.strings", "*.resx",
     "*.png", "*.jpg", "*.gif", "*.svg", "*.snap", src/*, test/*, tests/*, testdata/*, __tests__/*, spec/*, locale/*, locales/*,
     i18n/*, templates/*, assets/*, static/*, public/*, res/*]
  docs: [doc/*, docs/*, changelog.d/*, .changeset/*, news/*, newsfragments/*]

# A tool is known by a word of the step's commands or of its error. Each reads its own manifests, and no other tool's.
tools:
  python:
    words: 'pip[\dx.]*|python[\d.]*|uvx?|poetry|pdm|pipenv|hatch|(?:mini)?conda|(?:micro)?mamba|pixi|pytest|mypy|ruff|flake8|pylint|twine|pypi'
    manifests:
      ["*requirements*.txt", "*requirements*.in", requirements/*, "*constraints*.txt", "*reqs*.txt", pyproject.toml, setup.py, setup.cfg,
       MANIFEST.in, Pipfile*, tox.ini, noxfile.py, pytest.ini, pip.conf, pip.ini, uv.toml, uv.lock, poetry.toml, poetry.lock, pdm.toml,
       pdm.lock, pylock*.toml, pixi.toml, pixi.lock, "*env*.y*ml", meta.yaml, recipe.yaml, conda*.y*ml, hatch.toml, hatch_build.py]
  javascript:
    words: 'npm|npx|pnpm|yarn|bunx?|node|corepack|jest|vitest|tsc|eslint|prettier'
    manifests:
      [package.json, package-lock.json, npm-shrinkwrap.json, yarn.lock, pnpm-*.yaml, .pnpmfile.*, .yarnrc*, .npmrc, yarn.config.*, .yarn/*,
       bunfig.toml, bun.lock*, binding.gyp, lerna.json, rush.json, .puppeteerrc.*, tsconfig*.json]
  deno: {words: deno, manifests: [deno.json*, deno.lock, jsr.json, import_map.json], fetches_for_sources: true}
  go: {words: 'go|golang(?:ci)?|goreleaser', manifests: [go.mod, go.sum, go.work*], fetches_for_sources: true}
  rust: {words: 'cargo|rust(?:up|c)?', manifests: [Cargo.toml, Cargo.lock, build.rs, rust-toolchain*, .cargo/*, deny.toml]}
  jvm:
    words: 'mvnw?|maven|gradlew?|java|sbt|lein|clojure|mill|ant|kotlin'
    manifests:
      [pom.xml, .mvn/*, settings.xml, "*.gradle", "*.gradle.kts", gradle.properties, "*.lockfile", gradle/*, buildSrc/*, "*.sbt",
       project/*.scala, project/build.properties, deps.edn, project.clj, build.mill*, build.sc, ivy.xml, build.xml]
    fetches_for_sources: true
  native:
    words: 'cmake|ctest|conan|vcpkg|meson|ninja'
    manifests: [CMakeLists.txt, CMakePresets.json, "*.cmake", conanfile.*, conan.lock, vcpkg*.json, "*.wrap", meson.build]
    fetches_for_sources: true
  ruby: {words: 'bundler?|gem|ruby|rspec|rubocop', manifests: [Gemfile*, "*.gemspec", .bundle/*]}
  php: {words: 'composer|php(?:unit)?', manifests: [composer.json, composer.lock, auth.json]}
  dotnet:
    words: 'dotnet|nuget|msbuild'
    manifests:
      ["*.csproj", "*.fsproj", "*.vbproj", "*.vcxproj", paket.*, "*.props", "*.targets", "*.sln*", global.json, nuget.config,
       dotnet-tools.json, packages.config, packages.lock.json]
  apple:
    words: 'swift|xcodebuild|pod|carthage'
    manifests: [Package.swift, Package.resolved, Podfile*, Cartfile*, Mintfile, project.pbxproj, "*.podspec"]
  dart: {words: 'dart|flutter', manifests: [pubspec.*, melos.yaml]}
  terraform: {words: 'terraform|tofu|terragrunt|packer|tflint', manifests: ["*.tf", "*.hcl"]}
  helm: {words: helm, manifests: [Chart.yaml, Chart.lock]}
  system: {words: 'apt|brew|dnf|yum|apk|choco', manifests: [Brewfile*, Aptfile, "*packages.*", "*.repo", "*.list", debian/control]}
  git: {words: 'git|checkout', manifests: [.gitmodules, .gitattributes, .lfsconfig]}
  docker:
    words: 'docker|podman|buildx|buildah'
    manifests: ["*Dockerfile*", "*Containerfile*", .dockerignore, "*compose*.y*ml", docker-bake.*, Earthfile]
  bazel: {words: 'bazel(?:isk)?', manifests: [WORKSPACE*, "*.bazel", "*.bazel.lock", "*.bzl", .bazelversion, .bazelrc]}
  nix: {words: nix, manifests: ["*.nix", flake.lock]}
  others:
    words: 'mix|rebar3|cabal|stack|opam|dune|julia|zig|buf|shards|gleam|luarocks|nimble|cpanm|rscript|ansible'
    manifests:
      ["*.lock", "*-lock.*", "*.lock.*", mix.exs, rebar.config, DESCRIPTION, cpanfile, "*.cabal", cabal.project*, stack.yaml, "*.opam",
       Project.toml, Manifest.toml, build.zig*, buf.*, galaxy.yml, shard.yml, gleam.toml, dune-project, "*.rockspec", "*.nimble"]

# How near a change comes, by the part that its file plays in the step and by what the step was doing:
#   outage  fetching, and a server failed          setup  fetching or setting up, and something else failed
#   chance  running code, with an intermittent failure    code   running code, with a failed test or an error in a file
#   other   anything else
# Under `none` the file is still searched for what the error names. With no entry, the step does not read it.
reach:
  workflow: {outage: none, setup: input, chance: input, code: possible, other: input}
  manifest: {outage: none, setup: input, chance: input, code: possible, other: input}
  # A script, or a manifest, where the step may run any tool.
  indirect: {outage: none, setup: possible, chance: possible, code: possible, other: possible}
  data: {outage: none, setup: unlikely, chance: possible, code: possible, other: possible}
  # Code or prose that may name what is fetched, or choose a GPU.
  searched: {outage: none, setup: none, chance: possible, code: possible, other: possible}
  code: {chance: possible, code: possible, other: possible}
  # It may call this one, and pass it what is set up.
  other_workflow: {setup: none, code: unlikely, other: unlikely}
  # Another tool's manifest or settings.
  foreign: {code: unlikely, other: unlikely}
  prose: {other: unlikely}

# Patterns are Python's, and ignore letter case.
patterns:
  # A word of a step that may run any tool.
  runs_any_tool: '.*\.(?:sh|bash|ps1|bat|cmd|py|m?js|ts|rb)|g?make|just|task|rake|docker|podman|bazel(?:isk)?|nix|tox|nox|pre-commit|mise'
  # A word that is a program of the project's, which may import any of its code.
  program: '.*\.(?:py|m?js|ts|rb)'
  # In an error: what may be a file, and a host or port. In a test's name: what may be its file's name.
  path: '(?<='')(?=([^''\n]{3,200})'')|([\w@+-]*[./\\][\w@.+/\\-]+)|\b(\w+file)\b'
  address: '(?<![\w.-])(?:(?:[a-z0-9-]+\.)+[a-z]{2,}|(?:\d+\.){3}\d+)(?![\w-])|(?<=\bport[= ])(?!443)\d{3,5}\b'
  test_scope: '[\w-]+(?:tests?|spec|(?-i:IT))\b|\btest[\w-]{2,}'
  # Anywhere in the job's name, the step or the error.
  reads_prose: 'readme|changelog|changeset|markdown|licen[sc]e|(?<![a-z])(?:docs?|md|links|site)(?![a-z])|link.?check|broken.link|doc(?:test|ument|usaurus)|sphinx|mkdocs|mdbook|hugo|jekyll|lychee|spell|typos|vale\b|prettier|pre-commit|towncrier|commitlint'
  # A pointer to a submodule or into Git LFS, or the project's own version, which installers read from its code.
  read_by_installers: '^\+(?:Subproject commit |oid sha256:| *(?-i:__version__|VERSION) *=)'
  # The error says that something that it names is missing, or cannot be had.
  missing: 'not (?:be )?(?:found|resolved|defined|declared|available|exist)|(?:can.?t|cannot|could ?n.t|could not|unable to) (?:find|resolve|locate|import|install)|no such|undefined|undeclared|unresolved|unrecognized|unknown|no (?:module|attribute|member|matching|package|field|method|export)|KeyError|\b404\b|conflict|missing'
  # A name that an error quotes, or introduces as one.
  name: '["''`‘“]([\w@./-]+)["''`’”]|([\w.-]+)(?:[=<>~!]=|@[\^~v]?)\d|\b(?:requirement|package|found for|module|image|crate|gem|formula|artifact|variable|method|class|undefined:|host:?|ENOTFOUND|manifest for) +([\w@][\w./-]*)|([\w.-]+): (?:command )?not found|https?://\S+/([^\s/''"]+)'
  # Names in `versions.yml`: what all of a job runs on, and what judges code.
  platform: 'runner image|\S+ runtime'
  checker: '\S+ toolchain|.*(?:lint|clippy|prettier|typescript|biome|rubocop|checkstyle).*|@?types[-/].*|ruff|mypy|pyright|black|isort|flake8.*|pyflakes|pycodestyle|(?:gcc|g\+\+|clang|llvm|cmake)\b.*'
  wrong_value: 'assert|expect'
  failed_assertion: '\bassert|\bexpect\('
  # Words that are in too many errors and diffs to tie one to the other.
  ordinary: 'the|and|for|from|with|this|that|errors?|failed|failure|https?|www|com|api|bin|usr|lib|tmp|var|opt|home|runner|work|src|get|not|found|exit|code|versions?|latest|download|files?|packages?|install|simple|url|releases|library|manifests|index|json|data|all|any|more|name|type|string|str|int|none|null|self|object|unknown|undefined|main|default|test|(?:\w+\.)?github(?:usercontent)?\.com|\d+(?:\.\d)?|..?'

# Settings that can bring on a failure of an intermittent kind. `reach` is how near a change to one comes.
settings:
  - categories: [network]
    reach: file
    added: '--net(?:work)?[= ]none|network(?:_mode)?: \W?none|(?:--max-time|--connect-timeout|--(?:default-)?timeout)[= ]\d\b|timeout\w* ?[=:] ?0?\.\d+|\bhttps?_proxy\b|egress-policy: block|block-network|unshare (?:-n|--net)|\biptables\b|resolv\.conf'
  - categories: [gpu]
    reach: file
    added: '\b[a-z]+_VISIBLE_DEVICES\b'
  # The heap, and the version of the test framework that lives in it.
  - rules: [exit-killed, out-of-memory, process-killed]
    reach: line
    added: '-Xmx\d+\w|max[-_]old[-_]space[-_]size[= ]\d+|ulimit -[mv] \d+|--memory[= ]\d+\w|GOMEMLIMIT\W+\d+\w*|"(?:jest|vitest|mocha)": "[^"]+"'
  # A new test may take all the memory, and the runner with it.
  - rules: [exit-killed, gpu-out-of-memory, out-of-memory, process-killed, runner-lost, runner-shutdown]
    reach: file
    added: '\b(?:def|func|fn|void) test\w+|\b(?:it|test)\([''"][^''"]{1,80}'
  - rules: [disk-full]
    reach: line
    removed: 'free-disk-space|maximize-build-space|docker (?:system|image|builder) prune|rm -rf /(?:usr/share/dotnet|usr/local/lib/android|opt/ghc)'
