#!/bin/sh
# Runs short tests on an emulated Skylake-X, for machines without AVX-512.
#
# usage: scripts/test-avx512.sh [PACKAGE...]
#
# The kernels are always tested. Further packages are paths from the root of
# the module; they run with SWATH_KERNELS=avx512 and their own testdata.
# Needs Debian on amd64. TIMEOUT is in seconds, 900 unless set.
set -eu
cd "$(dirname "$0")/.."

fail() {
	echo "test-avx512: $*" >&2
	exit 1
}

isolinux=/usr/lib/ISOLINUX/isolinux.bin
ldlinux=/usr/lib/syslinux/modules/bios/ldlinux.c32
bios=/usr/share/bochs/BIOS-bochs-latest
vgabios=/usr/share/vgabios/vgabios.bin
hint="run: apt-get install --no-install-recommends bochs bochs-term bochsbios vgabios isolinux syslinux-common xorriso cpio"
for program in bochs xorriso cpio; do
	command -v "$program" >/dev/null || fail "$program is missing; $hint"
done
for file in "$isolinux" "$ldlinux" "$bios" "$vgabios"; do
	[ -f "$file" ] || fail "$file is missing; $hint"
done

cache=$PWD/.cache/avx512
work=$cache/run
rm -rf "$work"
mkdir -p "$work/guest" "$work/cd"

# The guest is only a Linux kernel and a shell, unpacked rather than installed.
if [ ! -f "$cache/vmlinuz" ] || [ ! -f "$cache/busybox" ]; then
	linux=$(apt-cache depends linux-image-cloud-amd64 | sed -n 's/.*Depends: \(linux-image.*\)/\1/p')
	[ -n "$linux" ] || fail "apt knows no Linux image; run: apt-get update"
	mkdir "$work/download"
	(
		cd "$work/download"
		apt-get download busybox-static "$linux"
		for deb in ./*.deb; do dpkg -x "$deb" .; done
		mv "$(find . -type f -path '*bin/busybox')" "$cache/busybox"
		mv boot/vmlinuz-* "$cache/vmlinuz"
	)
	rm -rf "$work/download"
fi

packages=$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.Dir}}{{end}}' ./kernels "$@")
echo "$packages" | while read -r dir; do
	target=$work/guest/tests/$(echo "${dir#"$PWD"/}" | tr / -)
	mkdir -p "$target"
	# The assembly of math/big gives wrong answers under Bochs 2.7.
	CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go test -c -tags math_big_pure_go -ldflags=-s -o "$target/test" "$dir"
	if [ -d "$dir/testdata" ]; then cp -R "$dir/testdata" "$target"; fi
done

cp "$cache/busybox" "$work/guest"
cat >"$work/guest/init" <<'END'
#!/busybox sh
/busybox mkdir -p /proc /tmp
/busybox mount -t proc proc /proc
/busybox mount -t devtmpfs dev /dev
verdict=passed
# Bochs wrongly refuses a gather whose index is in a register from 16 up, as in these tests' kernels.
skip='AKernelSeesWhichCellsAreEmpty|CompiledKernelsOverPairs'
for dir in /tests/*; do
	echo "package ${dir#/tests/}"
	cd "$dir"
	SWATH_KERNELS=avx512 ./test -test.short -test.v -test.skip "$skip" >/tmp/log 2>&1 || verdict=failed
	# The serial port is slow, so passing subtests are left out.
	/busybox grep -Ev '^=== |^ +--- PASS' /tmp/log
	/busybox grep -e '--- PASS: TestGoldenBits/' /tmp/log
done
echo "guest $verdict"
/busybox stty -echo # waits until the output has left
/busybox poweroff -f
END
chmod +x "$work/guest/init"

cd "$work"
(cd guest && find . | cpio --quiet -o -H newc) >cd/initrd
cp "$cache/vmlinuz" "$isolinux" "$ldlinux" cd
# Under Bochs, Linux offers AVX-512 only if it does not use XSAVES or XSAVEC.
echo 'default /vmlinuz initrd=/initrd console=ttyS0,115200 quiet nokaslr mitigations=off clearcpuid=xsaves,xsavec' >cd/isolinux.cfg
xorriso -as mkisofs -quiet -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table -o boot.iso cd

cat >bochsrc <<END
cpu: model=corei7_skylake_x, ips=100000000, reset_on_triple_fault=0
megs: 512
clock: sync=none
romimage: file=$bios
vgaromimage: file=$vgabios
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.log
display_library: term
sound: driver=dummy
speaker: enabled=0
log: bochs.log
panic: action=fatal
END
printf 'continue\nquit\n' >debugger # Debian's Bochs starts paused
: >serial.log

# Bochs's exit status says nothing about the guest, so the log decides.
echo "test-avx512: booting the emulator, which takes a minute or two" >&2
TERM=dumb timeout -s KILL "${TIMEOUT:-900}" bochs -f bochsrc -rc debugger <debugger >bochs.out 2>&1 || true
tr -d '\r' <serial.log
grep -q '^guest ' serial.log || fail "the guest crashed or timed out; see $work"
grep -q '^guest passed' serial.log || fail "tests failed"
grep -q 'PASS: TestGoldenBits/avx512' serial.log || fail "the guest did not run the AVX-512 kernels"
