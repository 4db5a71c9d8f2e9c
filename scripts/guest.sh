#!/usr/bin/env bash
# Usage: scripts/guest.sh
# Builds the kernel, initramfs and root image of the lab's real node into .cache/guest, unless they are up to date.
# It needs Debian on amd64, with apt's package lists, and installs nothing: packages are only unpacked.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/sbin:/sbin

for program in apt-get dpkg-deb mkfs.ext4 kubelet; do
  command -v "$program" >/dev/null || { echo "The real node cannot be built: $program is not on PATH." >&2; exit 1; }
done
kubelet=$(command -v kubelet)

out=$PWD/.cache/guest
stamp=$(cat scripts/guest.sh "$kubelet" | cksum)
[[ -f $out/stamp && $(<"$out/stamp") == "$stamp" ]] && exit 0

echo "Building the real node into .cache/guest"
mkdir -p .cache
work=$(mktemp -d "$PWD/.cache/guest.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p kernel cni out root/{dev,etc,proc,run,sys,tmp,var,opt/cni/bin} initramfs/{bin,dev,modules,root} image/{bin,etc,tmp}
for dir in bin sbin lib lib64; do
  mkdir -p "root/usr/$dir"
  ln -s "usr/$dir" "root/$dir"
done
ln -s ../run root/var/run

unpack() {
  local package
  for package in "${@:2}"; do
    apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$package"
    dpkg-deb --fsys-tarfile "$package"_*.deb | tar -x --keep-directory-symlink -C "$1"
  done
}
unpack kernel "$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ {print $2}')"
unpack cni containernetworking-plugins
unpack root containerd runc busybox-static mount libc6 libseccomp2 libblkid1 libmount1 libselinux1 libsmartcols1 libpcre2-8-0
cp cni/usr/lib/cni/{bridge,host-local,loopback} root/opt/cni/bin
cp "$kubelet" root/usr/bin
cp kernel/boot/vmlinuz-* out/kernel
for dir in out initramfs/bin image/bin; do
  cp root/bin/busybox "$dir"
done

for applet in $(out/busybox --list); do
  [[ -e root/bin/$applet ]] || ln -s busybox "root/bin/$applet"
  [[ -e image/bin/$applet ]] || ln -s busybox "image/bin/$applet"
done
chmod 1777 image/tmp
tar -c --owner=0 --group=0 -C image -f out/busybox.tar bin etc tmp

# Each module follows those that it needs. One that has no file is built into the kernel.
count=10
for module in virtio_ring virtio virtio_pci_legacy_dev virtio_pci_modern_dev virtio_pci virtio_blk \
  failover net_failover virtio_net overlay veth llc stp bridge; do
  file=$(find kernel -name "$module.ko*")
  [[ -z $file ]] || cp "$file" "initramfs/modules/$((count++))-${file##*/}"
done

# The second disk is a tar archive of the files that test/lab/guest writes for one run.
cat >initramfs/init <<'INIT'
#!/bin/busybox sh
set -e
trap 'busybox reboot -f' EXIT
busybox mount -t devtmpfs dev /dev
for module in /modules/*; do busybox insmod "$module"; done
busybox mount -t ext4 -o noatime /dev/vda /root
busybox tar -x -f /dev/vdb -C /root
exec busybox switch_root /root /bin/sh /lab/init.sh
INIT
chmod +x initramfs/init
(cd initramfs && find . | ../out/busybox cpio -o -H newc >../out/initramfs)

mkfs.ext4 -q -O ^has_journal -d root out/root.img 8G >/dev/null
echo "$stamp" >out/stamp
rm -rf "$out"
mv out "$out"
