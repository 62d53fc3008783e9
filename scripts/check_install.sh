#!/usr/bin/env bash
# check_install.sh wheel|git PYTHON: install as a user would, outside the checkout, and use it.
# The path has a space and an accent, there is no home to write in, and the output is piped.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
place="$(mktemp -d)/jeu de dés"
trap 'chmod -R u+w "$place"; rm -rf "$(dirname "$place")"' EXIT
mkdir -p "$place/work"
cd "$place/work"

"$2" -m venv "$place/env"
if [ "$1" = wheel ]; then
  git clone --quiet "$root" "$place/source"
  "$root/.venv/bin/python" -m build --outdir "$place/dist" "$place/source" > /dev/null
  source=("$place"/dist/*.whl)
else
  source=("git+file://$root")
fi
"$place/env/bin/python" -m pip install --quiet --no-compile --disable-pip-version-check "${source[@]}"
chmod -R a-w "$place/env"

# Not even root can make a folder under a file.
bluffkit() { env -u BLUFFKIT_CACHE -u XDG_CACHE_HOME -u XDG_CONFIG_HOME HOME=/dev/null "$place/env/bin/bluffkit" "$@"; }
bluffkit solve kuhn_poker --out "my run" | grep "Reached the target"
for _ in $(seq 60); do printf 'liar\n1 six\n'; done > moves
bluffkit play dice solved student --dice 1 < moves | grep "the match"
bluffkit advise skull disc | grep flower
test -f "$place"/env/lib/*/site-packages/bluffkit/web/static/index.html
echo "The $1 install works on $("$2" --version)"
