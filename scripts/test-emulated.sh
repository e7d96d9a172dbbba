#!/usr/bin/env bash
# Tests the kernels of instruction sets that this machine may lack. Emulation shows that they are right, and says
# nothing of their speed.
#
# usage: scripts/test-emulated.sh [--bochs] [neon] [old-x86] [avx512] [-- TEST_FILTER...]
#
#   neon      64-bit ARM, under QEMU
#   old-x86   x86-64 with no more than SSE3, then Nehalem, then Haswell, under QEMU
#   avx512    both its generations: natively if this CPU has the later, or else under Bochs, which is slow;
#             --bochs forces Bochs
#
# With none named, all three run. Each runs the library's kernel tests, and then `nqueens verify` on the kernel in
# question, which fails if the CPU turns out not to have it. Needs Debian on x86-64, and installs missing packages.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly ARM=aarch64-unknown-linux-gnu
readonly WORK=target/emulated
readonly VERIFY=(verify --up-to 11)
readonly BOCHS_TIME_LIMIT=2h

fail() {
    echo "$0: $*" >&2
    exit 1
}

need() {
    if dpkg-query --status "$@" &>/dev/null; then return; fi
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "$@"
}

# Runs a cargo command that builds one executable, and prints its path.
executable() {
    cargo "$@" --locked --message-format json-render-diagnostics | sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'
}

# Sets `tests` and `program`. The arguments go to cargo.
build() {
    tests=$(executable test --lib --no-run "$@")
    program=$(executable build --bin nqueens "$@")
}

# check KERNEL [EMULATOR...]
check() {
    "${@:2}" "$tests" --quiet "${filters[@]}"
    "${@:2}" "$program" "${VERIFY[@]}" --kernel "$1" >/dev/null
}

test_neon() {
    need qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    local libraries
    libraries=$(rustc --print sysroot)/lib/rustlib
    if [[ -d $libraries/$ARM ]]; then
        build --target "$ARM"
    elif [[ -d $libraries/src ]]; then
        RUSTC_BOOTSTRAP=1 build --target "$ARM" -Zbuild-std
    else
        fail "run 'rustup target add $ARM' first, or put this version's rust-src in $libraries/src"
    fi
    check neon qemu-aarch64 -L /usr/aarch64-linux-gnu
}

test_old_x86() {
    need qemu-user
    build
    check portable qemu-x86_64 -cpu qemu64
    qemu-x86_64 -cpu Nehalem "$program" "${VERIFY[@]}" >/dev/null
    qemu-x86_64 -cpu Haswell,check=off "$program" "${VERIFY[@]}" --kernel avx2 >/dev/null
}

test_avx512() {
    build
    if ! $force_bochs && grep -qw avx512_bitalg /proc/cpuinfo; then
        check avx512
    else
        need bochs bochs-term bochsbios vgabios isolinux syslinux-common genisoimage cpio busybox-static
        make_boot_disc
        boot_in_bochs
    fi
}

fetch_linux() {
    [[ ! -f $WORK/vmlinuz ]] || return 0
    local package
    package=$(apt-cache depends linux-image-cloud-amd64 | awk '$1 == "Depends:" { print $2; exit }')
    (cd "$WORK" && apt-get download "$package")
    dpkg-deb --fsys-tarfile "$WORK/$package"_*.deb | tar -xO --wildcards './boot/vmlinuz-*' >"$WORK/vmlinuz.part"
    mv "$WORK/vmlinuz.part" "$WORK/vmlinuz"
    rm "$WORK/$package"_*.deb
}

# Bochs emulates a whole PC, so the tests become the first process of a Linux on a CD image.
make_boot_disc() {
    local root=$WORK/root disc=$WORK/disc
    rm -rf "$root" "$disc"
    mkdir -p "$root"/{proc,tmp} "$disc"
    fetch_linux

    cp /bin/busybox "$root/busybox"
    install --strip "$tests" "$root/tests"
    install --strip "$program" "$root/nqueens"
    ldd "$tests" "$program" | grep -oP '\s\K/\S+' | sort -u | xargs cp --parents --dereference -t "$root"
    install /dev/stdin "$root/init" <<EOF
#!/busybox sh
/busybox mount -t proc proc /proc
/tests --color never ${filters[*]} && /nqueens ${VERIFY[*]} --kernel avx512 >/tmp/table
echo "exit status \$?"
/busybox sleep 1
/busybox poweroff -f
EOF
    (cd "$root" && find . | cpio --quiet --create --format newc) >"$disc/initrd"

    cp "$WORK/vmlinuz" /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 "$disc"
    # Linux stalls on Bochs's versions of the features under `clearcpuid`. The other options only shorten the boot.
    echo "default vmlinuz initrd=initrd console=ttyS0,115200 clearcpuid=xsaves,xsavec,pku,aperfmperf,fsrm" \
        "quiet mitigations=off nokaslr cryptomgr.notests" >"$disc/isolinux.cfg"
    genisoimage -quiet -o "$WORK/disc.iso" -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table "$disc"
}

boot_in_bochs() (
    cd "$WORK"
    cat >bochsrc <<EOF
cpu: model=corei7_icelake_u, ips=100000000
memory: guest=1024, host=1024
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.txt
display_library: term
sound: driver=dummy
panic: action=fatal
log: bochs.log
EOF
    echo continue >debugger.rc # Debian's build starts in its debugger.
    : >serial.txt
    : >bochs.out
    TERM=vt100 timeout --kill-after 1 "$BOCHS_TIME_LIMIT" bochs -q -f bochsrc -rc debugger.rc </dev/null &>bochs.out &
    bochs=$!
    trap 'kill "$bochs" 2>/dev/null || true' EXIT

    # Bochs draws its screen on a terminal of its own, and blocks unless that is read.
    until screen=$(grep -om1 '/dev/pts/[0-9]*' bochs.out); do
        kill -0 "$bochs" 2>/dev/null || fail "Bochs did not start: see $WORK/bochs.out"
        sleep 0.2
    done
    cat "$screen" &>/dev/null &

    tail --follow --lines +1 --pid "$bochs" serial.txt
    grep -q '^exit status 0' serial.txt || fail "the tests failed under Bochs, or did not finish"
)

force_bochs=false
machines=()
filters=(simd:: split:: backtrack::)
while (($#)); do
    case $1 in
    --bochs) force_bochs=true ;;
    neon | old-x86 | avx512) machines+=("$1") ;;
    --)
        filters=("${@:2}")
        break
        ;;
    *) fail "usage: [--bochs] [neon] [old-x86] [avx512] [-- TEST_FILTER...]" ;;
    esac
    shift
done
((${#machines[@]})) || machines=(neon old-x86 avx512)

for machine in "${machines[@]}"; do
    echo "== $machine"
    "test_${machine/-/_}"
done
echo "passed: ${machines[*]}"
