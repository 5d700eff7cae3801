"""For each package manager: a project's manifest, and the index's pages for its one dependency."""

import io
import json
import tarfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass

WRONG_HOST = "packages.example.net"
BAD_RELEASES = ["raises", "renamed", "wrong", "unloadable"]
OUTAGES = ("503", "502", "429", "reset", "truncated")

PYTHON_RELEASES = {
    "good": "def scale(value):\n    return value\n",
    "raises": "def scale(value):\n    return value * SETTINGS['unit']\n\n\nSETTINGS = {}\n",
    "renamed": "def rescale(value):\n    return value\n",
    "wrong": "def scale(value):\n    return value * 100\n",
    "unloadable": "from collections import Mapping\n",
}
NODE_RELEASES = {
    "good": "exports.scale = (value) => value;\n",
    "raises": "exports.scale = (value, options) => value * options.unit;\n",
    "renamed": "exports.rescale = (value) => value;\n",
    "wrong": "exports.scale = (value) => value * 100;\n",
    "unloadable": 'module.exports = require("./dist/main");\n',
}

POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>{name}</artifactId>
  <version>{version}</version>
{rest}</project>
"""
# The plugins' versions are those of Debian 12.
POM_BUILD = """\
  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <repositories>
    <repository>
      <id>central</id>
      <url>{index}</url>
    </repository>
  </repositories>
  <dependencies>
    <dependency>
      <groupId>org.example</groupId>
      <artifactId>{name}</artifactId>
      <version>{version}</version>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.0</version></plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version></plugin>
    </plugins>
  </build>
"""
GRADLE_BUILD = """\
plugins {{ id 'java' }}

repositories {{
    maven {{
        url = '{index}'
        allowInsecureProtocol = true
    }}
}}

dependencies {{
    implementation 'org.example:{name}:{version}'
    testImplementation 'junit:junit:4.13.2'
}}
"""


def _in_manifest(url):
    return lambda project: setattr(project, "index", url)


def _in_workflow(url):
    def edit(project):
        project.steps = [f"GOPROXY={url} {project.steps[0]}", *project.steps[1:]]

    return edit


@dataclass(frozen=True)
class Installer:
    host: str
    manifest: Callable  # From a project to files.
    pages: Callable  # From a name, each version's kind of release and the index's URL to the index's pages.
    outages: tuple[str, ...] = OUTAGES
    use_index: Callable = _in_manifest  # From a URL to the edit that makes the project install from it.


def _zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return buffer.getvalue()


def _tgz(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def _pip_manifest(project):
    lines = ["# What the package needs at run time."]
    if project.index:
        lines.append(f"--index-url {project.index}/simple")
    if project.requirement:
        lines.append(project.requirement + (f"=={project.pin}" if project.pin else f">={project.version}"))
    return {"requirements.txt": "\n".join(lines) + "\n"}


def _pip_pages(name, releases, url):
    pages = {}
    for version, kind in releases.items():
        info = f"{name}-{version}.dist-info"
        pages[f"/packages/{name}-{version}-py3-none-any.whl"] = _zip(
            {
                f"{name}/__init__.py": PYTHON_RELEASES[kind],
                f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
                f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
                f"{info}/RECORD": "",
            }
        )
    links = "".join(f'<a href="{path}">{path}</a>' for path in pages)
    return pages | {f"/simple/{name}/": f"<!DOCTYPE html><html><body>{links}</body></html>".encode()}


def _npm_manifest(project):
    needs = {project.requirement: project.pin or f"^{project.version}"} if project.requirement else {}
    package = {"name": project.package, "scripts": {"test": "node --test"}, "dependencies": needs}
    files = {"package.json": json.dumps(package, indent=2) + "\n"}
    return files | ({".npmrc": f"registry={project.index}/\n"} if project.index else {})


def _npm_pages(name, releases, url):
    pages, versions = {}, {}
    for version, kind in releases.items():
        path, package = f"/{name}/-/{name}-{version}.tgz", {"name": name, "version": version}
        pages[path] = _tgz(
            {"package/package.json": json.dumps(package), "package/index.js": NODE_RELEASES[kind]}
        )
        versions[version] = package | {"dist": {"tarball": url + path}}
    listing = {"name": name, "versions": versions, "dist-tags": {"latest": list(versions)[-1]}}
    return pages | {f"/{name}": json.dumps(listing).encode()}


def _go_manifest(project):
    require = f"require example.org/acme/{project.requirement} v{project.pin or project.version}"
    # Go's index is set in the environment, so the workflow is part of the change.
    workflow = "on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n"
    workflow += "".join(f"      - run: {step}\n" for step in project.steps)
    return {
        "go.mod": f"module example.org/{project.package}\n\ngo 1.21\n\n{require}\n",
        ".github/workflows/ci.yml": workflow,
    }


def _go_pages(name, releases, url):
    module, (version,) = f"example.org/acme/{name}", releases
    files = {
        "go.mod": f"module {module}\n\ngo 1.21\n",
        "scale.go": f"package {name}\n\nfunc Scale(value int) int {{ return value }}\n",
    }
    stem = f"/{module}/@v/v{version}"
    return {
        f"{stem}.info": json.dumps({"Version": f"v{version}"}).encode(),
        f"{stem}.mod": files["go.mod"].encode(),
        f"{stem}.zip": _zip({f"{module}@v{version}/{path}": text for path, text in files.items()}),
    }


def _java_build(template, project):
    index = project.index or "https://maven.example.org"
    return template.format(index=index, name=project.requirement, version=project.pin or project.version)


def _maven_manifest(project):
    return {"pom.xml": POM.format(name=project.package, version="1.0", rest=_java_build(POM_BUILD, project))}


def _gradle_manifest(project):
    return {"build.gradle": _java_build(GRADLE_BUILD, project)}


def _maven_pages(name, releases, url):
    (version,) = releases
    stem = f"/org/example/{name}/{version}/{name}-{version}"
    return {
        f"{stem}.pom": POM.format(name=name, version=version, rest="").encode(),
        f"{stem}.jar": _zip({"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\n"}),
    }


# Only pip and npm are given a stall: the others would wait for minutes.
INSTALLERS = {
    "pip": Installer("pypi.example.org", _pip_manifest, _pip_pages, (*OUTAGES, "stall")),
    "npm": Installer("npm.example.org", _npm_manifest, _npm_pages, (*OUTAGES, "stall")),
    "go": Installer("goproxy.example.org", _go_manifest, _go_pages, use_index=_in_workflow),
    "maven": Installer("maven.example.org", _maven_manifest, _maven_pages),
    # Gradle keeps what it has downloaded and asks only for headers, so it meets no truncated body.
    "gradle": Installer("maven.example.org", _gradle_manifest, _maven_pages, ("503", "502", "429", "reset")),
}
