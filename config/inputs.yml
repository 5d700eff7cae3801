# Files that decide what a job fetches and how it is set up. A change that touches one is never excused as
# "outside this change". Each is a glob on the whole path, or on the path below any folder.

workflows:
  [.github/workflows/*, .github/actions/*, action.yml, action.yaml, Jenkinsfile*, .circleci/*, .buildkite/*]

# These count only when the error is not of a passing kind.
scripts:
  ["*.sh", "*.bash", "*.ps1", "*.psm1", "*.bat", "*.cmd", "*.mk", "*justfile", Taskfile*, Rakefile, Fastfile,
   ci/*, .ci/*, scripts/*, script/*, hack/*]

# A change of only these has no code in it.
prose: ["*.md", "*.rst", "*.adoc", LICENSE*, AUTHORS*, CODEOWNERS]

# No installer reads these, except by running code. Any other file may be a list or a setting that one reads, under
# a name that is not below. It leaves a failed fetch in need of a look, unless the error is of a passing kind.
sources:
  ["*.py", "*.pyi", "*.pyx", "*.ipynb", "*.js", "*.jsx", "*.[cm][jt]s", "*.ts", "*.tsx", "*.vue", "*.svelte", "*.css",
   "*.scss", "*.html", "*.[ch]", "*.cc", "*.[ch]pp", "*.cxx", "*.cu", "*.cuh", "*.hip", "*.m", "*.mm", "*.rs", "*.go",
   "*.java", "*.kt", "*.scala", "*.groovy", "*.clj", "*.cs", "*.fs", "*.swift", "*.dart", "*.rb", "*.php", "*.pl",
   "*.pm", "*.lua", "*.r", "*.jl", "*.ex", "*.exs", "*.erl", "*.hs", "*.ml", "*.zig", "*.f90", "*.sql", "*.mdx",
   "*.png", "*.jpg", "*.gif", "*.svg", doc/*, docs/*, test/*, tests/*, testdata/*, __tests__/*, spec/*, .changeset/*]

dependencies:
  # Any language
  - "*.lock"
  - "*.lockb"
  - "*.lockfile"
  - "*-lock.*"
  - "*.lock.*"
  - "*.patch"
  - patches/*
  - vendor/*
  - .gitmodules
  - .gitattributes
  - .lfsconfig
  - .pre-commit-config.y*ml
  - .pre-commit-hooks.y*ml
  - third_party/*
  - .gitlab-ci.yml
  - .travis.yml
  # Images and version pins
  - "*Dockerfile*"
  - "*Containerfile*"
  - .dockerignore
  - "*compose*.y*ml"
  - docker-bake.*
  - .devcontainer/*
  - .*-version
  - .*-versions
  - "*versions.*"
  - VERSION
  - version.txt
  - "*_pins/*"
  - .*rc
  - "*mise.toml"
  - .env*
  - Brewfile
  - Aptfile
  - "*packages.*"
  - "*.nix"
  - Earthfile
  - devbox.json
  - aqua.y*ml
  - .config/*
  - "*.repo"
  - "*.list"
  - debian/control
  - DEPS
  - west.yml
  - platformio.ini
  # Python and conda
  - "*requirements*"
  - "*constraints*.txt"
  - pyproject.toml
  - setup.py
  - setup.cfg
  - MANIFEST.in
  - Pipfile
  - tox.ini
  - noxfile.py
  - pip.conf
  - uv.toml
  - poetry.toml
  - pixi.toml
  - "*env*.y*ml"
  - meta.yaml
  - recipe.yaml
  - conda*.y*ml
  - hatch.toml
  - hatch_build.py
  - pdm.toml
  - pip.ini
  - "*reqs*.txt"
  - meson.build
  # JavaScript
  - package.json
  - npm-shrinkwrap.json
  - pnpm-workspace.yaml
  - .pnpmfile.*
  - .yarnrc.yml
  - yarn.config.*
  - .yarn/*
  - bunfig.toml
  - deno.json*
  - binding.gyp
  - lerna.json
  - rush.json
  - jsr.json
  - import_map.json
  - .puppeteerrc.*
  # Go, Rust and the JVM
  - go.mod
  - go.sum
  - go.work*
  - Cargo.toml
  - build.rs
  - rust-toolchain*
  - .cargo/*
  - pom.xml
  - .mvn/*
  - settings.xml
  - "*.gradle"
  - "*.gradle.kts"
  - gradle.properties
  - gradle/*
  - buildSrc/*
  - "*.sbt"
  - project/*.scala
  - project/build.properties
  - deps.edn
  - project.clj
  - build.mill*
  - build.sc
  - ivy.xml
  - build.xml
  # C, C++ and Bazel
  - CMakeLists.txt
  - "*.cmake"
  - conanfile.*
  - vcpkg*.json
  - "*.wrap"
  - Makefile
  - WORKSPACE*
  - "*.bazel"
  - "*.bzl"
  - .bazelversion
  # Others
  - Gemfile*
  - "*.gemspec"
  - composer.json
  - "*.csproj"
  - "*.fsproj"
  - "*.vbproj"
  - "*.vcxproj"
  - paket.*
  - "*.props"
  - "*.targets"
  - "*.sln*"
  - global.json
  - nuget.config
  - dotnet-tools.json
  - pubspec.yaml
  - mix.exs
  - rebar.config
  - Package.swift
  - Package.resolved
  - Podfile
  - Cartfile*
  - Mintfile
  - project.pbxproj
  - .bundle/*
  - auth.json
  - "*.podspec"
  - DESCRIPTION
  - cpanfile
  - "*.cabal"
  - cabal.project*
  - stack.yaml
  - "*.opam"
  - Project.toml
  - Manifest.toml
  - build.zig*
  - Chart.yaml
  - "*.tf"
  - "*.hcl"
  - buf.*
  - galaxy.yml
  - shard.yml
  - gleam.toml
  - dune-project
  - "*.rockspec"
  - "*.nimble"
  - melos.yaml
