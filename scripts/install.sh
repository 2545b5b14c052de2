# shellcheck shell=bash
# Finds or installs the dependencies of ./dev: Debian packages with apt-get, and the rest in ~/.cache/usher.
# The working directory must be the project root.

KUBE_VERSION=1.34.3
ETCD_VERSION=3.6.5
HELM_VERSION=4.2.0
RUFF_VERSION=0.17.8
MYPY_VERSION=2.5.0
CACHE_DIRECTORY=${XDG_CACHE_HOME:-$HOME/.cache}/usher

# PACKAGE:HEADER for each library. The header detects the library on systems without apt-get.
LIBRARIES=(
  libssl-dev:openssl/ssl.h libsimdjson-dev:simdjson.h nlohmann-json3-dev:nlohmann/json.hpp
  libspdlog-dev:spdlog/spdlog.h libfmt-dev:fmt/core.h prometheus-cpp-dev:prometheus/registry.h
  libcli11-dev:CLI/CLI.hpp libyaml-dev:yaml.h libre2-dev:re2/re2.h libgtest-dev:gtest/gtest.h
  libgmock-dev:gmock/gmock.h librapidcheck-dev:rapidcheck.h
)

exit_with_error() {
  echo "dev: $*" >&2
  exit 1
}

has_program() { command -v "$1" >/dev/null; }

# is_version_at_least VERSION MIN_VERSION
is_version_at_least() { printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

# ensure_packages PACKAGE...: installs each Debian package that is missing.
ensure_packages() {
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing with apt-get: ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# ensure_programs PROGRAM[:PACKAGE]...: installs the Debian package of each program that is not on PATH.
ensure_programs() {
  local entry programs=() packages=()
  for entry; do
    has_program "${entry%:*}" || { programs+=("${entry%:*}") && packages+=("${entry#*:}"); }
  done
  ((${#programs[@]} > 0)) || return 0
  has_program apt-get || exit_with_error "required programs are not on PATH: ${programs[*]}"
  ensure_packages "${packages[@]}"
}

# get_min_version GNU|Clang|CMake: prints the version that the CMake project requires.
get_min_version() {
  if [[ $1 == CMake ]]; then
    sed -n 's/^cmake_minimum_required(VERSION \(.*\))$/\1/p' CMakeLists.txt
  else
    sed -n "s/^set(usher_min_version_$1 \(.*\))$/\1/p" cmake/check_compiler.cmake
  fi
}

# Preprocesses standard input with $CXX and $CXXFLAGS.
preprocess_cxx() {
  # shellcheck disable=SC2086 # Both variables may contain several arguments.
  ${CXX:-c++} ${CXXFLAGS:-} -E -P -x c++ - "$@" 2>/dev/null
}

# Exits if the compiler, its standard library or CMake is missing or too old. Debian 12's are, so none is installed.
check_toolchain() {
  local min_gcc min_clang min_cmake compiler=${CXX:-c++} version errors=()
  min_gcc=$(get_min_version GNU) min_clang=$(get_min_version Clang) min_cmake=$(get_min_version CMake)
  if ! preprocess_cxx >/dev/null <<END; then
#include <version>
#if _GLIBCXX_RELEASE < $min_gcc || (defined(__clang__) ? __clang_major__ < $min_clang : __GNUC__ < $min_gcc)
#error
#endif
END
    version=$($compiler --version 2>/dev/null | sed -n 1p) || true
    errors+=("GCC $min_gcc, or clang $min_clang with the libstdc++ of GCC $min_gcc ($compiler: ${version:-not found})")
  fi
  version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') || true
  is_version_at_least "${version:-0}" "$min_cmake" || errors+=("CMake $min_cmake (cmake: ${version:-not found})")
  ((${#errors[@]} > 0)) || return 0
  printf 'dev: usher requires %s\n' "${errors[@]}" >&2
  exit_with_error "set CXX and PATH, or run scripts/install-toolchain"
}

ensure_build_dependencies() {
  check_toolchain
  ensure_programs ninja:ninja-build pkg-config
  if has_program apt-get; then
    # Before Debian 13 and Ubuntu 24.04, the unversioned packages contain a Boost older than 1.81.
    local boost_version=
    if grep -qE '^VERSION_CODENAME=bookworm' /etc/os-release; then boost_version=1.81; fi
    ensure_packages "libboost$boost_version-dev" "libboost-url$boost_version-dev" "${LIBRARIES[@]%:*}"
    return
  fi
  local header missing=()
  for header in boost/url.hpp "${LIBRARIES[@]#*:}"; do
    preprocess_cxx -std=c++23 >/dev/null <<<"#include <$header>" || missing+=("$header")
  done
  ((${#missing[@]} == 0)) || exit_with_error "install the libraries that provide these headers: ${missing[*]}"
}

# download_file URL CHECKSUM_URL OUTPUT_FILE: CHECKSUM_URL serves one SHA-256, or lines of a SHA-256 and a file name.
download_file() {
  local url=$1 checksum_url=$2 output_file=$3 checksum
  echo "Downloading $url"
  checksum=$(curl -fsSL "$checksum_url" | awk -v name="${url##*/}" 'NF == 1 || $2 == name { print $1 }')
  curl -fsSL -o "$output_file.part" "$url"
  sha256sum --check --status <<<"$checksum  $output_file.part" ||
    exit_with_error "the SHA-256 of $url does not match $checksum_url"
  mv "$output_file.part" "$output_file"
}

# download_release PROGRAM OUTPUT_DIRECTORY: downloads the official release of etcd, helm or a Kubernetes program.
download_release() {
  local program=$1 output_directory=$2 archive=$2/archive architecture url name
  architecture=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  mkdir -p "$output_directory"
  case $program in
    etcd)
      name=etcd-v$ETCD_VERSION-linux-$architecture
      url=https://github.com/etcd-io/etcd/releases/download/v$ETCD_VERSION
      download_file "$url/$name.tar.gz" "$url/SHA256SUMS" "$archive"
      tar -xzf "$archive" -C "$output_directory" --strip-components=1 "$name/etcd"
      ;;
    helm)
      url=https://get.helm.sh/helm-v$HELM_VERSION-linux-$architecture.tar.gz
      download_file "$url" "$url.sha256sum" "$archive"
      tar -xzf "$archive" -C "$output_directory" --strip-components=1 "linux-$architecture/helm"
      ;;
    *)
      url=https://dl.k8s.io/release/v$KUBE_VERSION/bin/linux/$architecture/$program
      download_file "$url" "$url.sha256" "$output_directory/$program"
      chmod +x "$output_directory/$program"
      ;;
  esac
  rm -f "$archive"
}

# Puts etcd, the Kubernetes programs and helm on PATH.
ensure_kubernetes() {
  ensure_programs openssl
  local prefix=$CACHE_DIRECTORY/kube-$KUBE_VERSION program missing=()
  export PATH=${KUBE_BIN:+$KUBE_BIN:}$prefix/bin:$PATH
  for program in kube-apiserver kube-controller-manager kube-scheduler kubectl helm; do
    has_program "$program" || missing+=("$program")
  done
  if ((${#missing[@]} > 0)) && has_program micromamba; then
    echo "Installing from conda-forge into $prefix: Kubernetes $KUBE_VERSION and Helm $HELM_VERSION"
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge \
      "kubernetes-server=$KUBE_VERSION" "kubernetes-client=$KUBE_VERSION" "kubernetes-helm=$HELM_VERSION" >/dev/null
    missing=()
  fi
  if has_program apt-get; then ensure_programs etcd:etcd-server; elif ! has_program etcd; then missing+=(etcd); fi
  for program in "${missing[@]}"; do
    ensure_programs curl
    download_release "$program" "$prefix/bin"
  done
}

# Prints the name of an interpreter that is at least the version in .python-version, or exits.
find_python() {
  local min_version program version
  min_version=$(<.python-version)
  for program in "python$min_version" python3; do
    version=$("$program" --version 2>/dev/null) || continue
    if is_version_at_least "${version#Python }" "$min_version"; then echo "$program" && return; fi
  done
  exit_with_error "this command requires Python $min_version (python3: ${version:-not found})"
}

# Puts the linters on PATH, and a python3 of the required version.
ensure_linters() {
  local python venv=$CACHE_DIRECTORY/ruff-$RUFF_VERSION-mypy-$MYPY_VERSION
  python=$(find_python)
  ensure_programs clang-format-22 clang-tidy-22 clang++-22:clang-22 shellcheck git
  if [[ ! -x $venv/bin/ruff || ! -x $venv/bin/mypy ]]; then
    echo "Installing with pip into $venv: ruff and mypy"
    "$python" -m venv "$venv"
    "$venv/bin/pip" install -q "ruff==$RUFF_VERSION" "mypy==$MYPY_VERSION"
  fi
  export PATH=$venv/bin:$PATH
}
