# shellcheck shell=bash
# Sourced by the other scripts, with $root set: finds a JDK 25, and builds what is out of date.
# The launcher runs this on every start, so the usual path starts no process but one find.

fail() {
    printf 'tapscope: %s\n' "$1" >&2
    exit 1
}

is_jdk_25() {
    local line
    [[ -x $1/bin/javac && -r $1/release ]] || return 1
    while IFS= read -r line; do
        [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)) && return 0
    done <"$1/release"
    return 1
}

find_jdk() {
    local home
    for home in "${JAVA_HOME:-}" /usr/lib/jvm/*25* /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
        if is_jdk_25 "$home"; then
            export JAVA_HOME=$home
            return
        fi
    done
    home=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
    is_jdk_25 "${home%/bin/javac}" ||
        fail "no JDK 25 found; install one (openjdk-25-jdk, or Temurin 25 from adoptium.net), or point JAVA_HOME at it"
    export JAVA_HOME=${home%/bin/javac}
}

# In the C locale the JVM would turn every byte of an argument beyond ASCII into a question mark.
use_utf8() {
    case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
}

maven() {
    command -v mvn >/dev/null || fail "Maven is needed to build; install it (the package is called maven)"
    MAVEN_OPTS="--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED ${MAVEN_OPTS:-}" \
        mvn --batch-mode --no-transfer-progress --file "$root/pom.xml" "$@"
}

# The AOT cache is valid only for the JDK, the jar and the flags that made it.
launch_dir=$root/target/launch
jvm_flags=(@"$root/scripts/jvm-options" -XX:CompileCommandFile="$root/scripts/compiler-commands")

is_built() {
    local built_with
    { read -r built_with <"$launch_dir/stamp"; } 2>/dev/null && [[ $built_with == "$JAVA_HOME $root" ]] &&
        [[ -z $(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main "$root"/queries "$root"/scripts/{common.sh,jvm-options} \
            "$JAVA_HOME/release" -newer "$launch_dir/stamp" -print -quit) ]]
}

# Makes tapscope.aot in a scratch directory, for the java command that follows.
train() {
    local scratch=$1 java=$2
    shift 2
    "$JAVA_HOME/bin/java" -cp "$launch_dir/traffic.jar" io.tapscope.traffic.Trace "$scratch/training.pcap" 30000 1
    "$JAVA_HOME/bin/java" -cp "$launch_dir/traffic.jar" io.tapscope.traffic.Talk "$scratch/talks.pcap"
    cat "$scratch/talks.pcap" >>"$scratch/training.pcap"
    rm -rf "$scratch/training.pcap.rows"
    "$java" -XX:AOTCacheOutput="$scratch/tapscope.aot" -Dtapscope.training="$scratch/training.pcap" "$@" \
        >>"$launch_dir/build.log" 2>&1 || fail "making the start-up cache failed; see $launch_dir/build.log"
}

# Builds these modules, and then runs any further goals.
package() {
    if ! maven --quiet -Dmaven.test.skip --projects "$1" --also-make package "${@:2}" >"$launch_dir/build.log" 2>&1; then
        cat "$launch_dir/build.log" >&2
        fail "the build failed; its output is above"
    fi
}

build() {
    local next=$launch_dir/next
    echo "tapscope: building, which takes about a minute the first time" >&2
    mkdir -p "$next"
    # Written first, so that a file that changes during the build is newer than it.
    echo "$JAVA_HOME $root" >"$next/stamp"
    package appliance,traffic
    # Moved into place, so that a run under way keeps the files that it has open.
    rm -f "$launch_dir/stamp"
    cp "$root/appliance/target/tapscope.jar" "$root"/traffic/target/traffic.jar "$next"
    mv "$next"/*.jar "$launch_dir"
    train "$next" "$JAVA_HOME/bin/java" "${jvm_flags[@]}" -jar "$launch_dir/tapscope.jar"
    mv "$next/tapscope.aot" "$next/stamp" "$launch_dir"
    rm -r "$next"
}

ensure_built() {
    find_jdk
    is_built && return
    mkdir -p "$launch_dir"
    (
        # Two commands of one pipeline may both find the build out of date.
        if command -v flock >/dev/null; then flock 9; fi
        is_built || build
    ) 9>"$launch_dir/lock" </dev/null
}

# Flink and the broker are fetched only for these.
cluster_dir=$launch_dir/cluster
# shellcheck disable=SC2034 # The other scripts use them.
cluster_path="$cluster_dir/tapscope-cluster.jar:$cluster_dir/lib/*" cluster_flags=(
    -XX:+UseParallelGC -Xlog:disable -Xlog:all=warning:stderr -Dtapscope.launcher="$root/scripts/tapscope"
    --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED --enable-native-access=ALL-UNNAMED
    --sun-misc-unsafe-memory-access=allow
)

ensure_cluster_built() {
    ensure_built
    (
        if command -v flock >/dev/null; then flock 9; fi
        [[ $cluster_dir/tapscope-cluster.jar -nt $launch_dir/stamp ]] && exit
        echo "tapscope: building the cluster's job, and fetching Flink and Kafka the first time" >&2
        rm -rf "$cluster_dir"
        package cluster dependency:copy-dependencies -DincludeScope=provided -DoutputDirectory="$cluster_dir/lib"
        cp "$root/cluster/target/tapscope-cluster.jar" "$cluster_dir"
    ) 9>"$launch_dir/lock" </dev/null
}
