# What the scripts of this directory share. Builds the module first if any source is newer than the job jar.
# shellcheck shell=bash
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
built=$root/target/flink/weir-flink
job_jar=$built/weir-flink-job.jar
flink_lib="$built/flink-lib/*"
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

is_current() {
  [ -f "$built/stamp" ] && [ -z "$(cd "$root" && find pom.xml {journal,engine,tools/*}/{pom.xml,src/main} \
    tools/flink/src/test -newer "$built/stamp" -print -quit)" ]
}

build() {
  if [ -t 2 ]; then echo "weir: building the Flink module, which happens only when the sources change" >&2; fi
  touch "$built/began"
  rm -rf "$built/flink-lib"
  if ! (cd "$root" && mvn -B -q -Pflink -Dquick -DskipTests -Dweir.buildRoot="$root/target/flink" \
    -pl tools/flink -am package) </dev/null >"$built/log" 2>&1 9>&-; then
    cat "$built/log" >&2
    echo "weir: the build failed" >&2
    exit 1
  fi
  mv "$built/began" "$built/stamp"
}

# Once for a script and all that it calls, so that no build takes the jars from under a running cluster.
if [ -z "${WEIR_FLINK_BUILT-}" ] && ! is_current; then
  mkdir -p "$built"
  (
    if command -v flock >/dev/null; then flock 9; fi
    is_current || build
  ) 9>"$built/lock"
fi
export WEIR_FLINK_BUILT=1
