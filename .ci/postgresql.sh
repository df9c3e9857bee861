# Sourced by `run`: starts a throwaway PostgreSQL in $scratch, on a socket only, and tells the tests of it.

if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql >/dev/null
fi

pg_bin=$(dirname "$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -1)")
pg_home=$scratch/postgresql
pg_as=()
mkdir "$pg_home"
# PostgreSQL refuses to run as root.
if [ "$(id -u)" = 0 ]; then
  chmod o+x "$scratch"
  chown postgres "$pg_home"
  pg_as=(runuser -u postgres --)
fi

postgresql() { (cd "$pg_home" && "${pg_as[@]}" "$pg_bin/$1" --pgdata "$pg_home/data" "${@:2}" >/dev/null); }

postgresql initdb --auth trust --username dagplay --encoding UTF8 --no-locale
postgresql pg_ctl start --wait --log "$pg_home/log" --options "-c listen_addresses='' -k $pg_home"
trap 'postgresql pg_ctl stop --mode immediate; rm -rf "$scratch"' EXIT
export DAGPLAY_TEST_POSTGRESQL="postgresql://dagplay@/postgres?host=$pg_home"
