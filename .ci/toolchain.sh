# shellcheck shell=bash
# Selects a Rust toolchain that can compile for another target.

toolchains="${XDG_CACHE_HOME:-$HOME/.cache}/luamino-platforms"

# Installs the newest Rust of conda-forge, with its sources, in the directory $1.
# The installation is repeated when the native rustc changes, as a newer one may be available by then.
install_fallback_rust() {
  local directory=$1
  local stamp=$directory/native-rustc-version
  [[ ! -f $stamp || $(<"$stamp") != "$(rustc --version)" ]] || return 0
  if ! micromamba create -y -q -p "$directory" -c conda-forge rust rust-src >&2; then
    echo "$0: micromamba could not install rust and rust-src from conda-forge in $directory" >&2
    return 1
  fi
  rustc --version >"$stamp"
}

# Runs `cargo "${@:2}"` in the workspace root for the target $1, with rustup's standard library for that target.
# Without one, conda-forge's toolchain builds the standard library, even if it is older than `rust-version`.
cargo_for() {
  local target=$1 fallback=$toolchains/rust
  shift
  if [[ -d $(rustc --print target-libdir --target "$target") ]] || rustup target add "$target" >/dev/null 2>&1; then
    cargo "$@" --target "$target"
    return
  fi
  if ! command -v micromamba >/dev/null; then
    echo "$0: \`rustup target add $target\` failed, and micromamba, which could install another toolchain, is not on PATH" >&2
    return 1
  fi
  install_fallback_rust "$fallback" || return
  echo "$0: rustup cannot add $target; using conda-forge's $("$fallback/bin/rustc" --version) with --ignore-rust-version" >&2
  PATH="$fallback/bin:$PATH" RUSTC_BOOTSTRAP=1 RUSTC_WORKSPACE_WRAPPER="$PWD/.ci/enable-std-features" \
    cargo "$@" --target "$target" --ignore-rust-version -Zbuild-std=std,panic_unwind
}
