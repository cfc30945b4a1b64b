#!/bin/sh
# usage: deb.sh WORK VERSION OUT
# Makes a Debian package in the folder OUT, of what is installed in WORK/debian/whyoom.
set -eu
umask 022
work=$1
version=$2
out=$3
root=$work/debian/whyoom

if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "make deb needs the package dpkg-dev; 'make setup deb' installs it." >&2
    exit 1
fi

strip --remove-section=.comment "$root/usr/bin/whyoom"
strip --strip-debug "$root/usr/lib/libwhyoom.a"
gzip -9n "$root/usr/share/man/man1/whyoom.1"
mkdir -p "$root/usr/share/doc/whyoom"
cp -R README.md docs "$root/usr/share/doc/whyoom/"

: >"$work/debian/control" # dpkg-shlibdeps insists on one
linked=$(cd "$work" && dpkg-shlibdeps -O debian/whyoom/usr/bin/whyoom)
depends=${linked#shlibs:Depends=}

size_kib=$(du -sk "$root" | cut -f1)
mkdir "$root/DEBIAN"
sed -e "s/@VERSION@/$version/" -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/" \
    -e "s/@INSTALLED_SIZE@/$size_kib/" -e "s/@DEPENDS@/$depends/" \
    packaging/control >"$root/DEBIAN/control"
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build "$root" "$out"
