# shellcheck shell=bash
# Starts Vitro, for the checkout's command and the installed one. Before reading this, each sets:
#   launcher  the folder of this file
#   lib       the folder of the jars, and of classes.list
#   state     the folder for the archive of those classes

fail() {
  printf 'error: %s\n  help: %s\n' "$1" "$2" >&2
  exit 1
}

# macOS's own `java` is a stub that finds only registered JDKs, and Homebrew's are neither registered nor on the PATH.
if [[ $OSTYPE == darwin* && -z ${JAVA_HOME:-} && $(command -v java) == /usr/bin/java ]]; then
  for JAVA_HOME in "$(/usr/libexec/java_home -F -v 17+ 2>/dev/null)" {/opt/homebrew,/usr/local}/opt/openjdk{,@21,@17}; do
    if [[ -n $JAVA_HOME && -x $JAVA_HOME/bin/java ]]; then break; fi
  done
fi
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
java=$(command -v "$java") || fail "there is no Java" "install Java 17 or later; on Debian and Ubuntu, \`make setup\` in a checkout does"
java=$(readlink -f "$java")
jdk=${java%/bin/*}

# Later Javas warn of the native calls that the libraries make, unless they are allowed.
release='' access=''
if [[ -r $jdk/release && $(<"$jdk/release") =~ JAVA_VERSION=\"([0-9]+)[0-9.]* ]]; then
  release=${BASH_REMATCH[0]#*\"}
  ((BASH_REMATCH[1] >= 17)) || fail "$java is older than Java 17" "set JAVA_HOME to a newer one"
  ((BASH_REMATCH[1] < 22)) || access=--enable-native-access=ALL-UNNAMED
  ((BASH_REMATCH[1] < 24)) || access+=" --sun-misc-unsafe-memory-access=allow"
fi
# shellcheck disable=SC2206 # the variable holds several words
flags=("@$launcher/jvm.options" -Djava.library.path="$lib/native" $access)

# Java reads arguments and file names in the locale's encoding.
if [[ $OSTYPE == linux* ]]; then export LC_ALL=C.UTF-8; fi

# On x86-64, PoCL and its LLVM install handlers for signals that the JVM relies on.
export POCL_SIGFPE_HANDLER=0
preload=${LD_PRELOAD:-}
if [[ -f $jdk/lib/libjsig.so && $jdk != *[\ :]* ]]; then preload=$jdk/lib/libjsig.so${preload:+:$preload}; fi

# PoCL offers no device without a writable kernel cache, and a cluster's nodes may have a read-only home.
kernels=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/pocl}
if [[ ! -w $kernels ]] && ! { mkdir -p "$kernels" 2>/dev/null && [[ -w $kernels ]]; }; then
  kernels=${TMPDIR:-/tmp}/vitro-kernels-$UID
  mkdir -m 700 "$kernels" 2>/dev/null || true
  # The cache holds code, so it must not be a folder that another user has put there.
  if [[ -O $kernels && ! -L $kernels ]]; then
    export POCL_CACHE_DIR=$kernels
    # The self-check's verdicts must be kept too, or every run would repeat it.
    if [[ ! -w ${XDG_CACHE_HOME:-${HOME:-}/.cache} ]]; then export XDG_CACHE_HOME=$kernels; fi
  fi
fi

# Each Java needs an archive of its own.
archive=$state/classes${jdk//[^[:alnum:]]/-}-$release.jsa

# The jars of a folder, in an order that is the same for a copy of it.
list_jars() {
  local IFS=: jars=("$1"/*.jar)
  classpath=${jars[*]}
}

# Java ignores an archive if a jar's time has changed, and unpacking a release may turn it back.
unarchived() {
  local jars=("$lib"/vitro-runtime-*.jar)
  [[ ! -f $archive || $java -nt $archive || ${jars[0]} -nt $archive.for || ${jars[0]} -ot $archive.for ]]
}

# Class-data sharing: the listed classes are stored ready to be mapped.
# If that fails the archive stays empty, and Java starts without it.
share_classes() {
  local copy
  # Java 17 archives nothing from a jar whose real path has a space, but it can use what was archived from a copy.
  # So the archive names the jars through a link, which leads to a copy at first.
  copy=$(mktemp -d)
  cp -p "$lib"/*.jar "$copy"
  ln -sfn "$copy" "$archive.jars"
  list_jars "$archive.jars"
  "$java" "${flags[@]}" -cp "$classpath" -Xshare:dump -XX:SharedClassListFile="$lib/classes.list" -XX:SharedArchiveFile="$archive.new" ||
    : >"$archive.new"
  ln -sfn "$lib" "$archive.jars"
  touch -r "$lib"/vitro-runtime-*.jar "$archive.for"
  mv -f "$archive.new" "$archive"
  rm -rf "$copy"
}

# Of several that start at once, one runs the command and the others wait for it.
exclusively() {
  (
    if command -v flock >/dev/null; then flock 9 || true; fi
    "$@" 9>&-
  ) 9>"$state/lock" </dev/null >&2
}

archive_if_due() {
  if unarchived; then
    if [[ -t 2 ]]; then echo "Preparing Vitro to start quickly..."; fi
    share_classes >/dev/null 2>&1 || true
  fi
}

launch() {
  if unarchived && mkdir -p "$state" 2>/dev/null && [[ -w $state ]]; then exclusively archive_if_due || true; fi
  list_jars "$lib"
  # Opening the viewer's jars would slow the start of the commands that have no use for them.
  case ${1:-} in
    run | check | emit | export | import | devices) flags+=(-cp "$classpath") ;;
    *) flags+=(-cp "$classpath:$lib/viewer/*") ;;
  esac
  # macOS gives windows to a process's first thread only.
  if [[ ${1:-} == view && $OSTYPE == darwin* ]]; then flags+=(-XstartOnFirstThread); fi
  if [[ -s $archive ]]; then flags+=(-XX:SharedArchiveFile="$archive"); fi
  if [[ -t 2 && ${TERM:-dumb} != dumb ]]; then
    size=$(stty size <&2 2>/dev/null) || size=
    columns=${size#* }
    flags+=(-Dvitro.interactive=true -Dvitro.columns=$((${columns:-0} > 0 ? ${columns:-0} : 80)))
  fi
  if [[ -n $preload ]]; then export LD_PRELOAD=$preload; fi
  # shellcheck disable=SC2086 # the variable holds several words
  exec "$java" "${flags[@]}" ${VITRO_JAVA_OPTIONS:-} dev.vitro.runtime.cli.Main "$@"
}
