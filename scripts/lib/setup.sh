# shellcheck shell=bash
# Finds or installs what the scripts need. Sourcing it changes no folder, and
# everything it prints goes to stderr, so `scripts/run` can be used in a pipe.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${MEMLINT_BUILD_DIR:-$root/build}
jobs=${MEMLINT_JOBS:-$(getconf _NPROCESSORS_ONLN)}
# Last, so that the system's own Node.js and Python come first.
export PATH=$PATH:$root/.tools/bin

say() { echo "mlir-memlint: $*" >&2; }
die() { say "$*"; exit 2; }
have() { command -v "$1" >/dev/null; }

# Prints the path of an LLVM tool, by Debian's name or by its plain one.
llvm_tool() { command -v "$1-22" || command -v "$1"; }

# MLIR_DIR means that the user brings the toolchain.
manages_packages() { [[ -z ${MLIR_DIR:-} ]] && have apt-get && have dpkg-query; }

# Installs those of the given Debian packages that are missing.
apt_install() {
  manages_packages || return 0
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    have sudo || die "as root, run: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  local apt=(${sudo[@]+"${sudo[@]}"} env DEBIAN_FRONTEND=noninteractive
    apt-get -qq -o DPkg::Lock::Timeout=300)
  say "installing ${missing[*]}"
  # One unreachable source fails the update, though the others may have it all.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null ||
    die "apt could not install ${missing[*]}.
If this release has no LLVM 22, add the repository from https://apt.llvm.org,
or install MLIR 22.1 another way and set MLIR_DIR (see docs/install.md)."
}

# require PROGRAM WHAT-TO-INSTALL
require() { have "$1" || die "$1 was not found. Install $2."; }

need_compiler() {
  apt_install cmake ninja-build clang-22 lld-22 libmlir-22-dev llvm-22-dev \
    mlir-22-tools nlohmann-json3-dev
  require cmake "CMake 3.25 or newer"
  require ninja Ninja
}

need_test_libraries() {
  apt_install libgtest-dev libgmock-dev libbenchmark-dev llvm-22-tools \
    libclang-22-dev libclang-rt-22-dev python3 git
}

need_cpp_linters() {
  apt_install clang-format-22 clang-tidy-22
  llvm_tool clang-format >/dev/null || die "install clang-format 22."
  llvm_tool clang-tidy >/dev/null || die "install clang-tidy 22."
}

need_browser() { apt_install chromium fonts-dejavu-core; }

# conda_install PROGRAM:PACKAGE... puts missing programs into .tools/. Without
# micromamba it does nothing, and the checks that need them say so.
conda_install() {
  local entry missing=() verb=create
  for entry; do
    have "${entry%%:*}" || missing+=("${entry#*:}")
  done
  ((${#missing[@]})) && have micromamba || return 0
  [[ -d $root/.tools/conda-meta ]] && verb=install
  say "installing ${missing[*]} into .tools/"
  micromamba "$verb" --yes --quiet --prefix "$root/.tools" --override-channels \
    --channel conda-forge "${missing[@]}" >&2
}

need_python_linters() { conda_install ruff:ruff=0.16 mypy:mypy=2.3; }
need_editors() { conda_install code-server:code-server=4.114 nvim:nvim=0.12; }

need_node_modules() {
  conda_install npm:nodejs=22
  have npm || apt_install nodejs npm
  require npm "Node.js 20 or newer, with npm"
  (($(node -p 'parseInt(process.versions.node)') >= 20)) ||
    die "Node.js $(node --version) is too old. Install Node.js 20 or newer."
  local installed=$root/node_modules/.installed-lock
  cmp -s "$root/package-lock.json" "$installed" && return
  say "installing npm packages"
  (cd "$root" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2) &&
    cp "$root/package-lock.json" "$installed"
}

# Prints a variable of the build's CMake cache.
cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

is_configured() {
  [[ -f $build/build.ninja ]] || return
  [[ -z ${MLIR_DIR:-} || $(cached MLIR_DIR) -ef $MLIR_DIR ]]
}

# configure [CMAKE-ARGUMENTS...]: the first time, or when there are arguments.
configure() {
  local defaults=()
  if is_configured; then
    (($#)) || return 0
  else
    defaults=(--fresh -G Ninja -DMEMLINT_BUILD_TESTS=OFF)
    if [[ -z ${CXX:-} ]] && have clang++-22; then
      defaults+=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22)
      have ld.lld-22 && defaults+=(-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld)
    fi
  fi
  cmake -S "$root" -B "$build" --log-level=WARNING -Wno-dev \
    ${defaults[@]+"${defaults[@]}"} ${MLIR_DIR:+"-DMLIR_DIR=$MLIR_DIR"} "$@" >&2 ||
    die "CMake could not configure the build."
}

# Builds the given targets, and is silent when they are up to date.
compile() {
  [[ $(ninja -C "$build" -n "$@" 2>&1) == *"no work to do"* ]] && return
  ninja -C "$build" -j "$jobs" "$@" >&2 || die "the build failed."
}
