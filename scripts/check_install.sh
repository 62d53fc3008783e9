#!/usr/bin/env bash
# check_install.sh wheel|git PYTHON: install as a user would, outside the checkout, and use it.
# The wheel gets the oldest dependencies that setup.cfg allows, and git the newest.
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
  "$root/.venv/bin/python" -m build --wheel --outdir "$place/dist" "$place/source" > /dev/null
  sed -n '/^install_requires/,/^$/s/^ *\([a-z_]*\)>=\([0-9.]*\).*/\1==\2/p' "$root/setup.cfg" > oldest.txt
  source=("$place"/dist/*.whl --requirement oldest.txt)
else
  source=("git+file://$root")
fi
"$place/env/bin/python" -m pip install --quiet --no-compile --disable-pip-version-check "${source[@]}"
chmod -R a-w "$place/env"

# Not even root can make a folder under a file.
bluffkit() { env -u BLUFFKIT_CACHE -u XDG_CACHE_HOME -u XDG_CONFIG_HOME HOME=/dev/null "$place/env/bin/bluffkit" "$@"; }
bluffkit solve kuhn_poker --out "my run" | grep "Reached the target"
"$place/env/bin/python" -c "from bluffkit.runtime.networks.layers import own_threads as limit; limit().__enter__()"
printf '1 six\nliar\nquit\n' | bluffkit play perudo solved sailor | grep "You left the table"
for file in web/static/index.html shipped/student.safetensors shipped/search-skull-3-3-flowers-2-wins.safetensors; do
  test -f "$place"/env/lib/*/site-packages/bluffkit/"$file"
done
echo "The $1 install works on $("$2" --version)"
