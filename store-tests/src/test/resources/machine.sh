# shellcheck shell=bash
# Stands in for what only root can do on a machine whose files are under $ROOT, so that the manual's commands can run.
mkdir -p "$ROOT"/{etc/default,etc/systemd/system,usr/local/bin,var/lib/etcd,var/lib/ringway-backups,run}
PATH=$ROOT/usr/local/bin:$PATH
export RINGWAY_JAVA_OPTS=-XX:TieredStopAtLevel=1

shopt -s extglob
apt-get() { :; }
useradd() { :; }
install() { command install "${@/#@(ringway|etcd)/$(id -g)}"; }

# setting UNIT NAME: prints a line of an installed unit.
setting() {
  sed -n "s|^$2=||p" "$ROOT/etc/systemd/system/$1.service" | sed -E "s#/(etc|opt|var/lib)/#$ROOT&#g; s/([$%])\1/\1/g"
}

# Whatever the verb, it starts the unit afresh. A timer's service runs at once.
systemctl() {
  local unit=${*: -1} environment=$ROOT/etc/default/etcd command=etcd
  local name=${unit%.timer}
  if [[ $name != etcd ]]; then
    environment=$(setting "$name" EnvironmentFile)
    command=$(setting "$name" ExecStart)
  fi
  local script="set -a; . $environment; exec $command" pid=$ROOT/run/$name.pid
  if [[ $unit == *.timer ]]; then
    bash -c "$script"
    return
  fi
  if [[ -e $pid ]]; then
    kill "$(<"$pid")"
    flock "$pid" true
  fi
  (
    exec 9>"$pid"
    flock 9
    echo "$BASHPID" >&9
    exec timeout --foreground 10m bash -c "$script"
  ) </dev/null >>"$ROOT/run/$name.log" 2>&1 &
}
