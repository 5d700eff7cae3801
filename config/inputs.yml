# Files that decide what a job fetches and how it is set up. A change that touches one is never excused as
# "outside this change". Each is a glob on the whole path, or on the path below any folder.

workflows:
  [.github/workflows/*, .github/actions/*, action.yml, action.yaml, Jenkinsfile*, .circleci/*, .buildkite/*]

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
  # JavaScript
  - package.json
  - npm-shrinkwrap.json
  - pnpm-workspace.yaml
  - .pnpmfile.*
  - .yarnrc.yml
  - .yarn/*
  - bunfig.toml
  - deno.json*
  - binding.gyp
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
